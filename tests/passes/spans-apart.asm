# The second store may not run, so the first guard must not fail for it.
# idle: spans
# count: 2 unmapped
        li    $a0, 12
        li    $v0, 9
        syscall
        sw    $a0, 0($v0)
        bltz  $v0, done
        sw    $a0, 8($v0)
done:   li    $v0, 1
        syscall

        .ktext 0x80000180
        li    $v0, 10
        syscall
