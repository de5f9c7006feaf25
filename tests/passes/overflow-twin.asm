# A subtraction is made unchecked, and again checked where a branch through memory has shown what one operand is.
# fires: forward
        .data
flag:   .word 0
        .text
        li $v0, 5
        syscall
        move $s0, $v0
        li $v0, 5
        syscall
        slt $t0, $v0, $s0
        subu $t1, $t0, $s0
        sw $t0, flag
        lw $t2, flag
        li $t3, 0
        bnez $t2, skip
        sub $t3, $t0, $s0
skip:   addu $a0, $t1, $t3
        li $v0, 1
        syscall
