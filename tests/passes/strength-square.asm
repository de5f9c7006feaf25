# The square of a counter does not grow by a fixed step.
# idle: strength
        lw    $s1, 0($sp)
again:  mul   $t4, $t0, $t0
        xor   $a0, $a0, $t4
        sw    $a0, 0($gp)
        addiu $t0, $t0, 1
        blt   $t0, 1000, again
