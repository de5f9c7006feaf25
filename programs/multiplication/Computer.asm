# The computer's side: it plays any allowed move, at random.

        .data
playsText:      .asciiz "The computer plays "
takesText:      .asciiz ", and takes "

        .text
# chooseMove: picks one of the $a0 moves that listMoves found, prints it, and gives it in $v0 and $v1.
# The list has every way to change either number, so one draw picks both which changes and to what.
chooseMove:
        move    $a1, $a0
        li      $a0, 0                  # The random stream to draw from.
        service(RANDOM_BELOW)
        sll     $t0, $a0, 1
        lbu     $t1, moves($t0)
        lbu     $t2, moves+1($t0)
        mul     $t3, $t1, $t2
        printString(playsText)
        printInt($t1)
        printString(andText)
        printInt($t2)
        printString(takesText)
        printInt($t3)
        printChar('.')
        printChar('\n')
        move    $v0, $t1
        move    $v1, $t2
        jr      $ra
