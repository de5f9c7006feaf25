# A walk down a column multiplies before the loop, and only adds in it.
# fires: strength
# in loops: 0 mul
        .data
width:  .word 7
matrix: .word 3:70
        .text
        lw    $s1, width
        li    $t1, 2
down:   mul   $t4, $t0, $s1
        addu  $t4, $t4, $t1
        sll   $t4, $t4, 2
        lw    $t5, matrix($t4)
        addu  $a0, $a0, $t5
        addiu $t0, $t0, 1
        blt   $t0, $s1, down
