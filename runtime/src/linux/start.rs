//! Starts a process: maps the file, and lays the arguments, environment and auxiliary vector on the stack.

use std::ffi::OsString;
use std::io;
use std::ops::Range;

use super::frames::{TRAMPOLINE_WORDS, TRAMPOLINES};
use super::interpreter::DecodedText;
use super::kernel::{HANDOVER, Kernel, Record, STACK, TICKS_PER_SECOND, pages_of};
use super::pages::{EXECUTE, LOADED, PAGE_BYTES, Pages, READ, WRITE};
use super::{Process, Thread};
use crate::Host;
use crate::image::{Address, Executable};
use crate::mips::{Processor, Register};
use crate::platform::memory::page_bytes;

impl Process {
    /// A process about to run its first instruction. Memory that the host refuses is missing, and faults.
    pub fn new(executable: &Executable, mut host: Host, args: &[OsString]) -> Self {
        let mut memory = Pages::new(executable.byte_order);
        let _ = load(&mut memory, executable);
        let mut process = Self {
            processor: Processor::new(executable.entry),
            thread: Thread::default(),
            memory,
            kernel: Box::new(Kernel::new(executable, &mut host)),
            host,
            fingerprint: executable.fingerprint(),
            text: DecodedText::new(executable),
            is_translation_void: false,
            event: None,
            held: None,
        };
        process.fill_stack(executable, args);
        process
    }

    fn fill_stack(&mut self, executable: &Executable, args: &[OsString]) {
        let mut environment = self.host.environment();
        environment.retain(|variable| !variable.starts_with(HANDOVER.as_bytes()));
        let arguments = std::iter::once(&self.kernel.first_argument).chain(args);
        let lists = [arguments.map(|argument| argument.as_encoded_bytes().to_vec()).collect(), environment];
        let mut strings = vec![0; 16];
        self.kernel.entropy.fill(&mut strings);
        let offsets = lists.map(|list: Vec<Vec<u8>>| {
            let place = |string: &Vec<u8>| {
                let offset = strings.len() as u32;
                strings.extend(string.iter().chain(&[0]));
                offset
            };
            list.iter().map(place).collect::<Vec<_>>()
        });
        let base = TRAMPOLINES.0.saturating_sub(strings.len() as u32) & !15;
        let [user, effective_user, group, effective_group] = self.kernel.ids();
        let auxiliary = [
            (3, executable.program_headers.0),    // AT_PHDR
            (4, 32),                              // AT_PHENT
            (5, executable.program_header_count), // AT_PHNUM
            (6, page_bytes()),                    // AT_PAGESZ
            (9, executable.entry.0),              // AT_ENTRY
            (11, user),                           // AT_UID
            (12, effective_user),                 // AT_EUID
            (13, group),                          // AT_GID
            (14, effective_group),                // AT_EGID
            (17, TICKS_PER_SECOND),               // AT_CLKTCK
            (23, 0),                              // AT_SECURE
            (25, base),                           // AT_RANDOM
            (31, base + offsets[0][0]),           // AT_EXECFN
            (0, 0),
        ];
        let mut table = vec![offsets[0].len() as u32];
        offsets.iter().for_each(|list| table.extend(list.iter().map(|offset| base + offset).chain([0])));
        table.extend(auxiliary.into_iter().flat_map(|(key, value)| [key, value]));
        let stack_pointer = base.saturating_sub(4 * table.len() as u32) & !15;

        self.set(Register::SP, stack_pointer);
        self.call().map_first_stack();
        let words = |words: &[u32]| Record::new(executable.byte_order).words(words);
        self.memory.copy_in(TRAMPOLINES, &words(&TRAMPOLINE_WORDS));
        self.memory.copy_in(Address(base), &strings);
        self.memory.copy_in(Address(stack_pointer), &words(&table));
        self.memory.stack.pages = pages_of(STACK);
    }
}

fn pages_holding(start: Address, length: usize) -> Range<u32> {
    start.0 / PAGE_BYTES..(start.0 + length as u32).div_ceil(PAGE_BYTES)
}

fn load(memory: &mut Pages, executable: &Executable) -> io::Result<()> {
    executable.mappings.iter().try_for_each(|mapping| memory.protect(pages_of(mapping.region), READ | WRITE))?;
    let mut place = |start, bytes: &[u8]| {
        if memory.copy_in(start, bytes).is_some() {
            memory.mark(pages_holding(start, bytes.len()), LOADED);
        }
    };
    executable.data.iter().for_each(|segment| place(segment.start, &segment.contents));
    executable.text.iter().for_each(|it| place(it.start, &Record::new(executable.byte_order).words(&it.contents)));

    // A page that segments share has the rights of them all.
    let mut last_page = (0, 0);
    for mapping in &executable.mappings {
        let pages = pages_of(mapping.region);
        let rights =
            READ | if mapping.is_writable { WRITE } else { 0 } | if mapping.is_executable { EXECUTE } else { 0 };
        let first = rights | if last_page.0 == pages.start { last_page.1 } else { 0 };
        memory.protect(pages.clone(), rights)?;
        memory.protect(pages.start..pages.start + 1, first)?;
        last_page = (pages.end - 1, if pages.len() == 1 { first } else { rights });
    }
    let texts = executable.text.iter().map(|segment| pages_holding(segment.start, 4 * segment.contents.len()));
    memory.text.pages = texts.reduce(|first, last| first.start..last.end).unwrap_or_default();
    Ok(())
}
