# No test before the loop could show this pointer to stay aligned.
# idle: version
        li    $a0, 400
        li    $v0, 9
        syscall
fill:   sw    $zero, 0($v0)
        addiu $v0, $v0, 6
        j     fill
