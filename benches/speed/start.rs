//! What a short program costs, from start to end.

use std::fs;

use crate::measure::{Bench, MARINER, heading, is_installed, job};

const ROUNDS: usize = 200;
const HELLO: &str =
    ".data\ntext: .asciiz \"Hello\\n\"\n.text\nmain: la $a0, text\nli $v0, 4\nsyscall\nli $v0, 10\nsyscall\n";
const HELLO_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"Hello\"); }\n";

pub fn run(bench: &Bench) {
    let source = bench.write("hello.asm", HELLO);
    let built = bench.make(job(MARINER, "build"), &source, "hello");
    let twin = bench.make(job("gcc", "-O2"), &bench.write("hello.c", HELLO_IN_C), "twin");
    let mut jobs = vec![job(&built, ""), job(twin, ""), job(MARINER, "run").file(&source)];
    jobs.extend(is_installed("spim").then(|| job("spim", "-file").file(&source)));
    let costs = bench.best(ROUNDS, &jobs);
    assert!(costs.iter().all(|cost| cost.output.ends_with(b"Hello\n")));
    heading(&["hello, world", "time", "against", "ratio"]);
    for (pair, (ours, theirs)) in costs.chunks_exact(2).zip([("built", "C"), ("`mariner run`", "`spim -file`")]) {
        let [time, other] = [pair[0].wall, pair[1].wall].map(|seconds| seconds * 1e3);
        println!("| {ours} | {time:.2} ms | {theirs}, {other:.2} ms | {:.2} |", time / other);
    }
    let kilobytes = fs::metadata(built).unwrap().len() / 1000;
    println!("\nThe executable is {kilobytes} KB, and peaks at {:.1} MB of memory.", costs[0].megabytes);
}
