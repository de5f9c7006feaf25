# Smooths 1,000 singles with their neighbours, n times over. Floats through memory, in a procedure.
# Sizes: 30 for tests, 400 for simulators, 50000 for native code.
        .data
quarter: .float 0.25
heat:   .float 1000.0
        .space 3996
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
round:  la    $a0, heat
        li    $a1, 998
        jal   smooth
        addi  $s0, $s0, -1
        bgtz  $s0, round
        l.s   $f0, heat+20
        cvt.w.s $f0, $f0
        mfc1  $a0, $f0
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

smooth: l.s   $f8, quarter
        li    $t0, 0x3f800000
        mtc1  $t0, $f9
cell:   l.s   $f0, 0($a0)
        l.s   $f1, 4($a0)
        l.s   $f2, 8($a0)
        add.s $f1, $f1, $f1
        add.s $f1, $f1, $f2
        add.s $f1, $f1, $f9
        add.s $f0, $f0, $f1
        mul.s $f0, $f0, $f8
        s.s   $f0, 4($a0)
        addi  $a0, $a0, 4
        addi  $a1, $a1, -1
        bnez  $a1, cell
        jr    $ra
