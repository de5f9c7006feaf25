//! The MIPS machine's state, and how a run begins.

use std::collections::BTreeMap;

use super::absent::Lookout;
use super::device::Device;
use super::exception::Control;
use super::processor::dereference_to_processor;
use super::syscall::Streams;
use super::text::Text;
use super::{Lab, Layout, Memory, Processor, Register};
use crate::host::Peripherals;
use crate::image::layout::SPIM_HEAP_START;
use crate::image::{Address, MipsProgram, MipsSettings};
use crate::{Host, Interruption};

pub struct Machine {
    pub processor: Processor,
    pub control: Control,
    pub memory: Memory,
    /// The first address that sbrk has not given out.
    pub heap_end: Address,
    pub host: Host,
    pub settings: MipsSettings,
    pub(crate) fingerprint: u64,
    pub(super) text: Text,
    pub(super) kernel_text: Text,
    pub(super) text_changed: bool,
    pub(super) far_branches: BTreeMap<Address, Address>,
    pub(super) streams: Streams,
    pub(super) interruption: Option<Interruption>,
    pub(super) device: Option<Device>,
    pub(super) lab: Option<Lab>,
    pub(super) lookout: Option<Lookout>,
    /// The step of a dialog that has shown its message and waits for the answer.
    pub(super) waiting_dialog: Option<u64>,
}

dereference_to_processor!(Machine);

impl Machine {
    pub fn new(program: &MipsProgram, host: Host, args: &[String]) -> Self {
        let layout = program.settings.memory_config.layout();
        let [text, kernel_text] = [layout.text, layout.kernel_text].map(|region| Text::new(program, region));
        let mut machine = Self {
            processor: Processor::new(program.entry),
            control: Control::default(),
            memory: Memory::new(layout, program.settings.marks_stores),
            heap_end: layout.heap_start,
            host,
            settings: program.settings,
            fingerprint: program.fingerprint(),
            text,
            kernel_text,
            text_changed: false,
            far_branches: program.far_branches.clone(),
            streams: Streams::default(),
            interruption: None,
            device: None,
            lab: None,
            lookout: None,
            waiting_dialog: None,
        };
        for segment in &program.data {
            machine.place(segment.start, &segment.contents);
        }
        machine.set(Register::GP, program.global_pointer.unwrap_or(layout.global_pointer).0);
        machine.set(Register::SP, layout.stack_pointer.0);
        machine.place_arguments(args);
        if program.settings.has_spim_forms() {
            machine.call_main();
            machine.put_heap_after_data(program);
        }
        machine
    }

    pub fn layout(&self) -> &'static Layout {
        self.settings.memory_config.layout()
    }

    /// Whether the program has changed its text since it was loaded.
    pub fn text_changed(&self) -> bool {
        self.text_changed
    }

    /// Lends the machine to the host's peripherals, if it has any.
    pub(super) fn with_peripherals<T>(&mut self, call: impl FnOnce(&mut dyn Peripherals, &mut Self) -> T) -> Option<T> {
        let mut peripherals = self.host.peripherals.take()?;
        let result = call(&mut *peripherals, self);
        self.host.peripherals = Some(peripherals);
        Some(result)
    }

    /// Leaves the registers as start-up code would.
    fn call_main(&mut self) {
        let (return_address, argument_bytes) = (self.layout().return_from_main(), 4 * self.get(Register::A0));
        self.set(Register::RA, return_address.0);
        // The null that ends the arguments serves as an empty environment.
        let environment = self.get(Register::A1) + argument_bytes;
        self.set(Register::A2, environment);
        if self.settings.gnu {
            // The calling convention aligns the stack for doubles, and has room there for four arguments.
            let stack = (self.get(Register::SP) - 16) & !7;
            self.set(Register::SP, stack);
        } else {
            self.set(Register::V0, argument_bytes);
        }
    }

    fn put_heap_after_data(&mut self, program: &MipsProgram) {
        let layout = self.layout();
        if layout.data.contains(SPIM_HEAP_START) {
            let lowest = if self.settings.spim { SPIM_HEAP_START } else { layout.heap_start };
            let data = program.data.iter().filter(|segment| layout.data.contains(segment.start));
            let ends = data.map(|segment| (segment.start.0 + segment.contents.len() as u32).next_multiple_of(8));
            self.heap_end = Address(ends.fold(lowest.0, u32::max));
        }
    }

    /// Copies as much of `bytes` as has memory under it.
    fn place(&mut self, start: Address, bytes: &[u8]) {
        let room = self.memory.bytes_from_mut(start);
        let count = room.len().min(bytes.len());
        room[..count].copy_from_slice(&bytes[..count]);
        for (index, &byte) in bytes.iter().enumerate().skip(count) {
            self.memory.write(start.offset(index as i32), 1, byte.into());
        }
    }

    /// Packs the strings down from the top of the stack, with argc and argv below them.
    fn place_arguments(&mut self, args: &[String]) {
        if args.is_empty() {
            return;
        }
        let layout = self.layout();
        let mut lowest = Address(layout.stack.last & !3).offset(1);
        let mut words = vec![args.len() as u32];
        for argument in args {
            let bytes: Vec<u8> = argument.encode_utf16().map(|unit| unit as u8).chain([0]).collect();
            lowest = lowest.offset(-(bytes.len() as i32));
            self.place(lowest, &bytes);
            words.push(lowest.0);
        }
        let free = lowest.offset(-1);
        let null = if free < layout.stack_pointer { Address(free.0 & !3).offset(-4) } else { layout.stack_pointer };
        let argc = null.offset(-4 * words.len() as i32);
        self.place(argc, &words.iter().chain(&[0]).flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        self.set(Register::SP, argc.0);
        self.set(Register::A0, args.len() as u32);
        self.set(Register::A1, argc.offset(4).0);
    }
}
