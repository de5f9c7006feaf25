# The player's side: every question, asked until the answer is a good one.
#
# Answers are read as strings, because MARS stops a program whose read-integer syscall is given a word.

.eqv LINE_BYTES         64
.eqv NO_NUMBER          -1

        .data
line:           .space  LINE_BYTES
startText:      .asciiz "Start the game? (y/n)\n"
yesOrNoText:    .asciiz "Please answer y or n.\n"
lastMoveText:   .asciiz "Change exactly one of the numbers "
andText:        .asciiz " and "
firstText:      .asciiz "First number (1-9):\n"
secondText:     .asciiz "Second number (1-9):\n"
noNumberText:   .asciiz "That is not a number.\n"
rangeText:      .asciiz "The number must be from 1 to 9.\n"
oneChangeText:  .asciiz "Exactly one number must change, and each keeps its position.\n"
takenText:      .asciiz "That square is taken.\n"

        .text
# askToStart: gives 1 for yes and 0 for no.
askToStart:
        push($ra)
askStart:
        printString(startText)
        jal     readLine
        lbu     $t0, ($v0)
        ori     $t0, $t0, 0x20          # Make a capital letter small.
        seq     $v0, $t0, 'y'
        beq     $t0, 'y', startAnswered
        beq     $t0, 'n', startAnswered
        printString(yesOrNoText)
        j       askStart
startAnswered:
        pop($ra)
        jr      $ra

# askMove: gives an allowed move in $v0 and $v1.
askMove:
        push($ra)
        push($s0)
        push($s1)
askBoth:
        lw      $t0, lastFirst
        lw      $t1, lastSecond
        beqz    $t0, askNumbers
        printString(lastMoveText)
        printInt($t0)
        printString(andText)
        printInt($t1)
        printChar('.')
        printChar('\n')
askNumbers:
        la      $a0, firstText
        jal     askNumber
        move    $s0, $v0
        la      $a0, secondText
        jal     askNumber
        move    $s1, $v0
        move    $a0, $s0
        move    $a1, $s1
        jal     checkMove
        beq     $v0, ALLOWED, moveAnswered
        la      $a0, takenText
        beq     $v0, TAKEN, explainMove
        la      $a0, oneChangeText
explainMove:
        service(PRINT_STRING)
        j       askBoth
moveAnswered:
        move    $v0, $s0
        move    $v1, $s1
        pop($s1)
        pop($s0)
        pop($ra)
        jr      $ra

# askNumber: shows the prompt at $a0, and gives a number from 1 to 9.
askNumber:
        push($ra)
        push($s0)
        move    $s0, $a0
promptNumber:
        move    $a0, $s0
        service(PRINT_STRING)
        jal     readLine
        move    $a0, $v0
        jal     parseNumber
        la      $a0, noNumberText
        beq     $v0, NO_NUMBER, explainNumber
        la      $a0, rangeText
        beqz    $v0, explainNumber
        bgt     $v0, LARGEST, explainNumber
        pop($s0)
        pop($ra)
        jr      $ra
explainNumber:
        service(PRINT_STRING)
        j       promptNumber

# readLine: reads a line, and gives the address of its first character that is not a blank.
readLine:
        la      $a0, line
        li      $a1, LINE_BYTES
        service(READ_STRING)
        j       skipBlanks              # It returns to our caller.

# skipBlanks: gives the address of the first character from $a0 on that is not a space or a tab.
skipBlanks:
        addiu   $v0, $a0, -1
nextBlank:
        addiu   $v0, $v0, 1
        lbu     $t0, ($v0)
        beq     $t0, ' ', nextBlank
        beq     $t0, '\t', nextBlank
        jr      $ra

# parseNumber: gives the number on the line at $a0, or NO_NUMBER. A negative number gives 0, and a large one
# gives something above LARGEST: all that matters about them is that they are out of range.
parseNumber:
        push($ra)
        push($s0)
        lbu     $t0, ($a0)
        seq     $t3, $t0, '-'           # $t3: 1 if there is a minus sign
        addu    $a0, $a0, $t3
        move    $t2, $a0                # $t2: where the digits begin
        li      $s0, 0                  # $s0: the number so far
nextDigit:
        lbu     $t0, ($a0)
        subiu   $t0, $t0, '0'
        bgtu    $t0, 9, digitsEnded
        addiu   $a0, $a0, 1
        bgt     $s0, LARGEST, nextDigit # It is too large already, and must not overflow.
        mul     $s0, $s0, 10
        addu    $s0, $s0, $t0
        j       nextDigit
digitsEnded:
        movn    $s0, $zero, $t3
        beq     $a0, $t2, notANumber
        jal     skipBlanks
        lbu     $t0, ($v0)
        beq     $t0, '\n', numberParsed
notANumber:
        li      $s0, NO_NUMBER
numberParsed:
        move    $v0, $s0
        pop($s0)
        pop($ra)
        jr      $ra
