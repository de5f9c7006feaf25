# A stack machine that runs a ten-operation loop n times. Dispatch through a jump table.
# Sizes: 5000 for tests, 40000 for simulators, 15000000 for native code.
        .data
table:  .word push, plus, times, copy, mix, again
code:   .byte 0, 7, 1, 3, 0, 3, 2, 4, 0, 5, 2, 0, 1, 1, 5
        .align 2
stack:  .space 64
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        la    $s1, code
        la    $s2, stack
fetch:  lbu   $t0, 0($s1)
        addi  $s1, $s1, 1
        sll   $t0, $t0, 2
        lw    $t0, table($t0)
        jr    $t0
push:   lbu   $t1, 0($s1)
        addi  $s1, $s1, 1
        addi  $s2, $s2, 4
        sw    $t1, 0($s2)
        j     fetch
plus:   lw    $t1, 0($s2)
        addi  $s2, $s2, -4
        lw    $t2, 0($s2)
        addu  $t1, $t1, $t2
        sw    $t1, 0($s2)
        j     fetch
times:  lw    $t1, 0($s2)
        addi  $s2, $s2, -4
        lw    $t2, 0($s2)
        mul   $t1, $t1, $t2
        sw    $t1, 0($s2)
        j     fetch
copy:   lw    $t1, 0($s2)
        addi  $s2, $s2, 4
        sw    $t1, 0($s2)
        j     fetch
mix:    lw    $t1, 0($s2)
        addi  $s2, $s2, -4
        lw    $t2, 0($s2)
        srl   $t2, $t2, 3
        xor   $t1, $t1, $t2
        sw    $t1, 0($s2)
        j     fetch
again:  la    $s1, code
        addi  $s0, $s0, -1
        bgtz  $s0, fetch
        lw    $a0, 0($s2)
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
