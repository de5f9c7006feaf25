//! Times a program on each side of each of the translator's limits.
//!
//! The program is about as large as the limit allows. It is translated with the limit half as large again, and with the
//! limit a third smaller, so the same instructions run both times.

use std::time::Instant;

use mariner_assembler::assemble;
use mariner_compiler::tuning::{Limits, Profile, Tuning};
use mariner_compiler::{Options, Translation};
use mariner_runtime::native::Tally;
use mariner_runtime::{Ending, Host, Machine};

use crate::measure::{Bench, heading};

const ROUNDS: usize = 9;
const STEPS: u64 = 200_000_000;

pub fn run(_: &Bench) {
    heading(&["limit", "value", "time past it, against within it"]);
    for (name, &mut value) in Limits::default().each_mut() {
        let source = program(name, value);
        let image = assemble::text("limit.asm", &source, &assemble::Options::default()).unwrap().image;
        let machine = |turns: u64| Machine::new(&image, Host::in_memory(format!("{turns}\n")), &[]);
        let mut trial = machine(64);
        trial.run(u64::MAX, |_| false);
        let turns = STEPS * 64 / trial.steps();
        let sides = [value * 3 / 2, value * 2 / 3].map(|value| {
            let mut tuning = Tuning::default();
            tuning.limits.each_mut().into_iter().filter(|limit| limit.0 == name).for_each(|limit| *limit.1 = value);
            Translation::tuned(&image, &Options::default(), tuning, Profile::default()).unwrap()
        });
        let mut best = [f64::MAX; 2];
        for side in (0..2 * ROUNDS).map(|round| round % 2) {
            let (mut machine, start) = (machine(turns), Instant::now());
            assert_eq!(sides[side].run(&mut machine, u64::MAX, &mut Tally::default()), Some(Ending::Exit(0)), "{name}");
            best[side] = best[side].min(start.elapsed().as_secs_f64());
        }
        let note = if sides[0].code_bytes() == sides[1].code_bytes() { ", with the same code" } else { "" };
        println!("| `{name}` | {value} | {:.2}{note} |", best[1] / best[0]);
    }
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// `count` instructions that cannot be folded.
fn work(count: usize) -> String {
    let mixed =
        ["addu $t0, $t0, $t1", "xor $t1, $t1, $t2", "addu $t2, $t2, $t0", "srl $t3, $t2, 3", "subu $t1, $t1, $t3"];
    each(count, |index| mixed[index % mixed.len()].into())
}

/// A loop of 8 instructions over the array, which runs `$s5` times.
fn array_loop(label: &str) -> String {
    format!(
        "move $t4, $s2\nmove $t5, $s5\n{label}: lw $t6, 0($t4)\naddu $t0, $t0, $t6\nsw $t0, 0($t4)\naddi $t4, $t4, 4\n\
         addi $t5, $t5, -1\nbgtz $t5, {label}"
    )
}

/// `body` as a procedure that may call others.
fn framed(name: &str, body: &str) -> String {
    format!("{name}: addiu $sp, $sp, -8\nsw $ra, 0($sp)\n{body}\nlw $ra, 0($sp)\naddiu $sp, $sp, 8\njr $ra")
}

fn nest(label: &str, depth: usize, inner: String) -> String {
    (0..depth).fold(inner, |inner, level| {
        let counter = format!("{}($sp)", -4 - 4 * level as i32);
        let test = format!("lw $t7, {counter}\naddiu $t7, $t7, -1\nsw $t7, {counter}\nbgtz $t7, {label}_{level}");
        format!("li $t7, 2\nsw $t7, {counter}\n{label}_{level}: {inner}\n{test}")
    })
}

/// A program whose main loop meets the limit of that name at about `n`.
fn program(limit: &str, n: usize) -> String {
    let calls = |count| each(count, |index| format!("jal p{index}"));
    let loops = |steps: usize| each(steps / 8, |index| array_loop(&format!("l{index}")));
    let branchy = |index| format!("{}andi $t4, $s1, 256\nbeqz $t4, b{index}\nsw $t0, 0($s2)\nb{index}:", work(17));
    let sharing = |count, shared| {
        each(count, |index| format!("p{index}: addiu $t0, $t0, 1\nj tail")) + "tail:" + &work(shared) + "jr $ra"
    };
    let leaves = |count, size| each(count, |index| format!("p{index}: {}jr $ra", work(size)));
    let words = |count, base: &str| {
        each(count, |index| format!("lw $t4, {0}({base})\naddu $t0, $t0, $t4\nsw $t0, {0}({base})", 4 * index))
    };
    let counted = |body: &str| {
        format!("move $t5, $s5\nmove $t4, $s2\ninner: {body}\naddi $t4, $t4, 4\naddi $t5, $t5, -1\nbgtz $t5, inner")
    };
    let through = |count: usize, jump: &str| {
        format!("remu $t4, $s1, {count}\nsll $t4, $t4, 2\nlw $t4, table($t4)\n{jump} $t4\nback:")
    };
    let table = |count| format!(".data\ntable:\n{}.text\n", each(count, |index| format!(".word p{index}")));
    let recursive = |before, after| {
        let body = format!("addiu $a0, $a0, -1\njal p0\n{}", work(after));
        format!("p0: {}bgtz $a0, deeper\njr $ra\n{}", work(before), framed("deeper", &body))
    };
    let (turn, rest) = match limit {
        "block" => (work(n), String::new()),
        "procedure" => (calls(1), framed("p0", &loops(n))),
        "part" => (calls(1), framed("p0", &loops(8 * n))),
        "whole_loop" => (each(n / 20, branchy), String::new()),
        "copied_per_procedure" => (calls(2), sharing(2, n)),
        "copied_per_program" => (calls(n / 400), sharing(n / 400, 400)),
        "loop_entries_per_program" => (each(n / 40, |index| nest(&format!("n{index}"), 2, work(30))), String::new()),
        "loop_depth" => (nest("n", n, work(10)), String::new()),
        "call_guesses" => (through(n, "jalr"), table(n) + &leaves(n, 10)),
        "inlined_in_loop" => (calls(1), leaves(1, n)),
        "inlined_elsewhere" => ("jal outer".into(), framed("outer", &(work(170) + &calls(4))) + "\n" + &leaves(4, n)),
        "inlined_in_itself" => {
            let body = format!("{}addiu $a0, $a0, -1\nblez $a0, out\njal p0\nout:", work(n - 8));
            ("li $a0, 12\njal p0".into(), framed("p0", &body))
        }
        "base_case" => ("andi $a0, $s1, 1\njal p0".into(), recursive(n, 200)),
        "inlining_per_function" => (calls(n / 50), leaves(n / 50, 50)),
        "inlining_per_program" => {
            let caller = |index| {
                framed(
                    &format!("c{index}"),
                    &format!("li $s6, 2\nr{index}: {}addiu $s6, $s6, -1\nbgtz $s6, r{index}", calls(4)),
                )
            };
            (each(n / 200, |index| format!("jal c{index}")), each(n / 200, caller) + &leaves(4, 50))
        }
        "growth_per_program" => {
            let procedure =
                |index| framed(&format!("p{index}"), &(array_loop(&format!("l{index}")) + "\n" + &work(170)));
            (calls(n / 180), each(n / 180, procedure))
        }
        "simplify_rounds" => {
            let chain = each(8 * n, |index| format!("beqz $t5, j{index}\nlw $t5, 0($s2)\nj{index}: {}", work(3)));
            (format!("li $t5, 0\n{chain}"), String::new())
        }
        "widening_rounds" => {
            let passed =
                each(n, |index| format!("lw $t6, {}($gp)\nsw $t6, {}($gp)", 4 * (n - index - 1), 4 * (n - index)));
            let reset = each(n + 1, |index| format!("sw $zero, {}($gp)", 4 * index));
            (
                format!(
                    "li $gp, 0x10008000\n{reset}{}",
                    counted(&format!(
                        "{passed}andi $t6, $t5, 63\nsw $t6, 0($gp)\nlw $t6, {}($gp)\nadd $t7, $t6, $t6\naddu $t0, $t0, $t7",
                        4 * n
                    ))
                ),
                String::new(),
            )
        }
        "forwarded_values" => (words(n, "$s2").repeat(3), String::new()),
        "promoted_slots" => (words(n, "$sp"), String::new()),
        // Fifty temporaries in each of several inner loops, which each have a pointer that might hit them.
        "written_back_words" => {
            let temporaries = |index: usize| {
                each(50, |word| format!("addiu $t6, $t0, {word}\nsw $t6, {}($sp)", -4 * (50 * index + word + 1) as i32))
            };
            let inner =
                |index| array_loop(&format!("l{index}")).replace("addi $t4", &(temporaries(index) + "addi $t4"));
            (each((n / 100).isqrt(), inner), String::new())
        }
        "versioned_nodes" => (
            counted(&each(n / 3, |index| format!("lw $t6, {}($t4)\naddu $t0, $t0, $t6\nxor $t1, $t1, $t0", 4 * index))),
            String::new(),
        ),
        "version_tests" => {
            let pointers = ["$a0", "$a1", "$a2", "$a3", "$t8", "$t9", "$v1", "$s6"];
            let set =
                each(n, |index| format!("lw {0}, {1}($s2)\naddu {0}, {0}, $s2", pointers[index % 8], 2000 + 4 * index));
            (
                set + &counted(&each(n, |index| {
                    format!("lw $t6, 0({0})\naddu $t0, $t0, $t6\naddiu {0}, {0}, 4", pointers[index % 8])
                })),
                String::new(),
            )
        }
        // The branch goes its rarer way one time in four, at random.
        "if_converted_nodes" => (
            format!(
                "mul $s6, $s6, 1103515245\naddiu $s6, $s6, 12345\nsrl $t4, $s6, 30\nbnez $t4, over\n{}over:",
                work(n - 3)
            ),
            String::new(),
        ),
        "unrolled_nodes" => {
            (format!("li $t5, 10\nshort: {}addiu $t5, $t5, -1\nbnez $t5, short", work(n / 10 - 3)), String::new())
        }
        "partly_unrolled_nodes" => (counted(&work(n / 2 - 4)), String::new()),
        other => panic!("no program meets the limit `{other}`"),
    };
    format!(
        "li $v0, 5\nsyscall\nmove $s1, $v0\nli $a0, 4096\nli $v0, 9\nsyscall\nmove $s2, $v0\nlw $s5, 4000($s2)\naddiu $s5, $s5, 16\n\
         move $t1, $s1\naddiu $sp, $sp, -400\nturn: {turn}\naddiu $s1, $s1, -1\nbgtz $s1, turn\nsw $t0, 0($s2)\nli $v0, 10\nsyscall\n{rest}\n"
    )
}
