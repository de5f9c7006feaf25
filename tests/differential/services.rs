//! The table of syscall effects, on which translated code relies, against what each service really does.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use mariner_runtime::host::Sandbox;
use mariner_runtime::image::{Address, MipsProgram, MipsSettings};
use mariner_runtime::mips::{Machine, Register, RegisterSet, syscall_effects};
use mariner_runtime::{Ending, Host, Interruption};

const TEXT: u32 = 0x1001_0000;
const BUFFER: u32 = TEXT + 16;
const DATA: Range<u32> = TEXT..TEXT + 64;
/// `$a0` to `$a2`, so that each service succeeds with some, and fails with others. Descriptor 3 is open for reading.
const ARGUMENTS: [[u32; 3]; 7] =
    [[TEXT, BUFFER, 4], [TEXT, 0, 0], [TEXT, 1, 0], [BUFFER, 6, 2], [3, BUFFER, 4], [1, TEXT, 1], [0, BUFFER, 3]];

/// What a service has done.
#[derive(Debug, PartialEq)]
struct Deeds {
    outcome: String,
    exited: bool,
    output: Vec<u8>,
    registers: BTreeMap<Register, u32>,
    bytes: BTreeMap<u32, u32>,
}

/// Every register in `disturbed` starts with another value, and so does memory if `disturb_memory`.
fn perform(
    settings: MipsSettings,
    number: u32,
    arguments: [u32; 3],
    disturbed: RegisterSet,
    disturb_memory: bool,
) -> Deeds {
    let folder = tempfile::tempdir().unwrap();
    ["f", "g"].iter().for_each(|name| fs::write(folder.path().join(name), "stored").unwrap());
    let host = Host::in_memory("1\n2\n").with_seed(Some(1)).with_sandbox(Sandbox::new(folder.path()).unwrap());
    let mut machine = Machine::new(&MipsProgram { settings, ..MipsProgram::default() }, host, &[]);
    let ask = |machine: &mut Machine, number, arguments: [u32; 3]| {
        let names = [Register::V0, Register::A0, Register::A1, Register::A2];
        names.into_iter().zip([number].into_iter().chain(arguments)).for_each(|(name, value)| machine.set(name, value));
    };
    machine.store(Address(TEXT), 4, b'g'.into()).unwrap();
    ask(&mut machine, 13, [TEXT, 0, 0]);
    machine.syscall().unwrap();
    machine.store(Address(TEXT), 4, if disturb_memory { 0x0079_7978 } else { b'f'.into() }).unwrap();
    Register::all().for_each(|register| machine.set(register, 0x4000_0100 + register.index() as u32));
    ask(&mut machine, number, arguments);
    disturbed
        .iter()
        .for_each(|register| machine.processor.set(register, machine.processor.get(register) ^ 0x0110_0021));

    let registers = |machine: &Machine| Register::all().map(|it| (it, machine.get(it))).collect::<Vec<_>>();
    let bytes =
        |machine: &Machine| DATA.map(|at| (at, machine.memory.read(Address(at), 1).unwrap())).collect::<Vec<_>>();
    let before = (registers(&machine), bytes(&machine));
    let outcome = machine.syscall();
    Deeds {
        exited: matches!(outcome, Err(Interruption::End(Ending::Exit(_)))),
        outcome: format!("{outcome:?}"),
        output: machine.host.flush().map(|()| machine.host.captured().to_vec()).unwrap(),
        registers: registers(&machine).into_iter().filter(|now| !before.0.contains(now)).collect(),
        bytes: bytes(&machine).into_iter().filter(|now| !before.1.contains(now)).collect(),
    }
}

#[test]
fn each_service_reads_and_writes_what_its_row_says() {
    for (spim, number) in [false, true].into_iter().flat_map(|spim| (0..70).map(move |number| (spim, number))) {
        let (settings, name) = (MipsSettings { spim, ..MipsSettings::default() }, format!("{number}, spim: {spim}"));
        let row = syscall_effects(settings, number);
        // Translated code spills what a service may write too, so that one which fails leaves it right.
        let unread: RegisterSet = Register::all().collect::<RegisterSet>() - row.registers.reads - row.registers.writes;
        let (mut written, mut wrote_memory) = (RegisterSet::EMPTY, false);
        for arguments in ARGUMENTS {
            let deeds = perform(settings, number, arguments, RegisterSet::EMPTY, false);
            assert_eq!(deeds.exited, row.exits, "{name}");
            let mut disturbed = perform(settings, number, arguments, unread, !row.reads_memory && !row.writes_memory);
            // The clock moves on.
            if number == 30 {
                disturbed.registers.clone_from(&deeds.registers);
            }
            assert_eq!(deeds, disturbed, "{name} depends on more than its row says");
            written |= deeds.registers.into_keys().collect();
            wrote_memory |= !deeds.bytes.is_empty();
        }
        assert_eq!((written, wrote_memory), (row.registers.writes, row.writes_memory), "{name}");
    }
}
