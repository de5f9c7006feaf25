//! How long `build` takes, for a small program and as programs grow.

use std::fs;

use crate::measure::{Bench, MARINER, heading, in_project, job};

const SIZES: [usize; 3] = [10_000, 30_000, 100_000];
/// How many instructions `piece` makes.
const PIECE: usize = 25;

pub fn run(bench: &Bench) {
    let output = bench.path("built");
    let (game, twin) = (in_project("programs/multiplication/Main.asm"), in_project("benches/kernels/quicksort.c"));
    let ours = |source| job(MARINER, "build -o").file(&output).file(source);
    let small = bench.write("small.asm", &many_procedures(200));
    let costs = bench.best(15, &[job("gcc", "-O2 -w -o").file(&output).file(&twin), ours(&small), ours(&game)]);
    heading(&["build", "time", "against gcc -O2 on quicksort.c"]);
    let lines = fs::read_to_string(&small).unwrap().lines().count();
    for (name, cost) in
        [format!("{lines} lines, dense with loops"), "the multiplication game".into()].iter().zip(&costs[1..])
    {
        println!("| {name} | {:.0} ms | {:.2} |", cost.wall * 1e3, cost.wall / costs[0].wall);
    }
    println!();
    heading(&["shape", "instructions", "time", "per instruction", "cores used", "memory"]);
    for (shape, generate) in
        [("many procedures", many_procedures as fn(usize) -> String), ("one procedure", one_procedure)]
    {
        for size in SIZES {
            let source = bench.write("large.asm", &generate(size));
            let cost = &bench.best(2, &[job(MARINER, "build -o").file(&output).file(&source)])[0];
            let (each, cores) = (cost.wall * 1e6 / size as f64, cost.cpu / cost.wall);
            println!(
                "| {shape} | {size} | {:.2} s | {each:.0} µs | {cores:.1} | {:.0} MB |",
                cost.wall, cost.megabytes
            );
        }
    }
}

/// A loop with a branch in it and some straight code, as a simple compiler would write them.
fn piece(n: usize) -> String {
    let step = n % 97 + 1;
    format!(
        "sw $zero, 4($sp)\nloop{n}: lw $t0, 4($sp)\nslt $t1, $t0, $s1\nbeqz $t1, end{n}\nsll $t1, $t0, 2\naddu $t1, $t1, $s2\n\
         lw $t2, 0($t1)\nandi $t3, $t2, 1\nbeqz $t3, even{n}\naddi $t2, $t2, {step}\nsw $t2, 0($t1)\neven{n}: addi $t0, $t0, 1\n\
         sw $t0, 4($sp)\nj loop{n}\nend{n}: lw $t0, 8($sp)\nadd $t0, $t0, $s1\nmul $t0, $t0, $s1\nandi $t0, $t0, 1023\n\
         sw $t0, 8($sp)\nlw $t1, 0($s2)\nxor $t1, $t1, $t0\nsub $t1, $t1, $s1\nandi $t1, $t1, 255\nsw $t1, 0($s2)\naddu $s0, $s0, $t1\n"
    )
}

fn program(main: &str, rest: &str) -> String {
    format!(
        ".data\narray: .space 400\n.text\nli $v0, 5\nsyscall\nmove $s1, $v0\nla $s2, array\n{main}move $a0, $s0\nli $v0, 17\nsyscall\n{rest}"
    )
}

fn one_procedure(instructions: usize) -> String {
    program(&(0..instructions / PIECE).map(piece).collect::<String>(), "")
}

fn many_procedures(instructions: usize) -> String {
    let count = instructions / (PIECE + 6);
    let procedure = |n| {
        format!("p{n}: addi $sp, $sp, -12\nsw $ra, 0($sp)\n{}lw $ra, 0($sp)\naddi $sp, $sp, 12\njr $ra\n", piece(n))
    };
    program(
        &(0..count).map(|n| format!("jal p{n}\n")).collect::<String>(),
        &(0..count).map(procedure).collect::<String>(),
    )
}
