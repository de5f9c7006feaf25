# CRC-32 of n bytes, bit by bit, through a leaf procedure. Shifts, logic, a branch on data.
# Sizes: 12500 for tests, 100000 for simulators, 20000000 for native code.
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        li    $v0, -1
bytes:  move  $a0, $v0
        andi  $a1, $s0, 255
        jal   update
        addi  $s0, $s0, -1
        bgtz  $s0, bytes
        not   $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

update: xor   $v0, $a0, $a1
        li    $t0, 8
        li    $t1, 0xedb88320
bit:    andi  $t2, $v0, 1
        srl   $v0, $v0, 1
        beqz  $t2, even
        xor   $v0, $v0, $t1
even:   addi  $t0, $t0, -1
        bnez  $t0, bit
        jr    $ra
