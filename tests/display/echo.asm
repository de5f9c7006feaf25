# Paints one unit for each key, in the key's own shade of green, and prints its code. `f` faults, and `e` draws and ends.
# Unit width in pixels: 32
# Display width in pixels: 256
# Display height in pixels: 64
# Base address for display: 0x10008000 ($gp)
        li      $t0, 0x0000ff
        sw      $t0, 60($gp)            # The last unit is blue once the program is ready.
poll:   addiu   $s0, $s0, 1             # Counting keeps the loop from ever being idle.
        lw      $t0, 0xffff0000
        beqz    $t0, poll
        lw      $a0, 0xffff0004
        sll     $t0, $a0, 8
        sw      $t0, ($gp)
        addiu   $gp, $gp, 4
        li      $v0, 1
        syscall
        beq     $a0, 'e', end
        bne     $a0, 'f', poll
        lw      $t0, ($zero)
end:
