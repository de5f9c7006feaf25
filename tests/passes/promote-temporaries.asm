# Of twelve temporaries, only the one that the others follow from is stored on each turn.
# fires: temporaries
# in loops: 1 store
        .macro temporary(%offset)
        sw    $t1, %offset($sp)
        xori  $t1, $t1, 5
        mul   $t1, $t1, $t1
        .end_macro
again:  move  $t1, $t0
        temporary(-4)
        temporary(-8)
        temporary(-12)
        temporary(-16)
        temporary(-20)
        temporary(-24)
        temporary(-28)
        temporary(-32)
        temporary(-36)
        temporary(-40)
        temporary(-44)
        temporary(-48)
        sll   $t2, $t0, 3
        addu  $t0, $t0, $t1
        xor   $t0, $t0, $t2
        addiu $s0, $s0, 1
        blt   $s0, 1000, again
