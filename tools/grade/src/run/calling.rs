//! Calls a routine from outside the program, and holds it to the calling convention.

use mariner_runtime::Machine;
use mariner_runtime::image::{Address, Program};
use mariner_runtime::marie::{self, MEMORY_WORDS};
use mariner_runtime::mips::Register;

use crate::assessment::Failure;
use crate::key::register;
use crate::state::State;
use crate::suite::Call;
use crate::value::Value;

/// `$s0` to `$s7` and `$fp`, which a routine must restore, as it must `$gp` and `$sp`.
const SAVED: [u32; 9] = [16, 17, 18, 19, 20, 21, 22, 23, 30];

/// What is needed after a call of how it began.
pub struct Frame {
    return_address: Option<Address>,
    /// `$sp` before any argument was pushed.
    stack_pointer: u32,
    /// The registers that the convention protects, as they were at the call.
    protected: Vec<(Register, u32)>,
}

impl Frame {
    pub fn enter(state: &mut State, call: &Call, convention: bool) -> Result<Self, Failure> {
        let return_address = call.routine.as_ref().map(|routine| jump_to(state, routine, convention)).transpose()?;
        let stack_pointer = if let Machine::Mips(machine) = &state.machine { machine.get(Register::SP) } else { 0 };
        state.provide_arguments(call)?;
        let protected = match &state.machine {
            Machine::Mips(machine) if convention && call.routine.is_some() => {
                let registers = SAVED.map(Register::general).into_iter().chain([Register::GP, Register::SP]);
                registers.map(|register| (register, machine.get(register))).collect()
            }
            _ => Vec::new(),
        };
        Ok(Self { return_address, stack_pointer, protected })
    }

    pub fn check_returned(&self, machine: &Machine, call: &Call) -> Result<(), String> {
        match &call.routine {
            Some(routine) if Some(machine.pc()) != self.return_address => {
                Err(format!("`{routine}` did not return: the program ended inside it"))
            }
            _ => Ok(()),
        }
    }

    pub fn check_restored(&self, machine: &Machine) -> impl Iterator<Item = Result<(), String>> {
        self.protected.iter().map(move |&(register, before)| match machine {
            Machine::Mips(machine) if register == Register::SP && machine.get(register) != before => {
                let moved = machine.get(register).wrapping_sub(before) as i32;
                Err(format!("$sp is off by {moved} at the return: pop exactly what was pushed"))
            }
            Machine::Mips(machine) if machine.get(register) != before => {
                Err(format!("{register} was not restored: a routine that changes it must save it on the stack first"))
            }
            _ => Ok(()),
        })
    }

    /// Pops the arguments, and forgets the calls that never returned.
    pub fn leave(self, machine: &mut Machine) {
        match machine {
            Machine::Linux(_) => {}
            Machine::Mips(machine) => {
                machine.set(Register::SP, self.stack_pointer);
                (machine.last_jump, machine.delayed_jump) = (None, None);
                machine.calls.clear();
            }
            Machine::Marie(machine) => {
                machine.last_jump = None;
                machine.calls.clear();
            }
        }
    }
}

/// The odd registers that the call's doubles go on into.
pub fn second_halves(call: &Call) -> impl Iterator<Item = Register> {
    let doubles = call.set.iter().filter(|(_, value)| matches!(value, Value::Double(_)));
    doubles.filter_map(|(key, _)| register(key)).map(|first| Register::float(first.index() as u32 + 1))
}

/// The first instruction of a routine. In MARIE, the word at its label holds the return address.
pub fn entry(state: &State, routine: &str) -> Result<Address, String> {
    let label = state.address(routine)?;
    Ok(if matches!(state.machine, Machine::Marie(_)) {
        Address(label.offset(1).0 % MEMORY_WORDS as u32)
    } else {
        label
    })
}

/// Makes it as if `routine` had just been called from a place where the run ends, and gives that place.
fn jump_to(state: &mut State, routine: &str, convention: bool) -> Result<Address, String> {
    let start = entry(state, routine)?;
    match (&mut state.machine, &state.image.program) {
        (Machine::Marie(machine), Program::Marie(program)) => {
            let before = |address: Address| (address.0 as usize + MEMORY_WORDS - 1) % MEMORY_WORDS;
            // Just below the program, or else the top of memory, is furthest from where it keeps arrays.
            let place = before(program.origin);
            machine.memory[place] = marie::Instruction { op: marie::Op::Halt, operand: 0 }.encode();
            machine.memory[before(start)] = place as u16;
            machine.pc = start;
            Ok(Address(place as u32))
        }
        (Machine::Mips(machine), _) => {
            let place = machine.layout().return_from_main();
            machine.pc = start;
            machine.set(Register::RA, place.0);
            for number in SAVED.into_iter().filter(|_| convention) {
                // Values that no routine comes upon by chance.
                machine.set(Register::general(number), 0x5afe_0000 + 4 * number);
            }
            Ok(place)
        }
        _ => unreachable!("a machine is made from its image"),
    }
}
