# Prints n numbered lines. The cost of a syscall.
# Sizes: 12500 for tests, 100000 for simulators, 2000000 for native code.
        .data
middle: .asciiz " squared is "
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
line:   move  $a0, $s0
        li    $v0, 1
        syscall
        la    $a0, middle
        li    $v0, 4
        syscall
        mul   $a0, $s0, $s0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        addi  $s0, $s0, -1
        bgtz  $s0, line
        li    $v0, 10
        syscall
