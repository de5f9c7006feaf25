//! Programs in the shapes that are hard to keep in native code.

use std::time::Duration;

use mariner_assembler::assemble;
use mariner_compiler::engine::{Choice, Tiered};
use mariner_compiler::stats::Classes;
use mariner_compiler::tuning::{Limits, Tuning};
use mariner_compiler::{Counting, Options, Translation};
use mariner_runtime::driver::{Engine, Tally};
use mariner_runtime::image::ByteOrder;
use mariner_runtime::{Ending, Host, Machine};

use crate::compare::{self, Trial};
use crate::mips;

const EXIT: &str = "move $a0, $t0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Whether or not the guesses are spoilt.
fn assert_stays_native(name: &str, source: &str) {
    let image = assemble::text(name, source, &assemble::Options::default()).unwrap().image;
    for (options, spoils_guesses) in compare::all_options().into_iter().zip([false, true].into_iter().cycle()) {
        let tuning = Tuning { spoils_guesses, ..Tuning::default() };
        let findings = Trial { tuning, ..Trial::new(&image, "", 50_000_000) }.compare(&options).unwrap();
        assert_eq!(findings.ending, Ending::Exit(0), "{name}");
        assert!(
            findings.interpreted_steps < findings.steps / 100,
            "{name}: {} are interpreted",
            findings.interpreted_steps
        );
    }
}

#[test]
fn long_procedures_stay_native_whether_or_not_they_are_cut() {
    let body = |n| format!("addi $t0, $t0, {n}\nandi $t1, $t0, 1\nbeqz $t1, l{n}\nsw $t0, -4($sp)\nl{n}:");
    let wide = format!("li $s1, 3\nwide:\n{}addi $s1, $s1, -1\nbgtz $s1, wide\n", each(700, body));
    for long in [wide, each(1300, body)] {
        let source =
            format!("li $s0, 40\nagain: jal long\naddi $s0, $s0, -1\nbgtz $s0, again\n{EXIT}long: {long}jr $ra");
        assert_stays_native("long.asm", &source);
    }
}

#[test]
fn counts_stay_exact_past_what_a_field_of_the_fuel_holds() {
    let source = format!(
        "li $s0, 1100\nagain: li $a0, 1000\njal down\naddi $s0, $s0, -1\nbgtz $s0, again\n{EXIT}\
         down: beqz $a0, up\naddi $sp, $sp, -4\nsw $ra, ($sp)\naddi $a0, $a0, -1\njal down\n\
         lw $ra, ($sp)\naddi $sp, $sp, 4\nmul $t0, $s0, $s0\nup: jr $ra"
    );
    let image = assemble::text("deep.asm", &source, &assemble::Options::default()).unwrap().image;
    let options = Options { classes: Some(Classes::default().by_op()), ..Options::default() };
    let findings = Trial::new(&image, "", 50_000_000).compare(&options).unwrap();
    assert_eq!(findings.ending, Ending::Exit(0));
    assert!(
        findings.steps > 4 << 21 && findings.interpreted_steps < findings.steps / 100,
        "{}",
        findings.interpreted_steps
    );
}

#[test]
fn a_device_is_reached_by_every_form_of_address() {
    for place in ["0xffff000c", "12($s1)", "-16($s2)", "($sp)", "0x7fff000c($s3)", "pointer($s4)"] {
        let source = format!(
            ".data\npointer: .word 0xffff0000\n.text\nlw $s1, pointer\naddiu $s2, $s1, 28\naddiu $sp, $s1, 12\n\
             sll $s3, $s1, 15\nla $s4, pointer\nsubu $s4, $sp, $s4\nli $s0, 'a'\n\
             again: lw $t1, 8($s1)\nbeqz $t1, again\naddu $t0, $t0, $s0\nsw $s0, {place}\naddiu $s0, $s0, 1\n\
             ble $s0, 'z', again\n{EXIT}"
        );
        let image = assemble::text("console.asm", &source, &assemble::Options::default()).unwrap().image;
        let options = Options { devices: true, counting: Counting::Count, ..Options::default() };
        let findings = Trial::new(&image, "", 10_000).compare(&options).unwrap();
        assert_eq!(findings.ending, Ending::Exit(0), "{place}");
        assert!(findings.interpreted_steps < findings.steps, "{place}");
    }
}

#[test]
fn many_jumps_to_many_targets_stay_native() {
    let handler = |n| format!("h{n}: addiu $t0, $t0, {n}\naddiu $s0, $s0, 4\nlw $t1, table($s0)\njr $t1");
    let table = each(301, |n| format!(".word h{n}"));
    let handlers = each(300, handler);
    let again = "h300: li $s0, 0\naddiu $s1, $s1, -1\nbgtz $s1, h0";
    assert_stays_native("threaded.asm", &format!(".data\ntable:\n{table}.text\nli $s1, 50\n{handlers}{again}\n{EXIT}"));

    let cells = each(300, |n| format!("c{n}, Load t{n}\nStore p\nJumpI p"));
    let targets = each(300, |n| format!("t{n}, ADR c{}", n + 1));
    let again = "c300, Load n\nSubt one\nStore n\nSkipcond 400\nJump c0\nHalt\nn, DEC 50\none, DEC 1\np, DEC 0";
    assert_stays_native("threaded.mas", &format!("{cells}{again}\n{targets}"));
}

#[test]
fn threaded_code_is_entered_at_its_handlers_and_not_at_a_tail_that_rare_ones_share() {
    let dispatch = "lw $t1, table($s0)\njr $t1";
    let rare = each(9, |n| format!("r{n}: addiu $t0, $t0, -1\nbgtz $t0, r{n}\nj tail"));
    let source = format!(
        ".data\ntable: .word first, second\n{}.text\nli $s1, 5000\ntail: {dispatch}\nfirst: li $s0, 4\n{dispatch}\n\
         second: li $s0, 0\naddiu $s1, $s1, -1\nbeqz $s1, out\n{dispatch}\n{rare}out: {EXIT}",
        each(9, |n| format!(".word r{n}"))
    );
    let image = assemble::text("tail.asm", &source, &assemble::Options::default()).unwrap().image;
    let trial = Trial { interpreted_first: 20, ..Trial::new(&image, "", 1_000_000) };
    let findings = trial.compare(&compare::all_options()[0]).unwrap();
    assert_eq!(findings.ending, Ending::Exit(0));
    assert!(findings.interpreted_steps < 100, "{} are interpreted", findings.interpreted_steps);
}

#[test]
fn addresses_are_found_however_they_are_built() {
    let row = each(8, |n| format!("addiu $t0, $t0, {n}\nj back"));
    let ways = [
        // The halves of the address lie far apart, with a call between.
        "lui $s2, 0x40\njal other\nnop\nnop\nagain: addiu $t9, $s2, 4\njalr $t9\nback:".to_owned(),
        "la $t1, work\nsw $t1, -8($sp)\nagain: lw $t9, -8($sp)\njalr $t9\nback:".to_owned(),
        "la $t1, back\nsw $t1, cell\nagain: lw $t9, cell\njr $t9\nnop\nback:".to_owned(),
        "again: la $ra, back\nj work\nback:".to_owned(),
        format!("again: andi $t1, $s1, 7\nsll $t1, $t1, 3\nla $t9, row\naddu $t9, $t9, $t1\njr $t9\nrow: {row}back:"),
        format!(
            "again: andi $t1, $s1, 15\nsll $t1, $t1, 2\nla $t9, back\nsubu $t9, $t9, $t1\njr $t9\n{}back:",
            each(16, |n| format!("xori $t0, $t0, {n}"))
        ),
    ];
    for way in ways {
        let source = format!(
            ".data\ncell: .word 0\n.text\nj start\nwork: addiu $t0, $t0, 3\njr $ra\nother: jr $ra\n\
             start: li $s1, 2000\n{way} addiu $s1, $s1, -1\nbgtz $s1, again\n{EXIT}"
        );
        assert_stays_native(
            &way.replace('\n', " ").chars().take(40).chain(".asm".chars()).collect::<String>(),
            &source,
        );
    }
}

#[test]
fn a_call_that_no_analysis_foresees_stays_native() {
    let source = format!(
        "li $s1, 1000\nlui $s2, 0x80\nori $s2, $s2, 0x38\nsrl $s2, $s2, 1\nnop\nj again\nnop\n\
         work: {}jr $ra\nagain: jalr $s2\naddiu $s1, $s1, -1\nbgtz $s1, again\n{EXIT}",
        each(20, |n| format!("addiu $t0, $t0, {n}"))
    );
    assert_stays_native("hidden.asm", &source);
}

#[test]
fn an_executable_is_translated_phase_by_phase_and_a_fault_has_its_calls_from_every_increment() {
    let framed =
        |body: &str| format!("addiu $sp, $sp, -8\nsw $ra, 0($sp)\n{body}lw $ra, 0($sp)\njr $ra\naddiu $sp, $sp, 8\n");
    let padding = each(210, |n| format!("xori $t0, $t0, {n}"));
    // Each phase reaches a new arm of `choose`, and through it a new procedure.
    let choose = framed(&each(5, |n| format!("bne $s0, {n}, not{n}\nnop\n{padding}jal phase{n}\nnop\nnot{n}:")));
    let phases = each(5, |n| format!("phase{n}: {}", framed(&format!("{padding}lw $t1, 0($s2)\n"))));
    let source = format!(
        "move $s2, $sp\nphase: li $s1, 10000\nturn: jal choose\naddiu $s1, $s1, -1\nbgtz $s1, turn\nnop\n\
         addiu $s0, $s0, 1\nblt $s0, 5, phase\nnop\nli $s0, 4\nb phase\nli $s2, 0\nchoose: {choose}{phases}"
    );
    let mut image = assemble::text("phases.asm", &source, &assemble::Options::default()).unwrap().image;
    image.symbols = Default::default();
    mips::executable::convert(&mut image, ByteOrder::Little);
    let [mut expected, mut machine] = [(); 2].map(|()| Machine::new(&image, Host::in_memory(""), &[]));
    let ending = expected.run(u64::MAX, |_| false);
    assert!(matches!(ending, Some(Ending::Fault(_))) && expected.calls().len() == 2, "{ending:?}");
    let engine = Tiered::new(&image, Choice::Automatic, &Options { call_chains: true, ..Options::default() });
    let mut tally = Tally::default();
    assert_eq!(
        engine.translating_within(Duration::from_secs(600)).run(&mut machine, u64::MAX.into(), &mut tally),
        ending
    );
    assert_eq!(machine.calls(), expected.calls());
    assert!(tally.interpreted_steps < expected.steps() / 10, "{} are interpreted", tally.interpreted_steps);
}

#[test]
fn a_machine_of_another_image_is_interpreted() {
    let images = [
        ("a.asm", "li $t0, 1\nsw $t0, 0x10030000\n"),
        ("b.asm", "li $t0, 2\n"),
        ("c.mas", "Load x\nOutput\nHalt\nx, DEC 3"),
    ]
    .map(|(name, source)| {
        let source = if name.ends_with("asm") { format!("{source}{EXIT}") } else { source.into() };
        assemble::text(name, &source, &assemble::Options::default()).unwrap().image
    });
    for translated in &images {
        let translation = Translation::new(translated, &Options::default()).unwrap();
        for (image, printed) in images.iter().zip(["1", "2", "3\n"]) {
            let mut machine = Machine::new(image, Host::in_memory(""), &[]);
            assert_eq!(translation.run(&mut machine, u64::MAX, &mut Tally::default()), Some(Ending::Exit(0)));
            machine.host_mut().flush().unwrap();
            assert_eq!(machine.host().captured(), printed.as_bytes());
        }
    }
}

#[test]
fn position_independent_code_stays_native_when_a_call_is_shared_or_never_returns() {
    // The data is the offset table. `first` lies at 0x400040, straight after a call that does not come back.
    let source = ".data\n.word first, second, stop\n.text\nli $gp, 0x10017ff0\nli $s0, 2000\n\
         turn: andi $t0, $s0, 1\nlw $t9, -0x7ff0($gp)\nbeqz $t0, call\nnop\nlw $t9, -0x7fec($gp)\n\
         call: jalr $t9\nnop\naddiu $s0, $s0, -1\nbgtz $s0, turn\nnop\nlw $t9, -0x7fe8($gp)\njalr $t9\nnop\n\
         first: lui $gp, 0x0fc1\naddiu $gp, $gp, 0x7fb0\naddu $gp, $gp, $t9\nlw $t0, -0x7ff0($gp)\njr $ra\nnop\n\
         second: jr $ra\nnop\nstop: li $a0, 7\nli $v0, 4246\nsyscall\n";
    let mut image = assemble::text("shared.asm", source, &assemble::Options::default()).unwrap().image;
    image.symbols = Default::default();
    mips::executable::convert(&mut image, ByteOrder::Little);
    let (mut machine, mut tally) = (Machine::new(&image, Host::in_memory(""), &[]), Tally::default());
    let translation = Translation::new(&image, &Options::default()).unwrap();
    assert_eq!(translation.run(&mut machine, u64::MAX, &mut tally), Some(Ending::Exit(7)));
    assert!(tally.interpreted_steps < 20, "{} are interpreted", tally.interpreted_steps);
}

#[test]
fn a_signal_s_handler_sees_a_register_that_the_program_never_reads_again() {
    let install = |signal| format!("li $a0, {signal}\nla $a1, action\nli $a2, 0\nli $a3, 16\nli $v0, 4194\nsyscall\n");
    for sends in ["teq $0, $0", "b next\naddi $t0, $t0, 1\nnext:", "li $v0, 4037\nsyscall"] {
        // The handler exits with the `$t3` of its context.
        let source = format!(
            ".data\naction: .word 8, handler, 0, 0, 0, 0\n.text\n{}{}li $v0, 4020\nsyscall\nmove $a0, $v0\nli $a1, 5\n\
             li $t3, 77\nli $t0, 0x7fffffff\nli $t1, 0\nli $t2, 0\n{sends}\nli $t3, 0\nli $a0, 0\nli $v0, 4246\nsyscall\n\
             handler: lw $a0, 128($a2)\nli $v0, 4246\nsyscall\n",
            install(5),
            install(8)
        );
        let mut image = assemble::text("handler.asm", &source, &assemble::Options::default()).unwrap().image;
        mips::executable::convert(&mut image, ByteOrder::Little);
        // Each instruction is a function of its own, which passes on only what is live.
        let tuning = Tuning { limits: Limits { block: 1, function: 1, ..Limits::default() }, ..Tuning::default() };
        let trial = Trial { tuning, ..Trial::new(&image, "", 1000) };
        assert_eq!(trial.compare(&Options::default()).map(|it| it.ending), Ok(Ending::Exit(77)), "{sends}");
    }
}
