# The outer loop's only backward jump is into the inner one, so unrolling must leave a test of the step limit.
# fires: unroll
        li    $t1, 1000000
        j     outer
inner:  addiu $t0, $t0, 1
        xor   $t2, $t2, $t1
        blt   $t0, 4, inner
outer:  li    $t0, 0
        addiu $t1, $t1, -1
        bnez  $t1, inner
