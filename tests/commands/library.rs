//! The library as an editor uses it: files in memory, input that comes late, and the debugger as data.

use mariner_assembler::assemble::{self, Analysis, Options};
use mariner_assembler::source::InMemory;
use mariner_inspect::debug::{Command, Direction, Motion, Point, Reason, Reply, Session, Storage};
use mariner_runtime::driver::{Driver, Interpreter, Stop};
use mariner_runtime::image::{Image, Span};
use mariner_runtime::{Ending, Host, Machine};

fn image(name: &str, source: &str) -> Image {
    assemble::text(name, source, &Options::default()).unwrap().image
}

/// Feeding `input` a byte at each pause must give just the run that having all of it gives.
fn assert_pauses_change_nothing(name: &str, source: &str, input: &str) {
    let image = image(name, source);
    let state = |machine: &Machine| {
        let registers = if let Machine::Mips(it) = machine { Some((it.registers, it.control)) } else { None };
        (String::from_utf8_lossy(machine.host().captured()).into_owned(), machine.steps(), registers)
    };
    let mut whole = Machine::new(&image, Host::in_memory(input), &[]);
    assert_eq!(Driver::new(Interpreter).run(&mut whole), Ending::Exit(0), "{source}");

    let mut machine = Machine::new(&image, Host::in_memory("").with_open_input(), &[]);
    let mut driver = Driver::new(Interpreter);
    for byte in input.bytes() {
        // Resuming with nothing new must do nothing.
        for _ in 0..2 {
            assert_eq!(driver.run_for(&mut machine, 1000, None), Stop::NeedsInput, "{source}");
        }
        machine.host_mut().feed(&[byte]);
    }
    assert_eq!(driver.run_for(&mut machine, 1000, None), Stop::Ended(Ending::Exit(0)), "{source}");
    assert_eq!(state(&machine), state(&whole), "{source}");
}

#[test]
fn every_read_waits_for_its_input() {
    // Syscall 14 takes whatever has arrived, as from a pipe, so it asks for one byte.
    let (string, descriptor) = ("la $a0, buffer\nli $a1, 9", "li $a0, 0\nla $a1, buffer\nli $a2, 1");
    let dialog = "la $a0, prompt\nla $a1, buffer\nli $a2, 9";
    let reads = [(5, "", "12\n"), (6, "", "1.5\n"), (7, "", "2.5\n"), (8, string, "abc\n"), (14, descriptor, "a")];
    let dialogs = [(50, "what\ny\n"), (51, "12\n"), (52, "1.5\n"), (53, "2.5\n"), (54, "abc\n")];
    for (flags, character) in [("", "x\n"), ("--spim", "x"), ("--delayed-branching", "x\n")] {
        let others = dialogs.map(|(service, input)| (service, dialog, input)).into_iter().chain([(12, "", character)]);
        for (service, arguments, input) in others.chain(reads) {
            // The handler must not see a pause. With delayed branching, the first read is in a delay slot.
            let read = format!("{arguments}\nli $v0, {service}");
            let slot = if flags == "--delayed-branching" { "j again" } else { "" };
            let source = format!(
                "# mariner: {flags}\n.data\nprompt: .asciiz \"?\"\nbuffer: .space 12\n.ktext 0x80000180\nbreak\n.text\n\
                 main: {read}\n{slot}\nsyscall\nagain: {read}\nsyscall\nmove $s0, $v0\nlw $s1, buffer\n"
            );
            assert_pauses_change_nothing("a.asm", &source.replace("buffer: ", ".align 2\nbuffer: "), &input.repeat(2));
        }
    }
    let echo = "Input\nOutput\nInput\nOutput\nHalt\n";
    assert_pauses_change_nothing("a.mas", echo, " 12\r\n-345 ");
    assert_pauses_change_nothing("a.mas", &format!("/ mariner: --input char\n{echo}"), "é€");
}

#[test]
fn ending_the_input_ends_the_wait() {
    let image = image("a.mas", "Input\nOutput\nHalt\n");
    let mut machine = Machine::new(&image, Host::in_memory("7").with_open_input(), &[]);
    let mut driver = Driver::new(Interpreter);
    assert_eq!(driver.run_for(&mut machine, 10, None), Stop::NeedsInput);
    machine.host_mut().end_input();
    assert_eq!(driver.run_for(&mut machine, 10, None), Stop::Ended(Ending::Exit(0)));
    assert_eq!(machine.host().captured(), b"7\n");
}

fn analyse(files: &[(&str, &str)], options: &Options) -> Analysis {
    let mut store = InMemory::default();
    files.iter().for_each(|(name, text)| store.insert(name, *text));
    assemble::analyse(&store, &[files[0].0.into()], options)
}

/// Each label as `NAME DEFINITION USE...`.
fn references(analysis: &Analysis) -> Vec<String> {
    let place = |span: &Span| format!(" {}:{}:{}", analysis.files[span.file.0 as usize], span.line, span.column);
    let symbols = analysis.symbols.iter();
    symbols
        .map(|it| it.name.clone() + &place(&it.definition) + &it.uses.iter().map(place).collect::<String>())
        .collect()
}

#[test]
fn includes_and_projects_come_from_memory() {
    let files = [
        ("p/a.asm", ".include \"..\\LIB\\data.asm\"\n.text\nlw $a0, n\njal f"),
        ("p/b.asm", ".globl f\nf: nop"),
        ("lib/data.asm", ".data\nn: .word n"),
    ];
    let analysis = analyse(&files, &Options { project: true, ..Options::default() });
    assert!(analysis.result.is_ok(), "{analysis:?}");
    let uses: Vec<_> = analysis.symbols.iter().map(|it| (&it.name[..], it.uses.len())).collect();
    assert_eq!(uses, [("n", 2), ("f", 2)]);
    let confined = Options { project: true, confine_to: Some(vec!["p".into()]), ..Options::default() };
    assert!(analyse(&files, &confined).result.is_err());
}

#[test]
fn labels_are_known_in_spite_of_errors() {
    let mips =
        analyse(&[("a.asm", ".include \"gone.asm\"\ntop: beq $t0, top\nj end ?\nend: j top")], &Options::default());
    assert_eq!(mips.result.as_ref().unwrap_err().all().len(), 1);
    assert_eq!(references(&mips), ["top a.asm:2:1 a.asm:2:15 a.asm:4:8", "end a.asm:4:1 a.asm:3:3"]);
    let marie = analyse(&[("a.mas", "Load x\nAdd gone\nStore x\nx, DEC 1")], &Options::default());
    assert!(marie.result.is_err());
    assert_eq!(references(&marie), ["x a.mas:4:1 a.mas:1:6 a.mas:3:7"]);
}

#[test]
fn the_debugger_pauses_resumes_and_goes_back_as_data() {
    let image = image("a.asm", "jal read\nmove $s0, $v0\nloop: j loop\nread: li $v0, 5\nsyscall\njr $ra");
    let machine = Machine::new(&image, Host::in_memory("").with_open_input(), &[]);
    let mut session = Session::new(&image, machine, None);
    let stop = |session: &mut Session, command| match session.obey(command) {
        Ok(Reply::Stopped(stopped)) => (stopped.reasons, session.position().span.unwrap().line),
        other => panic!("{other:?}"),
    };
    let go = |motion| Command::Move { motion, times: 1 };

    assert_eq!(stop(&mut session, go(Motion::Over)), (vec![Reason::NeedsInput], 5));
    session.machine_mut().host_mut().feed(b"42\n");
    assert_eq!(stop(&mut session, Command::Resume), (vec![], 2));
    session.pause_after(Some(100));
    assert_eq!(stop(&mut session, go(Motion::Continue)), (vec![Reason::Paused], 3));

    let s0: Storage = session.storage("$s0").unwrap();
    assert_eq!(session.value(s0).unwrap().bits, 42);
    assert_eq!(session.obey(Command::Add(Point::Watch(s0))), Ok(Reply::Added(1)));
    session.pause_after(None);
    let undone = Reason::Watch { number: 1, storage: s0, old: 0, new: 42, direction: Direction::Backward };
    assert_eq!(stop(&mut session, go(Motion::Reverse)), (vec![undone], 2));
    assert_eq!(stop(&mut session, go(Motion::Reverse)), (vec![Reason::Start], 1));
    // Old ground reads no input.
    assert_eq!(stop(&mut session, go(Motion::Over)), (vec![], 2));
}

#[test]
fn a_fast_forward_stops_where_continuing_would() {
    let image = image("a.asm", "loop: addi $t0, $t0, 1\nadd $t1, $t1, $t0\nblt $t0, 5000, loop\nlw $t0, 1");
    let stops = |command: Command| {
        let mut session = Session::new(&image, Machine::new(&image, Host::in_memory(""), &[]), None);
        for place in ["2 if $t0 == 700", "4"] {
            session.obey(Command::Add(session.breakpoint_at(place).unwrap())).unwrap();
        }
        [(); 3].map(|()| (session.obey(command.clone()), session.position(), session.registers()))
    };
    let fast = stops(Command::FastForward(1_000_000));
    assert_eq!(fast, stops(Command::Move { motion: Motion::Continue, times: 1 }));
    assert_eq!(fast.map(|(_, position, _)| position.steps), [2797, 20_000, 20_001]);
    assert_eq!(stops(Command::FastForward(100)).map(|(_, position, _)| position.steps), [100, 200, 300]);
}
