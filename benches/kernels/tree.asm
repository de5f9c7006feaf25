# Looks up n pseudo-random 12-bit keys in a search tree, adding those it lacks. Heap and pointer chasing.
# Sizes: 5000 for tests, 40000 for simulators, 4000000 for native code.
        .data
root:   .word 0
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $s1, 1
        li    $s2, 0
        li    $s3, 1103515245
keys:   mul   $s1, $s1, $s3
        addiu $s1, $s1, 12345
        srl   $a1, $s1, 20
        jal   count
        addu  $s2, $s2, $v0
        addi  $s0, $s0, -1
        bgtz  $s0, keys
        move  $a0, $s2
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# count(key in $a1): how often the key has been seen. A node is key, count, left, right.
count:  la    $t0, root
walk:   lw    $v0, 0($t0)
        beqz  $v0, grow
        lw    $t1, 0($v0)
        beq   $t1, $a1, found
        addi  $t0, $v0, 8
        blt   $a1, $t1, walk
        addi  $t0, $v0, 12
        j     walk
grow:   li    $a0, 16
        li    $v0, 9
        syscall
        sw    $v0, 0($t0)
        sw    $a1, 0($v0)
found:  lw    $t1, 4($v0)
        addi  $t1, $t1, 1
        sw    $t1, 4($v0)
        move  $v0, $t1
        jr    $ra
