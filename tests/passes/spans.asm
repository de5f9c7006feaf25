# With a handler, the code tests addresses itself. One guard does for the three words of the record.
# fires: spans
# count: 1 unmapped
        li    $a0, 12
        li    $v0, 9
        syscall
        sw    $a0, 4($v0)
        sw    $a0, 0($v0)
        sw    $a0, 8($v0)

        .ktext 0x80000180
        li    $v0, 10
        syscall
