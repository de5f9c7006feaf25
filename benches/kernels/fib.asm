# The nth Fibonacci number by plain recursion. Calls, returns and the stack.
# Sizes: 22 for tests, 26 for simulators, 38 for native code.
        .text
main:
        li    $v0, 5
        syscall
        move  $a0, $v0
        jal   fib
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

fib:    bge   $a0, 2, split
        move  $v0, $a0
        jr    $ra
split:  addi  $sp, $sp, -12
        sw    $ra, 8($sp)
        sw    $s0, 4($sp)
        sw    $s1, 0($sp)
        move  $s0, $a0
        addi  $a0, $s0, -1
        jal   fib
        move  $s1, $v0
        addi  $a0, $s0, -2
        jal   fib
        add   $v0, $v0, $s1
        lw    $s1, 0($sp)
        lw    $s0, 4($sp)
        lw    $ra, 8($sp)
        addi  $sp, $sp, 12
        jr    $ra
