# The towers of Hanoi with n discs. Recursion with four arguments, and counters in memory.
# Sizes: 10 for tests, 17 for simulators, 26 for native code.
        .data
moves:  .word 0
pegs:   .word 0, 0, 0
        .text
main:
        li    $v0, 5
        syscall
        move  $a0, $v0
        li    $a1, 0
        li    $a2, 1
        li    $a3, 2
        jal   hanoi
        lw    $a0, moves
        lw    $t0, pegs+4
        add   $a0, $a0, $t0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

hanoi:  addi  $sp, $sp, -20
        sw    $ra, 16($sp)
        sw    $a0, 12($sp)
        sw    $a1, 8($sp)
        sw    $a2, 4($sp)
        sw    $a3, 0($sp)
        beqz  $a0, done
        addi  $a0, $a0, -1
        lw    $a2, 0($sp)
        lw    $a3, 4($sp)
        jal   hanoi
        lw    $t0, moves
        addi  $t0, $t0, 1
        sw    $t0, moves
        lw    $a2, 4($sp)
        sll   $t0, $a2, 2
        lw    $t1, pegs($t0)
        addi  $t1, $t1, 1
        sw    $t1, pegs($t0)
        lw    $a0, 12($sp)
        addi  $a0, $a0, -1
        lw    $a1, 0($sp)
        lw    $a3, 8($sp)
        jal   hanoi
done:   lw    $ra, 16($sp)
        addi  $sp, $sp, 20
        jr    $ra
