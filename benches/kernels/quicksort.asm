# Sorts 10,000 pseudo-random words, n times over. Recursion, pointers, unpredictable branches.
# Sizes: 1 for tests, 3 for simulators, 400 for native code.
        .data
array:  .space 40000
        .text
main:
        li    $v0, 5
        syscall
        move  $s3, $v0
        li    $s4, 1                # generator
        li    $s5, 0                # checksum
round:  la    $t0, array
        li    $t1, 10000
        li    $t2, 1103515245
fill:   mul   $s4, $s4, $t2
        addiu $s4, $s4, 12345
        srl   $t3, $s4, 8
        sw    $t3, 0($t0)
        addi  $t0, $t0, 4
        addi  $t1, $t1, -1
        bgtz  $t1, fill
        la    $a0, array
        addi  $a1, $t0, -4
        jal   sort
        lw    $t0, array+20000
        addu  $s5, $s5, $t0
        addi  $s3, $s3, -1
        bgtz  $s3, round
        move  $a0, $s5
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# sort(first, last): both are addresses.
sort:   bge   $a0, $a1, done
        addi  $sp, $sp, -12
        sw    $ra, 8($sp)
        sw    $s0, 4($sp)
        sw    $s1, 0($sp)
        move  $s1, $a1
        jal   partition
        move  $s0, $v0
        addi  $a1, $s0, -4
        jal   sort
        addi  $a0, $s0, 4
        move  $a1, $s1
        jal   sort
        lw    $s1, 0($sp)
        lw    $s0, 4($sp)
        lw    $ra, 8($sp)
        addi  $sp, $sp, 12
done:   jr    $ra

partition:
        lw    $t0, 0($a1)
        move  $v0, $a0
        move  $t1, $a0
look:   lw    $t2, 0($t1)
        bge   $t2, $t0, keep
        lw    $t3, 0($v0)
        sw    $t2, 0($v0)
        sw    $t3, 0($t1)
        addi  $v0, $v0, 4
keep:   addi  $t1, $t1, 4
        blt   $t1, $a1, look
        lw    $t3, 0($v0)
        sw    $t0, 0($v0)
        sw    $t3, 0($a1)
        jr    $ra
