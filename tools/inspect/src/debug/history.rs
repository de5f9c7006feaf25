//! Runs a machine forwards and backwards.
//!
//! Each step is kept as the values that it replaced. Swapping them with the machine's undoes the step, and swapping
//! again redoes it, so going over old ground reads no input and prints nothing. A user's edit is a step too, so
//! that it is never taken for the result of an instruction.

use std::collections::VecDeque;

use mariner_runtime::driver::{Driver, Interpreter, Stop};
use mariner_runtime::image::{Address, Image};
use mariner_runtime::linux::Thread;
use mariner_runtime::linux::pages::Journal;
use mariner_runtime::mips::{Control, Lab};
use mariner_runtime::report::Message;
use mariner_runtime::{Cause, Ending, Fault, Machine};
use smallvec::SmallVec;

use super::data_path::{DataPath, Transfer, transfers};
use super::kernel::Checkpoint;
use crate::cache::Cache;
use crate::step::{Executed, Stepper, Storage, Write};
use crate::strict::Strict;
use crate::traffic::Traffic;

/// How many steps can be undone.
pub(super) const MOST_STEPS: usize = 250_000;

/// One step changes no more than this many calls at the inner end of the chain.
const CHAIN_TAIL: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Instruction,
    /// The instruction that ended the run.
    Last,
    Edit,
}

struct Record {
    kind: Kind,
    pc: Address,
    steps: u64,
    writes: SmallVec<[Write; 3]>,
    /// The chain of calls from `kept_calls` on.
    calls: SmallVec<[Address; CHAIN_TAIL]>,
    kept_calls: usize,
    delayed_jump: Option<Address>,
    control: Control,
    heap_end: Address,
    lab: Option<Lab>,
    thread: Thread,
    journal: Option<Box<Journal>>,
    data_path: DataPath,
    /// They are given again when the step is redone.
    findings: Box<[Message]>,
}

pub(super) struct History<'a> {
    image: &'a Image,
    pub machine: Machine,
    /// MARIE's registers other than PC and AC, as the last instruction left them.
    pub data_path: DataPath,
    /// These two see each instruction once, when it is first run.
    pub strict: Option<Strict>,
    pub cache: Option<Cache>,
    /// Those that nobody has taken yet.
    pub findings: Vec<Message>,
    /// Whether an edit has been undone or redone since this was last cleared.
    pub has_crossed_edit: bool,
    stepper: Stepper,
    past: VecDeque<Record>,
    /// Steps that have been undone, the next to redo last.
    future: Vec<Record>,
    /// How the run ends, once it has got there.
    ending: Option<Ending>,
    max_steps: Option<u64>,
    driver: Driver<'static, Interpreter>,
}

impl<'a> History<'a> {
    pub fn new(image: &'a Image, machine: Machine, max_steps: Option<u64>) -> Self {
        Self {
            image,
            machine,
            data_path: DataPath::default(),
            strict: None,
            cache: None,
            findings: Vec::new(),
            has_crossed_edit: false,
            stepper: Stepper::default(),
            past: VecDeque::new(),
            future: Vec::new(),
            ending: None,
            max_steps,
            driver: Driver::new(Interpreter).max_steps(max_steps),
        }
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn has_future(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn is_before_edit(&self) -> bool {
        self.future.last().is_some_and(|next| next.kind == Kind::Edit)
    }

    /// The run may now take another course.
    pub fn forget_future(&mut self) {
        self.future.clear();
        self.ending = None;
    }

    /// Changes a register or word, and says whether the machine allows it. Edits in a row make one step.
    pub fn edit(&mut self, storage: Storage, bits: u64) -> bool {
        let (mut record, Some(old)) = (self.snapshot(Kind::Edit), storage.read(&self.machine)) else { return false };
        storage.restore(&mut self.machine, bits);
        if storage.read(&self.machine) != Some(bits) {
            storage.restore(&mut self.machine, old);
            return false;
        }
        if let Some(earlier) = self.past.pop_back_if(|last| last.kind == Kind::Edit) {
            record = earlier;
        }
        // Every record has the program counter.
        if storage != Storage::Pc && record.writes.iter().all(|write| write.storage != storage) {
            record.writes.push(Write { storage, old });
        }
        self.remember(record);
        true
    }

    /// Runs up to `steps` instructions without recording them, and none at an address in `stops`, which is sorted.
    /// Says whether the run can go on.
    pub fn fast_forward(&mut self, steps: u64, stops: &[Address]) -> bool {
        let (start, machine) = (self.machine.steps(), &mut self.machine);
        let stride = if machine.processor().is_some() { 4 } else { 1 };
        let end = start.saturating_add(steps).min(self.max_steps.unwrap_or(u64::MAX));
        // An interrupt or a delay slot moves the program counter without a call of `pause_at`.
        let may_stray = matches!(machine, Machine::Linux(_))
            || matches!(machine, Machine::Mips(it) if it.takes_interrupts() || it.settings.delayed_branching);
        if let Machine::Marie(machine) = machine {
            (machine.last_read, machine.last_printed) = (None, None);
        }
        while self.ending.is_none() && machine.steps() < end {
            // Without a jump, the next stop is no nearer than its distance in memory.
            let pc = machine.pc();
            let distance = match stops.get(stops.partition_point(|stop| *stop < pc)) {
                Some(stop) if *stop == pc => break,
                _ if may_stray && !stops.is_empty() => 1,
                Some(stop) => (stop.0 - pc.0).div_ceil(stride).into(),
                None => u64::MAX,
            };
            self.ending = machine.run(end.min(machine.steps().saturating_add(distance)), |_| !stops.is_empty());
            if machine.host().is_waiting() {
                break;
            }
        }
        if let Machine::Marie(machine) = machine {
            self.data_path.input = machine.last_read.unwrap_or(self.data_path.input);
            self.data_path.output = machine.last_printed.unwrap_or(self.data_path.output);
        }
        self.ending = self.ending.take().or(machine.host_mut().flush().err());
        if machine.steps() > start {
            self.past.clear();
        }
        self.ending.is_none() && !machine.host().is_waiting()
    }

    /// Does one instruction, and gives what it may have written. `None` means that the run has an
    /// [ending](Self::ending) here, or else waits for input.
    pub fn forward(&mut self) -> Option<&[Write]> {
        let record = match self.future.pop() {
            Some(record) => {
                self.findings.extend(record.findings.iter().filter(|_| self.strict.is_some()).cloned());
                self.swap(record)
            }
            None => self.execute()?,
        };
        let has_ended = record.kind == Kind::Last && self.future.is_empty();
        self.remember(record);
        self.past.back().filter(|_| !has_ended).map(|record| &record.writes[..])
    }

    /// Undoes one instruction or edit, unless none is remembered.
    pub fn back(&mut self) -> bool {
        let Some(record) = self.past.pop_back() else { return false };
        let record = self.swap(record);
        let is_mistyped = matches!(self.ending, Some(Ending::Fault(Fault { cause: Cause::BadInput { .. }, .. })));
        if record.kind == Kind::Last && is_mistyped {
            // The fault was the typist's, so the read is made afresh.
            self.forget_future();
        } else {
            self.future.push(record);
        }
        true
    }

    fn remember(&mut self, record: Record) {
        if self.past.len() == MOST_STEPS {
            self.past.pop_front();
        }
        self.past.push_back(record);
    }

    /// All that a step may change, but for what it writes.
    fn snapshot(&self, kind: Kind) -> Record {
        let machine = &self.machine;
        let kept_calls = machine.calls().len().saturating_sub(CHAIN_TAIL);
        let (control, heap_end, lab) = match machine {
            Machine::Mips(machine) => (machine.control, machine.heap_end, machine.lab()),
            Machine::Linux(_) | Machine::Marie(_) => Default::default(),
        };
        Record {
            kind,
            pc: machine.pc(),
            steps: machine.steps(),
            writes: SmallVec::new(),
            calls: machine.calls()[kept_calls..].into(),
            kept_calls,
            delayed_jump: machine.processor().and_then(|processor| processor.delayed_jump),
            control,
            heap_end,
            lab,
            thread: if let Machine::Linux(process) = machine { process.thread } else { Thread::default() },
            journal: None,
            data_path: self.data_path,
            findings: Box::default(),
        }
    }

    fn execute(&mut self) -> Option<Record> {
        if self.ending.is_some() {
            return None;
        }
        let (steps, record) = (self.machine.steps(), self.snapshot(Kind::Instruction));
        let mut preview = self.stepper.preview(&self.machine);
        let keypad = self.keypad_answer();
        let path_after = self.data_path_after();
        if let Some(strict) = &mut self.strict {
            strict.before(&self.machine);
        }
        let traffic = self.cache.as_ref().map(|_| Traffic::before(&self.machine, &preview));
        let checkpoint = Checkpoint::take(&mut self.machine);
        let stop = self.driver.run_for(&mut self.machine, 1, None);
        let journal = match (checkpoint, &mut self.machine) {
            (Some(checkpoint), Machine::Linux(process)) => checkpoint.changes(process, &mut preview),
            _ => None,
        };
        match stop {
            Stop::Paused => {}
            // The last step within the limit has been done. It is the next that meets the limit.
            Stop::Ended(Ending::StepLimit) if self.machine.steps() > steps => {}
            Stop::Ended(ending) => self.ending = Some(ending),
            _ => return None,
        }
        let step = Executed { preview, began: self.machine.steps() > steps, ending: self.ending.clone() };
        let findings =
            self.strict.as_mut().map(|strict| strict.after(self.image, &self.machine, step.ending.is_some()));
        let findings = findings.unwrap_or_default().into_boxed_slice();
        self.findings.extend_from_slice(&findings);
        if let (Some(cache), Some(traffic)) = (&mut self.cache, traffic) {
            cache.observe(&self.machine, step.preview.pc, &traffic.after(&self.machine, &step));
        }
        let kind = match self.ending {
            Some(_) if !step.began => return None,
            Some(_) => Kind::Last,
            None => Kind::Instruction,
        };
        if let (Some((path, has_read)), Machine::Marie(machine), None) = (path_after, &self.machine, &self.ending) {
            self.data_path = DataPath { input: if has_read { machine.accumulator } else { path.input }, ..path };
        }
        preview = step.preview;
        preview.writes.extend(keypad.filter(|write| write.has_changed(&self.machine)));
        if preview.writes.spilled() {
            preview.writes.retain(|write| write.has_changed(&self.machine));
            preview.writes.shrink_to_fit();
        }
        Some(Record { kind, writes: preview.writes, journal, findings, ..record })
    }

    /// The word in which the Digital Lab Sim answers a scan, if it is on.
    fn keypad_answer(&self) -> Option<Write> {
        let Machine::Mips(machine) = &self.machine else { return None };
        let storage = Storage::Word(machine.lab().map(|_| machine.lab_key_address())?);
        Some(Write { storage, old: storage.read(&self.machine)? })
    }

    /// As MARIE's next instruction will leave it, and whether that reads input, which cannot be known yet.
    fn data_path_after(&self) -> Option<(DataPath, bool)> {
        let Machine::Marie(machine) = &self.machine else { return None };
        let (mut path, transfers) = (self.data_path.at(machine), transfers(machine));
        transfers.iter().for_each(|transfer| _ = path.apply(*transfer, &*machine.memory, path.input));
        Some((path, transfers.contains(&Transfer::ReadInput)))
    }

    fn swap(&mut self, mut record: Record) -> Record {
        self.has_crossed_edit |= record.kind == Kind::Edit;
        for Write { storage, old } in &mut record.writes {
            let current = Storage::read(*storage, &self.machine).unwrap_or(0);
            storage.restore(&mut self.machine, std::mem::replace(old, current));
        }
        if let Some(processor) = self.machine.processor_mut() {
            std::mem::swap(&mut processor.delayed_jump, &mut record.delayed_jump);
        }
        let (pc, steps, calls) = match &mut self.machine {
            Machine::Mips(machine) => {
                std::mem::swap(&mut machine.control, &mut record.control);
                std::mem::swap(&mut machine.heap_end, &mut record.heap_end);
                if let (Some(lab), Some(now)) = (&mut record.lab, machine.lab()) {
                    // The key is in the user's hand, which does not go back.
                    lab.held_key = now.held_key;
                    machine.restore_lab(std::mem::replace(lab, now));
                }
                (&mut machine.processor.pc, &mut machine.processor.steps, &mut machine.processor.calls)
            }
            Machine::Linux(process) => {
                std::mem::swap(&mut process.thread, &mut record.thread);
                if let Some(journal) = &mut record.journal {
                    process.memory.swap_journal(journal).expect("the host refused to restore a page's rights");
                }
                (&mut process.processor.pc, &mut process.processor.steps, &mut process.processor.calls)
            }
            Machine::Marie(machine) => (&mut machine.pc, &mut machine.steps, &mut machine.calls),
        };
        std::mem::swap(&mut self.data_path, &mut record.data_path);
        std::mem::swap(pc, &mut record.pc);
        std::mem::swap(steps, &mut record.steps);
        record.calls = calls.splice(record.kept_calls.min(calls.len()).., record.calls).collect();
        record
    }
}
