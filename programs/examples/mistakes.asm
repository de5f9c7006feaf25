# Two slips, for `mariner check` to find.
        .data
count:  .word 3
        .text
main:   lw    $a0, cuont
        li    $vo, 1
        syscall
