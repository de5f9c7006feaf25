# n binary searches, as a one-pass compiler writes them: every operand and argument goes by the stack.
# Sizes: 100 for tests, 4000 for simulators, 5000000 for native code.
        .data
heap:   .space 4000
        .text
main:
        li    $v0, 5
        syscall
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        jal   work
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
find:
        addi  $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $fp, 0($sp)
        move  $fp, $sp
        addi  $sp, $sp, -12
        li    $v0, 0
        sw    $v0, -4($fp)
        li    $v0, 1000
        sw    $v0, -8($fp)
L1:
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, -8($fp)
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        slt   $v0, $t0, $v0
        beqz  $v0, L2
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, -8($fp)
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        add   $v0, $t0, $v0
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 2
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        div   $v0, $t0, $v0
        sw    $v0, -12($fp)
        lw    $v0, -12($fp)
        sll   $v0, $v0, 2
        la    $t0, heap
        add   $v0, $v0, $t0
        lw    $v0, 0($v0)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, 8($fp)
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        slt   $v0, $t0, $v0
        beqz  $v0, L3
        lw    $v0, -12($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 1
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        add   $v0, $t0, $v0
        sw    $v0, -4($fp)
L3:
        lw    $v0, -12($fp)
        sll   $v0, $v0, 2
        la    $t0, heap
        add   $v0, $v0, $t0
        lw    $v0, 0($v0)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, 8($fp)
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        sge   $v0, $t0, $v0
        beqz  $v0, L4
        lw    $v0, -12($fp)
        sw    $v0, -8($fp)
L4:
        j     L1
L2:
        lw    $v0, -4($fp)
        move  $sp, $fp
        lw    $ra, 4($sp)
        lw    $fp, 0($sp)
        addi  $sp, $sp, 8
        jr    $ra
work:
        addi  $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $fp, 0($sp)
        move  $fp, $sp
        addi  $sp, $sp, -8
        li    $v0, 0
        sw    $v0, -4($fp)
        li    $v0, 0
        sw    $v0, -8($fp)
L5:
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 1000
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        slt   $v0, $t0, $v0
        beqz  $v0, L6
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 3
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        mul   $v0, $t0, $v0
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        sll   $t0, $t0, 2
        la    $t1, heap
        add   $t0, $t0, $t1
        sw    $v0, 0($t0)
        lw    $v0, -4($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 1
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        add   $v0, $t0, $v0
        sw    $v0, -4($fp)
        j     L5
L6:
L7:
        li    $v0, 0
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, 8($fp)
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        slt   $v0, $t0, $v0
        beqz  $v0, L8
        lw    $v0, -8($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        lw    $v0, 8($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 3000
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        rem   $v0, $t0, $v0
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        jal   find
        addi  $sp, $sp, 4
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        add   $v0, $t0, $v0
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 10007
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        rem   $v0, $t0, $v0
        sw    $v0, -8($fp)
        lw    $v0, 8($fp)
        addi  $sp, $sp, -4
        sw    $v0, 0($sp)
        li    $v0, 1
        lw    $t0, 0($sp)
        addi  $sp, $sp, 4
        sub   $v0, $t0, $v0
        sw    $v0, 8($fp)
        j     L7
L8:
        lw    $v0, -8($fp)
        move  $sp, $fp
        lw    $ra, 4($sp)
        lw    $fp, 0($sp)
        addi  $sp, $sp, 8
        jr    $ra
