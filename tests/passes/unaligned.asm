# Each pair is one access of a word, after a look at the two bytes that it names.
# count: 1 load32
# count: 1 store32
# count: 2 load8
# count: 2 store8
        li    $v0, 5
        syscall
        subu  $t1, $sp, $v0
        lwl   $t0, 3($t1)
        lwr   $t0, 0($t1)
        swl   $t0, -5($t1)
        swr   $t0, -8($t1)
