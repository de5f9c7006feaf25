//! The limits that keep translation's time and memory linear in the size of the program.
//!
//! None changes what a program does. Past one, the code is made in another way, which can be slower: most of all past
//! `call_guesses`, where a call of a very short procedure takes half as long again. The differential test draws small
//! values, to reach the code behind each. Thresholds that only weigh one choice against another stand beside that choice.

/// Sizes are in guest steps.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Longer basic blocks are cut, so that a part can end near its size.
    pub block: usize,
    /// A longer procedure is cut into parts of about this size, between its loops.
    pub function: usize,
    /// A longer loop is cut too, between the loops inside it.
    pub whole_loop: usize,
    /// How much code that they share procedures may copy in all, beside a quarter of the program.
    pub copied: usize,
    /// How much may be compiled again for the interpreter to enter at a loop that is neither innermost nor outermost.
    pub loop_entries: usize,
    /// Deeper loops count as part of the one around them.
    pub loop_depth: usize,
    /// How many targets a program's indirect calls test for in all, to call them directly or inline them.
    pub call_guesses: usize,
    /// How much a program may inline. Small leaves that loops call are inlined beyond this.
    pub inlining: usize,
    /// How much of a program may have its loops versioned and unrolled.
    pub growth: usize,
    /// How often `simplify` repeats at most.
    pub simplify_rounds: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            block: 256,
            function: 2000,
            whole_loop: 40_000,
            copied: 8000,
            loop_entries: 8000,
            loop_depth: 12,
            call_guesses: 512,
            inlining: 16_000,
            growth: 24_000,
            simplify_rounds: 6,
        }
    }
}
