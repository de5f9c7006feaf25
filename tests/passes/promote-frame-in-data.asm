# A frame that lies above the static data is promoted as one in the stack is.
# Its register is spilled once, before the loop.
# fires: promote
# in loops: 0 store
# count: 1 spill $fp
        .data
far:    .word 0x10050000
        .text
        li    $fp, 0x10040000
        sw    $zero, 0($fp)
        lw    $fp, far
again:  lw    $t0, 4($fp)
        addiu $t0, $t0, 1
        sw    $t0, 4($fp)
        blt   $t0, 1000, again
