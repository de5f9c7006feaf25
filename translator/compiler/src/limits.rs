//! Every limit and budget that keeps translation's time and memory linear in the size of the program.
//!
//! None changes what a program does: past a limit, code is only a little slower. `cargo bench --bench speed -- limits`
//! times a program on each side of each, and the differential test draws smaller ones to reach the code behind them.

/// Sizes are in guest steps unless they say otherwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Longer basic blocks are cut, so that a part can end near its size.
    pub block: usize,
    /// A longer procedure is cut into parts of about `part` steps, between its loops.
    pub procedure: usize,
    pub part: usize,
    /// A longer loop is cut too, between the loops inside it.
    pub whole_loop: usize,
    /// How much code that it shares with others one procedure may copy, and all may beside a quarter of the program.
    pub copied_per_procedure: usize,
    pub copied_per_program: usize,
    /// How much may be compiled again for the interpreter to enter at a loop that is neither innermost nor outermost.
    pub loop_entries_per_program: usize,
    /// Deeper loops count as part of the one around them.
    pub loop_depth: usize,
    /// How many targets a program's indirect calls test for in all, to call them directly or inline them.
    pub call_guesses: usize,
    /// The largest procedures that are inlined: in a loop, elsewhere in a procedure, and into themselves.
    pub inlined_in_loop: usize,
    pub inlined_elsewhere: usize,
    pub inlined_in_itself: usize,
    /// The largest base case that is split off a procedure, to be inlined alone.
    pub base_case: usize,
    /// How much one function may inline, and a whole program. Small leaves that loops call are inlined beyond both.
    pub inlining_per_function: usize,
    pub inlining_per_program: usize,
    /// How many steps' worth of functions have their loops versioned and unrolled.
    pub growth_per_program: usize,
    /// How often `simplify` repeats at most.
    pub simplify_rounds: usize,
    /// After this many rounds, range analysis gives up on what still grows.
    pub widening_rounds: usize,
    /// How many stored values load forwarding remembers, which is about as many as registers can hold.
    pub forwarded_values: usize,
    /// How many words of a frame, or globals, one loop keeps in registers.
    pub promoted_slots: usize,
    /// How many stores of temporaries a loop's ways out may hold in all. Past that, the loops inside it are taken instead.
    pub written_back_words: usize,
    /// The largest loop that is versioned, in IR nodes, and how many tests may come before it.
    pub versioned_nodes: usize,
    pub version_tests: usize,
    /// How many operations if-conversion may add: about the cost of a branch that goes wrong one time in four.
    pub if_converted_nodes: usize,
    /// The largest loops after unrolling, wholly and in part, in IR nodes.
    pub unrolled_nodes: usize,
    pub partly_unrolled_nodes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            block: 256,
            procedure: 4000,
            part: 1000,
            whole_loop: 20_000,
            copied_per_procedure: 1000,
            copied_per_program: 8000,
            loop_entries_per_program: 8000,
            loop_depth: 12,
            call_guesses: 512,
            inlined_in_loop: 160,
            inlined_elsewhere: 32,
            inlined_in_itself: 40,
            base_case: 40,
            inlining_per_function: 600,
            inlining_per_program: 16_000,
            growth_per_program: 24_000,
            simplify_rounds: 6,
            widening_rounds: 12,
            forwarded_values: 24,
            promoted_slots: 32,
            written_back_words: 2000,
            versioned_nodes: 200,
            version_tests: 8,
            if_converted_nodes: 14,
            unrolled_nodes: 140,
            partly_unrolled_nodes: 44,
        }
    }
}

impl Limits {
    /// Each limit with its name, for tests and benchmarks to vary.
    pub fn each_mut(&mut self) -> Vec<(&'static str, &mut usize)> {
        macro_rules! all {
            ($($name:ident)*) => {{
                let Self { $($name),* } = self;
                vec![$((stringify!($name), $name)),*]
            }};
        }
        all!(
            block procedure part whole_loop copied_per_procedure copied_per_program loop_entries_per_program loop_depth
            call_guesses inlined_in_loop inlined_elsewhere inlined_in_itself base_case
            inlining_per_function inlining_per_program growth_per_program simplify_rounds widening_rounds
            forwarded_values promoted_slots written_back_words versioned_nodes version_tests if_converted_nodes unrolled_nodes
            partly_unrolled_nodes
        )
    }
}
