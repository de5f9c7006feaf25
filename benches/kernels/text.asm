# Reverses a string, swaps its letters' case and hashes it, n times over. Byte pointers.
# Sizes: 200 for tests, 3000 for simulators, 1000000 for native code.
        .data
line:   .asciiz "It is not down in any map; true places never are. Call me, some years ago, at 10 or 11."
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $s1, 0
round:  la    $a0, line
        jal   swap
        la    $a0, line
        addi  $a1, $v0, -1
        jal   reverse
        addi  $s0, $s0, -1
        bgtz  $s0, round
        move  $a0, $s1
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# swap(string) gives the string's end, and adds to the hash in $s1.
swap:   lbu   $t0, 0($a0)
        beqz  $t0, end
        ori   $t1, $t0, 32
        blt   $t1, 'a', other
        bgt   $t1, 'z', other
        xori  $t0, $t0, 32
        sb    $t0, 0($a0)
other:  sll   $t1, $s1, 5
        addu  $s1, $s1, $t1
        addu  $s1, $s1, $t0
        addi  $a0, $a0, 1
        j     swap
end:    move  $v0, $a0
        jr    $ra

reverse:
        bge   $a0, $a1, done
        lb    $t0, 0($a0)
        lb    $t1, 0($a1)
        sb    $t1, 0($a0)
        sb    $t0, 0($a1)
        addi  $a0, $a0, 1
        addi  $a1, $a1, -1
        j     reverse
done:   jr    $ra
