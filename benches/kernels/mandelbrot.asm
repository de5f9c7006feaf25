# Sums escape times over an n-by-n grid. Double precision in even register pairs.
# Sizes: 40 for tests, 110 for simulators, 1500 for native code.
        .data
span:   .double 2.5
left:   .double -2.0
top:    .double -1.25
four:   .double 4.0
zero:   .double 0.0
        .text
main:
        li    $v0, 5
        syscall
        move  $s0, $v0
        mtc1  $s0, $f0
        cvt.d.w $f0, $f0
        l.d   $f20, span
        div.d $f20, $f20, $f0       # step
        l.d   $f22, four
        li    $s1, 0
        li    $t0, 0
        l.d   $f26, top
row:    li    $t1, 0
        l.d   $f24, left
pixel:  l.d   $f0, zero
        mov.d $f2, $f0
        li    $t2, 0
turn:   mul.d $f4, $f0, $f0
        mul.d $f6, $f2, $f2
        add.d $f8, $f4, $f6
        c.lt.d $f22, $f8
        bc1t  escaped
        mul.d $f2, $f0, $f2
        add.d $f2, $f2, $f2
        add.d $f2, $f2, $f26
        sub.d $f0, $f4, $f6
        add.d $f0, $f0, $f24
        addi  $t2, $t2, 1
        blt   $t2, 100, turn
escaped:
        addu  $s1, $s1, $t2
        add.d $f24, $f24, $f20
        addi  $t1, $t1, 1
        blt   $t1, $s0, pixel
        add.d $f26, $f26, $f20
        addi  $t0, $t0, 1
        blt   $t0, $s0, row
        move  $a0, $s1
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
