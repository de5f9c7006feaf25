# Multiplies two 50x50 matrices, n times over. Index arithmetic as a student writes it.
# Sizes: 1 for tests, 2 for simulators, 3000 for native code.
        .data
size:   .word 50
left:   .space 10000
right:  .space 10000
result: .space 10000
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        lw    $s1, size
        li    $s2, 0
        li    $t0, 0
fill:   sll   $t1, $t0, 2
        andi  $t2, $t0, 15
        sw    $t2, left($t1)
        andi  $t2, $t0, 7
        sw    $t2, right($t1)
        addi  $t0, $t0, 1
        blt   $t0, 2500, fill
round:  li    $t0, 0
rows:   li    $t1, 0
cols:   li    $t2, 0
        li    $t3, 0
dot:    mul   $t4, $t0, $s1
        add   $t4, $t4, $t2
        sll   $t4, $t4, 2
        lw    $t5, left($t4)
        mul   $t4, $t2, $s1
        add   $t4, $t4, $t1
        sll   $t4, $t4, 2
        lw    $t6, right($t4)
        mul   $t5, $t5, $t6
        add   $t3, $t3, $t5
        addi  $t2, $t2, 1
        blt   $t2, $s1, dot
        mul   $t4, $t0, $s1
        add   $t4, $t4, $t1
        sll   $t4, $t4, 2
        sw    $t3, result($t4)
        addu  $s2, $s2, $t3
        addi  $t1, $t1, 1
        blt   $t1, $s1, cols
        addi  $t0, $t0, 1
        blt   $t0, $s1, rows
        andi  $t0, $s2, 15
        sw    $t0, left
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
