//! Starts a process: maps the file, and lays the arguments, environment and auxiliary vector on the stack.

use super::descriptors::Descriptors;
use super::identity::{self, Entropy};
use super::memory::{AddressSpace, STACK};
use super::{Kernel, Process, Thread, words};
use crate::Host;
use crate::image::{Address, Executable};
use crate::linux::pages::{EXECUTE, PAGE_BYTES, Pages, READ, WRITE};
use crate::mips::layout::Region;

/// What the strings on the stack may take. Those that do not fit are left out.
const MOST_STRING_BYTES: usize = 768 << 10;

fn pages_of(region: Region) -> std::ops::Range<u32> {
    region.first / PAGE_BYTES..region.last / PAGE_BYTES + 1
}

impl Process {
    /// A process about to run its first instruction. Memory that the host refuses is missing, and faults.
    pub fn new(executable: &Executable, host: Host, args: &[String]) -> Self {
        let mut pages = Pages::new(executable.byte_order);
        load(&mut pages, executable);
        let regions = || executable.mappings.iter().map(|mapping| pages_of(mapping.region));
        let image = regions().map(|it| it.start).min().unwrap_or(0)..regions().map(|it| it.end).max().unwrap_or(0);
        let heap = image.end.saturating_mul(PAGE_BYTES);
        let mut process = Kernel {
            space: AddressSpace { image, heap_start: heap, heap_end: heap },
            descriptors: Descriptors::standard(),
            folder: ".".into(),
            creation_mask: 0o022,
            signals: Default::default(),
            entropy: Entropy::new(host.seed),
            started: { host.clock }.since_1970(),
            refused: Default::default(),
        };
        let arguments = std::iter::once(&executable.name).chain(args).map(|argument| argument.as_bytes().to_vec());
        let lists = [arguments.collect(), host.environment()];
        let stack_pointer = fill_stack(&mut pages, executable.entry, executable, lists, &process.entropy.bytes(16));
        let mut processor = crate::mips::Processor::new(executable.entry);
        processor.set(crate::mips::Register::SP, stack_pointer);
        Self {
            processor,
            thread: Thread::default(),
            memory: pages,
            host,
            fingerprint: crate::native::Identity::fingerprint_of_executable(executable),
            text: super::interpreter::DecodedText::new(executable),
            event: None,
            kernel: Box::new(process),
        }
    }
}

fn load(pages: &mut Pages, executable: &Executable) {
    executable.mappings.iter().for_each(|mapping| _ = pages.protect(pages_of(mapping.region), READ | WRITE));
    executable.data.iter().for_each(|segment| _ = pages.copy_in(segment.start, &segment.contents));
    executable.text.iter().for_each(|segment| _ = pages.copy_in(segment.start, &words(&segment.contents)));
    // A page that two segments share is writable if either is.
    for writable in [false, true] {
        for mapping in executable.mappings.iter().filter(|mapping| mapping.is_writable == writable) {
            let rights = READ | if writable { WRITE } else { 0 } | if mapping.is_executable { EXECUTE } else { 0 };
            pages.protect(pages_of(mapping.region), rights);
        }
    }
    // gcc puts the trampolines of nested functions on the stack.
    pages.protect(pages_of(STACK), READ | WRITE | EXECUTE);
}

fn fill_stack(
    pages: &mut Pages,
    entry: Address,
    executable: &Executable,
    lists: [Vec<Vec<u8>>; 2],
    random: &[u8],
) -> u32 {
    let mut strings = random.to_vec();
    let mut offsets = [Vec::new(), Vec::new()];
    for (list, offsets) in lists.iter().zip(&mut offsets) {
        for string in list {
            if strings.len() + string.len() < MOST_STRING_BYTES {
                offsets.push(strings.len() as u32);
                strings.extend(string.iter().chain(&[0]));
            }
        }
    }
    let base = (STACK.last - 15 - strings.len() as u32) & !15;
    let auxiliary = [
        (3, executable.program_headers.0),
        (4, 32),
        (5, executable.program_header_count),
        (6, PAGE_BYTES),
        (9, entry.0),
        (11, identity::USER),
        (12, identity::USER),
        (13, identity::USER),
        (14, identity::USER),
        // Ticks in a second, that the run is not privileged, the random bytes, and the file's name.
        (17, 100),
        (23, 0),
        (25, base),
        (31, base + random.len() as u32),
        (0, 0),
    ];
    let mut table = vec![offsets[0].len() as u32];
    offsets.iter().for_each(|list| table.extend(list.iter().map(|offset| base + offset).chain([0])));
    table.extend(auxiliary.into_iter().flat_map(|(key, value)| [key, value]));
    let stack_pointer = (base - 4 * table.len() as u32) & !15;
    pages.copy_in(Address(base), &strings);
    pages.copy_in(Address(stack_pointer), &words(&table));
    stack_pointer
}
