# Snake. Steer with w, a, s and d, eat the apples, and keep off the walls and yourself. q quits.
#
# In MARS, connect the Keyboard and Display MMIO Simulator, and the Bitmap Display with these settings:
# - Unit width in pixels: 8
# - Unit height in pixels: 8
# - Display width in pixels: 256
# - Display height in pixels: 256
# - Base address for display: 0x10008000 ($gp)
#
# The display is the board too: a cell is the address of its unit, and its colour says what is there.

.eqv ROW            128                 # Bytes from a cell to the one below it.
.eqv CELLS          1024
.eqv TOP_WALL       7                   # The score is drawn above this row.
.eqv LAST           31                  # The last row and column.
.eqv START          2464                # Row 19, column 8.
.eqv SCORE_AT       200                 # Row 1, column 18: the score's last digit.
.eqv RING_MASK      4095                # Wraps an offset into `body`.

.eqv GROUND         0x14202b
.eqv WALL           0x3d566e
.eqv APPLE          0xff5a4f
.eqv HEAD           0xe8ffb0
.eqv SKIN           0x4fc46a
.eqv STRIPE         0x000c1c0c          # Added to the skin by every other segment.
.eqv CRASH          0xffc83c
.eqv INK            0xecf0f1

.eqv KEY_CONTROL    0xffff0000
.eqv SLOWEST        140                 # Milliseconds a move, at first and at the fastest.
.eqv FASTEST        60

        .data
body:   .word   0:CELLS                 # A ring of the snake's cells, from tail to head.
keys:   .asciiz "wasd"
        .align  2
steps:  .word   -128, -4, 128, 4        # For each of those keys, the step from a cell to the next.
# Digits of 3 by 5 cells, one bit for each, from the top left.
font:   .half   0x7b6f, 0x2c97, 0x73e7, 0x73cf, 0x5bc9, 0x79cf, 0x79ef, 0x7249, 0x7bef, 0x7bcf
helpText:   .asciiz "Steer with w, a, s and d. q quits.\n"
scoreText:  .asciiz "Score: "
againText:  .asciiz ". Space plays again.\n"

# Main keeps the state in registers:
#   $s0 the head's offset in `body`     $s2 the step that the head takes    $s4 segments still to grow
#   $s1 the tail's offset in `body`     $s3 the score                       $s5 the head's cell
        .text
main:   la      $a0, helpText
        li      $v0, 4
        syscall
newGame:
        jal     drawBoard
        li      $a0, 0
        jal     drawScore
        li      $s0, 0
        li      $s1, 0
        li      $s2, 0                  # The snake stands still until the first key.
        li      $s3, 0
        li      $s4, 3
        addiu   $s5, $gp, START
        sw      $s5, body
        li      $t0, HEAD
        sw      $t0, ($s5)
        jal     placeApple

tick:   li      $a0, SLOWEST            # Each apple takes 3 milliseconds off a move.
        mul     $t0, $s3, 3
        subu    $a0, $a0, $t0
        bge     $a0, FASTEST, wait
        li      $a0, FASTEST
wait:   li      $v0, 32
        syscall
        jal     readKey
        move    $a0, $v0
        move    $a1, $s2
        jal     steer
        move    $s2, $v0
        beqz    $s2, tick

        andi    $t0, $s0, 4             # The old head becomes skin, striped by its place in the ring.
        li      $t1, SKIN
        beqz    $t0, paintNeck
        addiu   $t1, $t1, STRIPE
paintNeck:
        sw      $t1, ($s5)
        beqz    $s4, moveTail
        addiu   $s4, $s4, -1            # A growing snake leaves its tail where it is.
        j       moveHead
moveTail:
        lw      $t0, body($s1)
        li      $t1, GROUND
        sw      $t1, ($t0)
        addiu   $s1, $s1, 4
        andi    $s1, $s1, RING_MASK
moveHead:
        addu    $s5, $s5, $s2
        addiu   $s0, $s0, 4
        andi    $s0, $s0, RING_MASK
        sw      $s5, body($s0)
        lw      $t0, ($s5)
        li      $t1, HEAD
        sw      $t1, ($s5)
        beq     $t0, GROUND, tick
        bne     $t0, APPLE, crash

        addiu   $s3, $s3, 1             # An apple.
        addiu   $s4, $s4, 2
        andi    $a0, $s3, 15            # The note climbs with the score.
        addiu   $a0, $a0, 72
        jal     playNote
        move    $a0, $s3
        jal     drawScore
        jal     placeApple
        j       tick

crash:  li      $t0, CRASH
        sw      $t0, ($s5)
        li      $a0, 40
        jal     playNote
        la      $a0, scoreText
        li      $v0, 4
        syscall
        move    $a0, $s3
        li      $v0, 1
        syscall
        la      $a0, againText
        li      $v0, 4
        syscall
gameOver:
        li      $a0, 50
        li      $v0, 32
        syscall
        jal     readKey
        bne     $v0, ' ', gameOver
        j       newGame

# readKey: gives the key that waits, or 0. It ends the program on q.
readKey:
        li      $t0, KEY_CONTROL
        lw      $v0, ($t0)
        andi    $v0, $v0, 1
        beqz    $v0, keyRead
        lw      $v0, 4($t0)
        bne     $v0, 'q', keyRead
        li      $v0, 10
        syscall
keyRead:
        jr      $ra

# steer: gives the step for key $a0. For another key, or one that would turn straight back, it gives step $a1.
steer:  move    $v0, $a1
        li      $t0, 0
tryKey: lbu     $t1, keys($t0)
        beqz    $t1, steered
        sll     $t2, $t0, 2
        addiu   $t0, $t0, 1
        bne     $t1, $a0, tryKey
        lw      $t2, steps($t2)
        addu    $t3, $t2, $a1
        movn    $v0, $t2, $t3
steered:
        jr      $ra

# placeApple: puts an apple on the first free cell from a random one on, if any is free.
placeApple:
        li      $a0, 0
        li      $a1, CELLS
        li      $v0, 42
        syscall
        li      $t0, CELLS              # $t0: cells left to try
tryCell:
        sll     $t1, $a0, 2
        andi    $t1, $t1, RING_MASK
        addu    $t1, $t1, $gp
        lw      $t2, ($t1)
        beq     $t2, GROUND, cellFree
        addiu   $a0, $a0, 37            # An odd stride reaches every cell, and scatters the apples.
        addiu   $t0, $t0, -1
        bnez    $t0, tryCell
        jr      $ra
cellFree:
        li      $t2, APPLE
        sw      $t2, ($t1)
        jr      $ra

# drawBoard: paints the ground, with wall all round it and behind the score.
drawBoard:
        li      $t0, 0                  # $t0: the cell's number
paintCell:
        srl     $t1, $t0, 5
        andi    $t2, $t0, LAST
        li      $t3, WALL
        ble     $t1, TOP_WALL, painted
        beq     $t1, LAST, painted
        beqz    $t2, painted
        beq     $t2, LAST, painted
        li      $t3, GROUND
painted:
        sll     $t1, $t0, 2
        addu    $t1, $t1, $gp
        sw      $t3, ($t1)
        addiu   $t0, $t0, 1
        blt     $t0, CELLS, paintCell
        jr      $ra

# drawScore: paints $a0 as three digits, from the last.
drawScore:
        addiu   $t0, $gp, SCORE_AT      # $t0: the digit's top left cell
        li      $t1, 3                  # $t1: digits left
drawDigit:
        div     $a0, $a0, 10
        mfhi    $t2
        sll     $t2, $t2, 1
        lhu     $t2, font($t2)          # $t2: the digit's bits, the next in bit 14
        li      $t3, 0                  # $t3: the dot's number
drawDot:
        div     $t4, $t3, 3
        mfhi    $t5
        mul     $t4, $t4, ROW
        sll     $t5, $t5, 2
        addu    $t4, $t4, $t5
        addu    $t4, $t4, $t0
        li      $t5, WALL
        li      $t6, INK
        andi    $t7, $t2, 0x4000
        movn    $t5, $t6, $t7
        sw      $t5, ($t4)
        sll     $t2, $t2, 1
        addiu   $t3, $t3, 1
        blt     $t3, 15, drawDot
        addiu   $t0, $t0, -16
        addiu   $t1, $t1, -1
        bnez    $t1, drawDigit
        jr      $ra

# playNote: starts a short marimba note of pitch $a0.
playNote:
        li      $a1, 150
        li      $a2, 12
        li      $a3, 100
        li      $v0, 31
        syscall
        jr      $ra
