# With a handler, guards stand for checks, and one test before the loop takes them out too.
# fires: version
# in loops: 0 and
        li    $a0, 400
        li    $v0, 9
        syscall
        li    $t0, 100
fill:   sw    $t0, 0($v0)
        addiu $v0, $v0, 4
        addi  $t0, $t0, -1
        bgtz  $t0, fill

        .ktext 0x80000180
        li    $v0, 10
        syscall
