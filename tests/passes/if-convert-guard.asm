# With a handler, the sum in the arm has a guard, which then tests too that the arm is taken.
# fires: if_convert
# count: 1 select
        li    $v0, 5
        syscall
        move  $a0, $v0
        bltz  $v0, keep
        add   $a0, $v0, $v0
keep:   li    $v0, 1
        syscall

        .ktext 0x80000180
        li    $v0, 10
        syscall
