# The edit distance of two strings of 200 letters, n times over. A table in two dimensions, and minima.
# Sizes: 1 for tests, 3 for simulators, 2000 for native code.
        .data
table:  .space 161604
first:  .space 200
second: .space 200
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $s1, 1                # generator
        li    $s2, 0                # checksum
round:  li    $t0, 0
letter: mul   $s1, $s1, 69069
        addiu $s1, $s1, 1
        srl   $t1, $s1, 30
        sb    $t1, first($t0)
        addi  $t0, $t0, 1
        blt   $t0, 400, letter
        li    $t0, 0
edge:   sll   $t1, $t0, 2
        sw    $t0, table($t1)
        mul   $t1, $t0, 804
        sw    $t0, table($t1)
        addi  $t0, $t0, 1
        ble   $t0, 200, edge
        li    $s3, 1
row:    li    $s4, 1
cell:   mul   $t0, $s3, 201
        add   $t0, $t0, $s4
        sll   $t0, $t0, 2
        la    $t1, table
        add   $t0, $t0, $t1
        addi  $t2, $s3, -1
        lb    $t2, first($t2)
        addi  $t3, $s4, -1
        lb    $t3, second($t3)
        lw    $t4, -808($t0)
        beq   $t2, $t3, same
        addi  $t4, $t4, 1
same:   lw    $t5, -804($t0)
        addi  $t5, $t5, 1
        bge   $t5, $t4, left
        move  $t4, $t5
left:   lw    $t5, -4($t0)
        addi  $t5, $t5, 1
        bge   $t5, $t4, put
        move  $t4, $t5
put:    sw    $t4, 0($t0)
        addi  $s4, $s4, 1
        ble   $s4, 200, cell
        addi  $s3, $s3, 1
        ble   $s3, 200, row
        add   $s2, $s2, $t4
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
