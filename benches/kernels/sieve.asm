# Counts the primes below 100,000, n times over. Byte loads and stores in tight loops.
# Sizes: 1 for tests, 2 for simulators, 1000 for native code.
        .data
marks:  .space 100000
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $s1, 100000
        li    $s2, 0
round:  li    $t0, 0
clear:  sb    $zero, marks($t0)
        addi  $t0, $t0, 1
        blt   $t0, $s1, clear
        li    $t0, 2
        li    $t3, 1
scan:   lb    $t1, marks($t0)
        bnez  $t1, next
        addi  $s2, $s2, 1
        add   $t2, $t0, $t0
cross:  bge   $t2, $s1, next
        sb    $t3, marks($t2)
        add   $t2, $t2, $t0
        j     cross
next:   addi  $t0, $t0, 1
        blt   $t0, $s1, scan
        addi  $s0, $s0, -1
        bgtz  $s0, round
        move  $a0, $s2
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
