//! Seeded programs for both machines, and the shrinking of one that fails.

use std::collections::BTreeSet;
use std::panic;

use mariner_assembler::assemble::{self, Assembled};
use mariner_compiler::Options;
use mariner_compiler::tuning::{Fired, Limits, Tuning};
use mariner_runtime::Ending;
use mariner_runtime::image::ByteOrder;
use mariner_runtime::mips::release2;
use mariner_runtime::mips::table::TABLE;

use crate::compare::{self, Findings, Trial};
use crate::random::Dice;
use crate::{marie, mips};

const QUICK_SHARE: u64 = 1000;
pub const PASSES: [&str; 13] = [
    "checks",
    "divisors",
    "forward",
    "hoist",
    "if_convert",
    "inline",
    "nan",
    "promote",
    "spans",
    "strength",
    "temporaries",
    "unroll",
    "version",
];
pub const INPUT: &str = "3\n-7\n2147\n0\n12\n5\n1\n-1\n";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[derive(Debug, Default)]
struct Totals {
    exited: u64,
    faulted: u64,
    reached_limit: u64,
    /// Ran more steps as translated code than not.
    mostly_native: u64,
    /// In how many programs each pass changed something.
    fired: Fired,
}

impl Totals {
    fn add(&mut self, findings: Findings) {
        *match findings.ending {
            Ending::Exit(_) => &mut self.exited,
            Ending::Fault(_) => &mut self.faulted,
            _ => &mut self.reached_limit,
        } += 1;
        self.mostly_native += u64::from(2 * findings.interpreted_steps < findings.steps);
        findings.fired.into_keys().for_each(|pass| *self.fired.entry(pass).or_default() += 1);
    }
}

struct Case<'a> {
    name: &'a str,
    options: Options,
    max_steps: u64,
    all_memory: bool,
    tuning: Tuning,
    interpreted_first: u64,
    in_increments: bool,
    marks_stores: bool,
}

impl Case<'_> {
    fn assemble(&self, source: &str) -> Result<Assembled, String> {
        let mut assembled =
            assemble::text(self.name, source, &assemble::Options::default()).map_err(|it| it.to_string())?;
        if source.contains(mips::executable::MARK) {
            let is_big = source.contains(mips::executable::BIG_ENDIAN);
            mips::executable::convert(&mut assembled.image, if is_big { ByteOrder::Big } else { ByteOrder::Little });
        } else if source.contains(mips::executable::GNU) {
            mips::executable::add_release2(&mut assembled.image, release2::InstructionSet::Gnu);
        }
        if self.marks_stores {
            assembled.image.mark_stores();
        }
        Ok(assembled)
    }

    fn trial<'a>(&'a self, assembled: &'a Assembled) -> Trial<'a> {
        let Self { all_memory, interpreted_first, in_increments, .. } = *self;
        let plain = Trial::new(&assembled.image, INPUT, self.max_steps);
        Trial { seed: 1, all_memory, tuning: self.tuning.clone(), interpreted_first, in_increments, ..plain }
    }

    fn compare(&self, assembled: &Assembled) -> Result<Findings, String> {
        panic::catch_unwind(|| self.trial(assembled).compare(&self.options)).unwrap_or_else(|_| Err("a panic".into()))
    }

    /// Drops runs of lines, shorter and shorter, for as long as the engines still differ.
    fn shrink(&self, source: &str) -> (String, String) {
        let difference = |lines: &[&str]| self.compare(&self.assemble(&lines.join("\n")).ok()?).err();
        let mut lines: Vec<&str> = source.lines().collect();
        for run in [16, 8, 4, 3, 2, 1, 2, 1, 1] {
            for start in (0..lines.len()).rev() {
                let shorter = [&lines[..start.min(lines.len())], &lines[(start + run).min(lines.len())..]].concat();
                if shorter.len() < lines.len() && difference(&shorter).is_some() {
                    lines = shorter;
                }
            }
        }
        (lines.join("\n"), difference(&lines).unwrap_or_default())
    }
}

/// Half the time, some limits are so small that a short program is past them. That cuts `simplify` short too.
fn limits(dice: &mut Dice) -> Limits {
    let (mut limits, odds) = (Limits::default(), dice.pick(&[0, 0, 2, 6]));
    let Limits {
        block,
        function,
        whole_loop,
        copied,
        loop_entries,
        loop_depth,
        call_guesses,
        inlining,
        growth,
        simplify_rounds,
    } = &mut limits;
    for limit in
        [block, function, whole_loop, copied, loop_entries, loop_depth, call_guesses, inlining, growth, simplify_rounds]
    {
        if odds > 0 && dice.one_in(odds) {
            *limit = (*limit).min(dice.pick(&[0, 1, 2, 5, 12, 40]));
        }
    }
    limits
}

/// The schedule is so quick that a short program is translated in several increments.
fn tuning(dice: &mut Dice) -> Tuning {
    Tuning {
        limits: limits(dice),
        spoils_guesses: dice.one_in(6),
        most_searched: dice.pick(&[0, 2, 32]),
        warm_up: dice.pick(&[1, 20, 100]),
        period: dice.pick(&[1, 16, 200]),
        steps_per_word: Some(dice.pick(&[0, 0, 2])),
        ..Tuning::default()
    }
}

/// Compares the engines on many programs, and shows each trial to `observe`. All passes but the `idle` must fire.
fn run(name: &str, generate: fn(&mut Dice) -> String, idle: &[&str], mut observe: impl FnMut(Trial)) {
    let (first, count) = (setting("MARINER_FIRST_SEED", 0), setting("MARINER_PROGRAMS", QUICK_SHARE));
    let (mut totals, all_options) = (Totals::default(), compare::all_options());
    for seed in first..first + count {
        let mut dice = Dice::new(seed);
        let source = generate(&mut dice);
        let in_increments = source.contains(mips::executable::MARK) && dice.one_in(2);
        let case = Case {
            name,
            options: dice.pick(&all_options),
            max_steps: dice.between(2000, 30_000) as u64,
            all_memory: seed % 128 == 0,
            tuning: tuning(&mut dice),
            interpreted_first: if dice.one_in(4) {
                dice.pick(&[3, 20, 100, 1500]) + dice.between(0, 9) as u64
            } else {
                0
            },
            in_increments,
            marks_stores: seed % 4 == 0,
        };
        let assembled =
            case.assemble(&source).unwrap_or_else(|errors| panic!("seed {seed} does not assemble:\n{errors}"));
        totals.add(case.compare(&assembled).unwrap_or_else(|_| {
            let (small, difference) = case.shrink(&source);
            panic!(
                "seed {seed}: {difference}\nwith a limit of {} steps, {} interpreted first, in increments: {}, {:?} and {:?}\n\n{small}\n",
                case.max_steps, case.interpreted_first, case.in_increments, case.options, case.tuning
            )
        }));
        observe(case.trial(&assembled));
    }
    println!("{count} programs like {name}: {totals:#?}");
    if count >= QUICK_SHARE {
        assert!(totals.exited > count / 3, "too few programs run to their end");
        assert!(totals.faulted > 0 && totals.reached_limit > 0, "some way of ending is never tried");
        assert!(totals.mostly_native > count / 2, "too little runs as translated code");
        for pass in PASSES.iter().filter(|pass| !idle.contains(pass)) {
            assert!(totals.fired.contains_key(pass), "no program makes `{pass}` fire");
        }
    }
}

#[test]
fn mips_programs_do_the_same_on_both_engines() {
    let mut unseen: BTreeSet<_> =
        TABLE.iter().map(|row| row.mnemonic).chain(release2::TABLE.iter().map(|row| row.mnemonic)).collect();
    run("generated.asm", mips::generate_either, &["hoist"], |trial| {
        if !unseen.is_empty() {
            unseen = &unseen - &trial.operations_run();
        }
    });
    assert!(unseen.is_empty() || setting("MARINER_PROGRAMS", QUICK_SHARE) < QUICK_SHARE, "no program runs {unseen:?}");
}

#[test]
fn marie_programs_do_the_same_on_both_engines() {
    run(
        "generated.mas",
        marie::generate,
        &["checks", "divisors", "nan", "spans", "strength", "temporaries", "version"],
        |_| {},
    );
}
