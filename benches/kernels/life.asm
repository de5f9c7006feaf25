# Conway's Life on a 32x32 torus, for n generations. A small procedure that saves its registers.
# Sizes: 2 for tests, 15 for simulators, 20000 for native code.
        .data
board:  .space 1024
fresh:  .space 1024
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $t0, 0
        li    $t1, 7
        li    $s7, 0
sow:    mul   $t1, $t1, 69069
        addiu $t1, $t1, 1
        srl   $t2, $t1, 31
        sb    $t2, board($t0)
        addi  $t0, $t0, 1
        blt   $t0, 1024, sow
step:   li    $s1, 0
rows:   li    $s2, 0
cols:   li    $s3, 0
        li    $s4, -1
down:   li    $s5, -1
across: add   $a0, $s1, $s4
        add   $a1, $s2, $s5
        jal   alive
        add   $s3, $s3, $v0
        addi  $s5, $s5, 1
        ble   $s5, 1, across
        addi  $s4, $s4, 1
        ble   $s4, 1, down
        move  $a0, $s1
        move  $a1, $s2
        jal   alive
        beq   $s3, 4, keep
        seq   $v0, $s3, 3
keep:   sll   $t0, $s1, 5
        add   $t0, $t0, $s2
        sb    $v0, fresh($t0)
        addu  $s7, $s7, $v0
        addi  $s2, $s2, 1
        blt   $s2, 32, cols
        addi  $s1, $s1, 1
        blt   $s1, 32, rows
        la    $t0, board
        la    $t1, fresh
        li    $t2, 256
copy:   lw    $t3, 0($t1)
        sw    $t3, 0($t0)
        addi  $t0, $t0, 4
        addi  $t1, $t1, 4
        addi  $t2, $t2, -1
        bnez  $t2, copy
        addi  $s0, $s0, -1
        bgtz  $s0, step
        move  $a0, $s7
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

alive:  addi  $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $s0, 0($sp)
        andi  $s0, $a0, 31
        sll   $s0, $s0, 5
        andi  $t0, $a1, 31
        add   $s0, $s0, $t0
        lb    $v0, board($s0)
        lw    $s0, 0($sp)
        lw    $ra, 4($sp)
        addi  $sp, $sp, 8
        jr    $ra
