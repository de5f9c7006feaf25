# Counts the ways to place n queens. Recursion inside a loop, saved registers, byte flags.
# Sizes: 7 for tests, 9 for simulators, 12 for native code.
        .data
column: .space 32
rising: .space 64
falling: .space 64
        .text
main:
        li    $v0, 5
        syscall
        move  $s7, $v0
        li    $a0, 0
        jal   place
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# place(row)
place:  bne   $a0, $s7, search
        li    $v0, 1
        jr    $ra
search: addi  $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $s0, 8($sp)
        sw    $s1, 4($sp)
        sw    $s2, 0($sp)
        move  $s0, $a0
        li    $s1, 0
        li    $s2, 0
try:    lb    $t0, column($s1)
        bnez  $t0, next
        add   $t1, $s0, $s1
        lb    $t0, rising($t1)
        bnez  $t0, next
        sub   $t2, $s0, $s1
        add   $t2, $t2, $s7
        lb    $t0, falling($t2)
        bnez  $t0, next
        li    $t0, 1
        sb    $t0, column($s1)
        sb    $t0, rising($t1)
        sb    $t0, falling($t2)
        addi  $a0, $s0, 1
        jal   place
        add   $s2, $s2, $v0
        add   $t1, $s0, $s1
        sub   $t2, $s0, $s1
        add   $t2, $t2, $s7
        sb    $zero, column($s1)
        sb    $zero, rising($t1)
        sb    $zero, falling($t2)
next:   addi  $s1, $s1, 1
        blt   $s1, $s7, try
        move  $v0, $s2
        lw    $s2, 0($sp)
        lw    $s1, 4($sp)
        lw    $s0, 8($sp)
        lw    $ra, 12($sp)
        addi  $sp, $sp, 16
        jr    $ra
