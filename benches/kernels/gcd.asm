# Sums gcd(i, 720720) for i from n down to 1. Division by a register.
# Sizes: 5000 for tests, 50000 for simulators, 2000000 for native code.
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $s1, 0
each:   move  $a0, $s0
        li    $a1, 720720
        jal   gcd
        addu  $s1, $s1, $v0
        addi  $s0, $s0, -1
        bgtz  $s0, each
        move  $a0, $s1
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

gcd:    beqz  $a1, found
        rem   $t0, $a0, $a1
        move  $a0, $a1
        move  $a1, $t0
        j     gcd
found:  move  $v0, $a0
        jr    $ra
