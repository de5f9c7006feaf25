# The multiplication game: take four squares in a line before the computer does.
#
# The board holds the 36 products of the numbers 1 to 9. A move is two numbers, and takes their product.
# After the first move, exactly one of the two numbers last played must change.
#
# Assemble this file alone: it includes the others. Procedures take $a0 to $a2, give $v0 and $v1, and keep
# the $s registers.

        .include "Macros.asm"

        .data
introText:      .ascii  "The multiplication game\n"
                .ascii  "Pick two numbers from 1 to 9 and take their product. After the first move, change\n"
                .asciiz "exactly one of the two. Four squares in a row, column or diagonal win.\n"
goodbyeText:    .asciiz "Goodbye.\n"
playerWinText:  .asciiz "Player wins!\n"
computerWinText: .asciiz "Computer wins!\n"
drawText:       .asciiz "It is a draw: the side to move has no move.\n"

        .text
        .globl  main
main:   printString(introText)
        jal     askToStart
        bnez    $v0, playerTurn
        printString(goodbyeText)
        j       quit

playerTurn:
        jal     listMoves
        beqz    $v0, draw
        jal     printBoard
        jal     askMove
        move    $a0, $v0
        move    $a1, $v1
        li      $a2, PLAYER
        jal     playMove
        la      $s0, playerWinText      # $s0: the last line, if the game ends here
        bnez    $v0, gameOver

        jal     listMoves               # The computer's turn.
        beqz    $v0, draw
        move    $a0, $v0
        jal     chooseMove
        move    $a0, $v0
        move    $a1, $v1
        li      $a2, COMPUTER
        jal     playMove
        la      $s0, computerWinText
        bnez    $v0, gameOver
        j       playerTurn

draw:   la      $s0, drawText
gameOver:
        jal     printBoard
        move    $a0, $s0
        service(PRINT_STRING)
quit:   service(EXIT)

        .include "Board.asm"
        .include "Rules.asm"
        .include "Player.asm"
        .include "Computer.asm"
