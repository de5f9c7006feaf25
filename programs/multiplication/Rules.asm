# The rules, which are the same for both sides: which moves are allowed, and what wins.

# What checkMove says of a move.
.eqv ALLOWED            0
.eqv NOT_ONE_CHANGE     1
.eqv TAKEN              2

        .data
lastFirst:      .word   0               # The numbers last played: 0 before the first move.
lastSecond:     .word   0
moves:          .space  162             # What listMoves found: two bytes for each of at most 81 moves.

# A step along each kind of line, as rows down and columns across.
directions:     .word   0, 1,  1, 0,  1, 1,  1, -1
directionsEnd:

        .text
# checkMove: gives ALLOWED, NOT_ONE_CHANGE or TAKEN for the numbers $a0 and $a1.
checkMove:
        push($ra)
        lw      $t0, lastFirst
        lw      $t1, lastSecond
        beqz    $t0, checkSquare        # The first move may be any two numbers.
        sne     $t0, $t0, $a0
        sne     $t1, $t1, $a1
        li      $v0, NOT_ONE_CHANGE
        beq     $t0, $t1, moveChecked   # Both changed, or neither did.
checkSquare:
        jal     ownerOf
        move    $t0, $v0
        li      $v0, ALLOWED
        beq     $t0, NOBODY, moveChecked
        li      $v0, TAKEN
moveChecked:
        pop($ra)
        jr      $ra

# listMoves: fills `moves` with every allowed move, and gives their number.
listMoves:
        push($ra)
        push($s0)
        push($s1)
        push($s2)
        li      $s2, 0                  # $s2: the moves found
        li      $s0, 1                  # $s0 and $s1: the move being tried
tryFirst:
        li      $s1, 1
trySecond:
        move    $a0, $s0
        move    $a1, $s1
        jal     checkMove
        bne     $v0, ALLOWED, moveTried
        sll     $t0, $s2, 1
        sb      $s0, moves($t0)
        sb      $s1, moves+1($t0)
        addiu   $s2, $s2, 1
moveTried:
        addiu   $s1, $s1, 1
        ble     $s1, LARGEST, trySecond
        addiu   $s0, $s0, 1
        ble     $s0, LARGEST, tryFirst
        move    $v0, $s2
        pop($s2)
        pop($s1)
        pop($s0)
        pop($ra)
        jr      $ra

# playMove: plays the allowed move $a0, $a1 for the owner $a2. It gives 1 if that wins, and else 0.
playMove:
        push($ra)
        push($s0)
        move    $s0, $a2
        sw      $a0, lastFirst
        sw      $a1, lastSecond
        jal     squareOf
        sll     $t0, $v0, 2
        sw      $s0, owners($t0)
        move    $a0, $v0
        jal     isInLine
        pop($s0)
        pop($ra)
        jr      $ra

# isInLine: gives 1 if square $a0 lies in a line of four that have one owner, and else 0.
isInLine:
        push($ra)
        push($s0)
        push($s1)
        push($s2)
        move    $s0, $a0                # $s0: the square
        la      $s1, directions         # $s1: the direction being tried
tryDirection:
        move    $a0, $s0
        lw      $a1, ($s1)
        lw      $a2, 4($s1)
        jal     countBeyond
        addiu   $s2, $v0, 1             # $s2: the line's length, with the square itself
        move    $a0, $s0
        lw      $a1, ($s1)
        lw      $a2, 4($s1)
        neg     $a1, $a1                # Now the opposite way.
        neg     $a2, $a2
        jal     countBeyond
        addu    $s2, $s2, $v0
        sge     $v0, $s2, LINE_TO_WIN
        bnez    $v0, linesTried
        addiu   $s1, $s1, 8
        la      $t0, directionsEnd
        bne     $s1, $t0, tryDirection
linesTried:
        pop($s2)
        pop($s1)
        pop($s0)
        pop($ra)
        jr      $ra

# countBeyond: gives how many squares in a row beyond square $a0 have its owner, in steps of $a1 rows and
# $a2 columns.
countBeyond:
        sll     $t0, $a0, 2
        lw      $t0, owners($t0)        # $t0: the owner
        div     $t1, $a0, SIDE          # $t1: the row
        mfhi    $t2                     # $t2: the column
        li      $v0, 0
stepBeyond:
        addu    $t1, $t1, $a1
        addu    $t2, $t2, $a2
        bgeu    $t1, SIDE, counted      # As an unsigned number, -1 is off the board too.
        bgeu    $t2, SIDE, counted
        mul     $t3, $t1, SIDE
        addu    $t3, $t3, $t2
        sll     $t3, $t3, 2
        lw      $t3, owners($t3)
        bne     $t3, $t0, counted
        addiu   $v0, $v0, 1
        j       stepBeyond
counted:
        jr      $ra
