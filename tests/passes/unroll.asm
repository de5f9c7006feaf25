# Four turns become straight code.
# fires: unroll
# in loops: 0 block
        li    $v0, 5
        syscall
        li    $t0, 4
square: mul   $v0, $v0, $v0
        addi  $t0, $t0, -1
        bnez  $t0, square
        move  $a0, $v0
        li    $v0, 17
        syscall
