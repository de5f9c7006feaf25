# Reads two numbers and prints their greatest common divisor.
main:   li    $v0, 5
        syscall
        move  $a0, $v0
        li    $v0, 5
        syscall
        move  $a1, $v0
        jal   gcd
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# This one subtracts the smaller number from the larger.
gcd:    move  $v0, $a0
again:  beqz  $a1, done
        ble   $v0, $a1, other
        sub   $v0, $v0, $a1
        j     again
other:  sub   $a1, $a1, $v0
        j     again
done:   jr    $ra
