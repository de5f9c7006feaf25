# Prints the sum of the squares of the digits of all numbers up to a million.
        li    $s0, 1000000
        li    $s1, 10
number: move  $t0, $s0
digit:  divu  $t0, $s1
        mfhi  $t1
        mflo  $t0
        mul   $t1, $t1, $t1
        addu  $a0, $a0, $t1
        bnez  $t0, digit
        addi  $s0, $s0, -1
        bnez  $s0, number
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
