# Total Collatz steps of 1 + (i mod 50,000) for i below n, as a course compiler emits it:
# every variable and temporary lives on the stack, and halving is a division.
# Sizes: 375 for tests, 3000 for simulators, 1000000 for native code.
        .text
main:   move  $fp, $sp
        addiu $sp, $sp, -12
        li    $v0, 5
        syscall
        sw    $v0, -4($fp)
        sw    $zero, -8($fp)
        sw    $zero, -12($fp)
for:    lw    $t0, -8($fp)
        lw    $t1, -4($fp)
        slt   $t0, $t0, $t1
        beqz  $t0, end_for
        lw    $t0, -8($fp)
        li    $t1, 50000
        div   $t0, $t1
        mfhi  $t0
        addiu $t0, $t0, 1
        addiu $sp, $sp, -4
        sw    $t0, 0($sp)
        jal   steps
        addiu $sp, $sp, 4
        lw    $t0, -12($fp)
        addu  $t0, $t0, $v0
        sw    $t0, -12($fp)
        lw    $t0, -8($fp)
        addiu $t0, $t0, 1
        sw    $t0, -8($fp)
        j     for
end_for:
        lw    $a0, -12($fp)
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

steps:  addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $fp, 0($sp)
        move  $fp, $sp
        addiu $sp, $sp, -8
        sw    $zero, -4($fp)
while:  lw    $t0, 8($fp)
        li    $t1, 1
        sne   $t0, $t0, $t1
        beqz  $t0, end_while
        lw    $t0, 8($fp)
        li    $t1, 2
        div   $t0, $t1
        mfhi  $t0
        sw    $t0, -8($fp)
        lw    $t0, -8($fp)
        bnez  $t0, else
        lw    $t0, 8($fp)
        li    $t1, 2
        div   $t0, $t1
        mflo  $t0
        sw    $t0, 8($fp)
        j     end_if
else:   lw    $t0, 8($fp)
        li    $t1, 3
        mul   $t0, $t0, $t1
        sw    $t0, -8($fp)
        lw    $t0, -8($fp)
        addiu $t0, $t0, 1
        sw    $t0, 8($fp)
end_if: lw    $t0, -4($fp)
        addiu $t0, $t0, 1
        sw    $t0, -4($fp)
        j     while
end_while:
        lw    $v0, -4($fp)
        move  $sp, $fp
        lw    $fp, 0($sp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
