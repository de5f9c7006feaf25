//! Assembles MIPS and MARIE source, and translates the words to native code.
