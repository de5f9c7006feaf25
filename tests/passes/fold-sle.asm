# The assembler writes `sle` as one minus `slt`. With the branch on it, that is one compare.
# count: 0 sub
# count: 1 less
# count: 0 equal
        li    $v0, 5
        syscall
        lw    $t1, 0($sp)
        sle   $t0, $v0, $t1
        bne   $t0, 1, done
        li    $v0, 1
        syscall
done:   nop
