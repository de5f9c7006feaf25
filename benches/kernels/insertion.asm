# Insertion-sorts 200 words, n times over, as a course compiler emits it: the array and all variables are on the stack.
# Sizes: 2 for tests, 20 for simulators, 15000 for native code.
        .text
main:   move  $fp, $sp              # -4 n, -8 i, -12 j, -16 key, -20 seed, -24 sum, -824 the array
        addiu $sp, $sp, -824
        li    $v0, 5
        syscall
        sw    $v0, -4($fp)
        sw    $zero, -20($fp)
        sw    $zero, -24($fp)
round:  sw    $zero, -8($fp)
outer:  lw    $t0, -8($fp)
        slti  $t0, $t0, 200
        beqz  $t0, sorted
        lw    $t0, -20($fp)
        li    $t1, 69069
        mul   $t0, $t0, $t1
        addiu $t0, $t0, 1
        sw    $t0, -20($fp)
        lw    $t0, -20($fp)
        srl   $t0, $t0, 16
        sw    $t0, -16($fp)
        lw    $t0, -8($fp)
        sw    $t0, -12($fp)
inner:  lw    $t0, -12($fp)
        sgt   $t0, $t0, $zero
        beqz  $t0, insert
        lw    $t0, -12($fp)
        addi  $t0, $t0, -1
        sll   $t0, $t0, 2
        addiu $t1, $fp, -824
        addu  $t0, $t1, $t0
        lw    $t2, 0($t0)
        lw    $t1, -16($fp)
        sgt   $t0, $t2, $t1
        beqz  $t0, insert
        lw    $t0, -12($fp)
        sll   $t0, $t0, 2
        addiu $t1, $fp, -824
        addu  $t0, $t1, $t0
        sw    $t2, 0($t0)
        lw    $t0, -12($fp)
        addi  $t0, $t0, -1
        sw    $t0, -12($fp)
        j     inner
insert: lw    $t0, -12($fp)
        sll   $t0, $t0, 2
        addiu $t1, $fp, -824
        addu  $t0, $t1, $t0
        lw    $t1, -16($fp)
        sw    $t1, 0($t0)
        lw    $t0, -8($fp)
        addi  $t0, $t0, 1
        sw    $t0, -8($fp)
        j     outer
sorted: lw    $t0, -24($fp)
        lw    $t1, -424($fp)
        addu  $t0, $t0, $t1
        sw    $t0, -24($fp)
        lw    $t0, -4($fp)
        addi  $t0, $t0, -1
        sw    $t0, -4($fp)
        bgtz  $t0, round
        lw    $a0, -24($fp)
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
