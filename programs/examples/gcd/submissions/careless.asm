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

# This one changes $s0 without saving it, and returns the wrong register.
gcd:    rem   $s0, $a0, $a1
        beqz  $s0, done
        move  $a0, $a1
        move  $a1, $s0
        j     gcd
done:   move  $v0, $a0
        jr    $ra
