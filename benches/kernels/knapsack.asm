# The best load of n items for a sack of 1,000. Dynamic programming, with every variable a global.
# Sizes: 20 for tests, 200 for simulators, 200000 for native code.
        .data
items:  .word 0
weight: .word 0
worth:  .word 0
room:   .word 0
best:   .space 4004
        .text
main:
        li    $v0, 5
        syscall
        sw    $v0, items
item:   lw    $t0, items
        andi  $t1, $t0, 31
        addi  $t1, $t1, 5
        sw    $t1, weight
        mul   $t1, $t0, $t0
        andi  $t1, $t1, 1023
        sw    $t1, worth
        li    $t0, 1000
        sw    $t0, room
fit:    lw    $t0, room
        lw    $t1, weight
        blt   $t0, $t1, packed
        sub   $t1, $t0, $t1
        sll   $t1, $t1, 2
        lw    $t2, best($t1)
        lw    $t3, worth
        add   $t2, $t2, $t3
        sll   $t0, $t0, 2
        lw    $t3, best($t0)
        ble   $t2, $t3, worse
        sw    $t2, best($t0)
worse:  lw    $t0, room
        addi  $t0, $t0, -1
        sw    $t0, room
        j     fit
packed: lw    $t0, items
        addi  $t0, $t0, -1
        sw    $t0, items
        bgtz  $t0, item
        lw    $a0, best+4000
        li    $v0, 1
        syscall
        li    $a0, 10
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall
