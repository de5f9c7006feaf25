# Should print the average of the marks. It has two slips, for `mariner debug` and `run --strict` to find.
        .data
marks:  .word 70, 85, 94
count:  .word 3
        .text
main:   la    $a0, marks
        jal   sum
        lw    $t1, count
        div   $a0, $v0, $t1
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# Gives the sum of the marks at $a0, and clears them.
sum:    li    $t0, 3
next:   lw    $t1, ($a0)
        add   $v0, $v0, $t1
        sw    $zero, ($a0)
        addi  $a0, $a0, 4
        addi  $t0, $t0, -1
        bgez  $t0, next
        jr    $ra
