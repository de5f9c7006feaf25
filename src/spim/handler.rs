//! What SPIM's default handler does: it prints an exception, and goes on after the instruction.

use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::mips::{self, Instruction};
use mariner_runtime::{Access, Cause, Ending, Machine, say};

/// SPIM takes an address this far below its stack for a stack that has outgrown its limit, and stops.
const BELOW_STACK: u32 = 16 << 20;

/// `engine` must keep the state exact.
pub struct Handled<E> {
    pub engine: E,
    pub is_on: bool,
    pub is_quiet: bool,
}

impl<E: Engine> Engine for Handled<E> {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.go_on(machine, |engine, machine| engine.run(machine, until, tally))
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.go_on(machine, |engine, machine| engine.interpret(machine, until, tally))
    }
}

impl<E> Handled<E> {
    fn go_on(
        &mut self,
        machine: &mut Machine,
        mut run: impl FnMut(&mut E, &mut Machine) -> Option<Ending>,
    ) -> Option<Ending> {
        loop {
            let ending = run(&mut self.engine, machine)?;
            let (Ending::Fault(fault), Machine::Mips(machine), true) = (&ending, &mut *machine, self.is_on) else {
                return Some(ending);
            };
            let Some(exception) = Exception::of(&fault.cause, machine) else { return Some(ending) };
            if let Err(failure) = self.handle(&exception, machine) {
                return Some(failure);
            }
        }
    }

    fn handle(&self, exception: &Exception, machine: &mut mips::Machine) -> Result<(), Ending> {
        if !self.is_quiet {
            machine.host.flush()?;
            say!("Exception occurred at PC={:#010x}", machine.pc.0);
            exception.detail.iter().for_each(|detail| say!("  {detail}"));
        }
        let (code, name) = (exception.code, exception.name);
        machine.host.print(format!("  Exception {code}  [{name}]  occurred and ignored\n").as_bytes())?;
        // A load that fails gives zero.
        let load = machine.peek(machine.pc).and_then(Instruction::decode).filter(|it| it.op.row().access().is_some());
        load.into_iter().flat_map(|it| it.effects().overwrites.iter()).for_each(|register| machine.set(register, 0));
        let next = machine.pc.offset(4);
        machine.pc = machine.delayed_jump.take().unwrap_or(next);
        Ok(())
    }
}

struct Exception {
    code: u32,
    name: &'static str,
    detail: Option<String>,
}

impl Exception {
    /// `None` for a fault that ends the run.
    fn of(cause: &Cause, machine: &mips::Machine) -> Option<Self> {
        let at = |what: &str, address: u32| Some(format!("{what}: {address:#010x}"));
        let (code, name, detail) = match *cause {
            Cause::Misaligned { access: Access::Load, address, .. } => {
                (4, "Address error in inst/data fetch", at("Unaligned address in inst/data fetch", address.0))
            }
            Cause::Misaligned { address, .. } => {
                (5, "Address error in store", at("Unaligned address in store", address.0))
            }
            Cause::OutOfRange { address, .. } if machine.layout().stack.first.wrapping_sub(address.0) > BELOW_STACK => {
                (7, "Bad data address", at("Bad address in data/stack read", address.0))
            }
            Cause::Break { .. } => (9, "Breakpoint", None),
            Cause::Overflow { .. } => (12, "Arithmetic overflow", Some("Arithmetic overflow".into())),
            Cause::Trap => (13, "Trap", Some("Trap".into())),
            _ => return None,
        };
        Some(Self { code, name, detail })
    }
}
