//! Fuzzes the reader of compiled executables, and the start of what it accepts.

#![no_main]

use std::time::{Duration, Instant};

use mariner_assembler::assemble::{Options, analyse};
use mariner_assembler::source::InMemory;
use mariner_runtime::host::{Limits, Sandbox};
use mariner_runtime::{Host, Machine};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut store = InMemory::default();
    store.insert("a.out", [b"\x7fELF", bytes.get(4..).unwrap_or_default()].concat());
    let result = analyse(&store, &["a.out".into()], &Options::default()).result;
    if let Ok(assembled) = &result {
        let folder = tempfile::tempdir().unwrap();
        // As in the grader, for a program may wait for ever or fill the disk.
        let limits = Limits { output_bytes: 1 << 20, file_bytes: 1 << 20 };
        let mut host = Host::in_memory("").with_limits(limits).with_sandbox(Sandbox::new(&folder).unwrap());
        host.deadline = Some(Instant::now() + Duration::from_millis(100));
        Machine::new(&assembled.image, host, &[]).run(1000, |_| false);
    }
    mariner_fuzz::print(result);
});
