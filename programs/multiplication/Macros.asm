# Names and macros that the whole game uses.

.eqv SIDE               6               # The board is SIDE by SIDE.
.eqv SQUARES            36
.eqv LARGEST            9               # The largest number that can be played.
.eqv LINE_TO_WIN        4

# Who owns a square.
.eqv NOBODY             0
.eqv PLAYER             1
.eqv COMPUTER           2

# Syscalls.
.eqv PRINT_INT          1
.eqv PRINT_STRING       4
.eqv READ_STRING        8
.eqv EXIT               10
.eqv PRINT_CHAR         11
.eqv RANDOM_BELOW       42

# These macros change $v0, and those that print change $a0 too.
.macro service(%number)
        li      $v0, %number
        syscall
.end_macro

.macro printString(%label)
        la      $a0, %label
        service(PRINT_STRING)
.end_macro

.macro printInt(%register)
        move    $a0, %register
        service(PRINT_INT)
.end_macro

.macro printChar(%character)
        li      $a0, %character
        service(PRINT_CHAR)
.end_macro

.macro push(%register)
        addiu   $sp, $sp, -4
        sw      %register, ($sp)
.end_macro

.macro pop(%register)
        lw      %register, ($sp)
        addiu   $sp, $sp, 4
.end_macro
