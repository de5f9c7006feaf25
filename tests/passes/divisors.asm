# A divisor that is read from data is guessed to keep its first value, and the guess is wrong on the last turns.
# fires: divisors
        .data
base:   .word 10
        .text
        li $s0, 50
turn:   lw $t0, base
        div $s0, $t0
        mfhi $t1
        addu $a0, $a0, $t1
        li $v0, 1
        syscall
        bne $s0, 9, same
        sw $s0, base
same:   addiu $s0, $s0, -1
        bgtz $s0, turn
