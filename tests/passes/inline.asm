# A small procedure that a loop calls is inlined, and its return needs no test.
# fires: inline
# count: 0 call double
# count: 1 return
        li    $s0, 100
again:  jal   double
        addi  $s0, $s0, -1
        bnez  $s0, again
        li    $v0, 17
        syscall
double: addu  $a0, $a0, $s0
        jr    $ra
