//! Explains MIPS's faults.

use super::Message;
use super::place::{label_of, region_of, show_address, statement};
use crate::image::{Address, Image, MipsProgram};
use crate::mips::operand::Field;
use crate::mips::{Instruction, Layout, Op, Register};
use crate::{Access, Cause, Fault, Machine};

/// An address this close to zero was most likely never an address.
const NEAR_ZERO: u32 = 0x1_0000;

pub(super) fn describe(image: &Image, program: &MipsProgram, machine: &Machine, fault: &Fault) -> Message {
    let site = Site { image, program, layout: program.settings.memory_config.layout(), pc: fault.pc };
    match fault.cause {
        Cause::FloatException { .. } | Cause::Signal(_) => unreachable!("only a process has these"),
        Cause::Overflow { left, right } => site.overflow(left, right),
        Cause::Misaligned { access, address, size } => site.misaligned(access, address, size),
        Cause::OutOfRange { access, address } => site.out_of_range(access, address),
        Cause::BadJump => match machine.last_jump().filter(|jump| jump.to == fault.pc) {
            Some(jump) => Site { pc: jump.from, ..site }.bad_jump(fault.pc, machine.calls()),
            None => site.bad_pc(),
        },
        Cause::Break { code } => site.broke(code),
        Cause::UndefinedInstruction { word } => {
            site.error("this word is no instruction", format!("the word here is {word:#010x}"))
        }
        Cause::Trap => site.error("a trap instruction stopped the program", "its condition holds"),
        Cause::OddRegister => site
            .error("a double is in an odd-numbered register", "this needs even-numbered registers")
            .help("a double fills a pair of registers, and is named by the even one: $f0, $f2, $f4 and so on"),
        Cause::UnknownService(number) => site
            .error(format!("there is no syscall {number}"), format!("$v0 is {number} here"))
            .help("set $v0 just before each syscall: 1 prints an integer, 4 a string, 5 reads an integer, 10 exits"),
        Cause::BadAllocation(bytes @ ..0) => site.error("sbrk cannot give memory back", format!("$a0 is {bytes} here")),
        Cause::BadAllocation(bytes) => site
            .error("the heap is full", format!("this asks for {bytes} more bytes"))
            .note(format!("the heap holds {} bytes in all", site.layout.data.last - site.layout.heap_start.0 + 1)),
        Cause::BadBound(bound) => site
            .error("the range of a random number is empty", format!("$a1 is {bound} here"))
            .help("syscall 42 gives a number from 0 up to, but not including, $a1"),
        Cause::NegativeLength(length) => site.error("a length is negative", format!("$a2 is {length} here")),
        Cause::NegativeSleep(time) => site.error("a time to sleep is negative", format!("$a0 is {time} here")),
        Cause::TooManyFiles => site
            .error("too many files are open", "this would open the 30th")
            .help("close each file with syscall 16 when it is no longer needed"),
        Cause::BadInput { .. } | Cause::EndOfInput => site.error("the input cannot be read", "this reads"),
    }
}

/// The instruction that faulted, in its program.
#[derive(Clone, Copy)]
struct Site<'a> {
    image: &'a Image,
    program: &'a MipsProgram,
    layout: &'static Layout,
    pc: Address,
}

impl Site<'_> {
    fn error(&self, title: impl Into<String>, remark: impl Into<String>) -> Message {
        Message::error(title).at(self.pc, remark)
    }

    fn instruction(&self) -> Option<Instruction> {
        Instruction::decode(self.program.word_at(self.pc)?)
    }

    fn is(&self, op: Op) -> bool {
        self.instruction().is_some_and(|instruction| instruction.op == op)
    }

    /// Whether the statement expands to one of these operations.
    fn statement_has(&self, ops: [Op; 2]) -> bool {
        let mut instructions = statement(self.image, self.pc).filter_map(|pc| Site { pc, ..*self }.instruction());
        instructions.any(|instruction| ops.contains(&instruction.op))
    }

    fn overflow(&self, left: i32, right: i32) -> Message {
        let (sign, result, wrapping) = match self.is(Op::Sub) {
            true => ('-', i64::from(left) - i64::from(right), "`subu`"),
            false => ('+', i64::from(left) + i64::from(right), "`addu` or `addiu`"),
        };
        self.error("arithmetic overflow", format!("{left} {sign} {right} is {result}, which does not fit in 32 bits"))
            .note("a register holds -2147483648 to 2147483647")
            .help(format!("if the result is meant to wrap round, use {wrapping}"))
    }

    fn access(&self, title: impl Into<String>, access: Access, address: Address) -> Message {
        let verb = if access == Access::Load { "reads from" } else { "writes to" };
        self.error(title, format!("this {verb} {}", show_address(self.image, address)))
    }

    fn misaligned(&self, access: Access, address: Address, size: u32) -> Message {
        let unit = match size {
            2 => "halfword",
            4 => "word",
            _ => "double",
        };
        let title = format!("misaligned address: a {unit} must lie at a multiple of {size}");
        let message = self.access(title, access, address);
        let label = self.image.symbols.before(address).filter(|_| label_of(self.image, address).is_some());
        message.help(match label.filter(|label| !label.address.0.is_multiple_of(size)) {
            Some(label) => format!("`{}` itself is misaligned: put `.align {}` before it", label.name, size.ilog2()),
            None if region_of(self.layout, address).is_none() => self.not_an_address(address),
            None if self.layout.stack != self.layout.data && self.layout.stack.contains(address) => {
                format!("keep $sp, and the offsets from it, multiples of {size}")
            }
            None => format!("each {unit} takes {size} bytes: step by {size}, or multiply the index by {size}"),
        })
    }

    fn out_of_range(&self, access: Access, address: Address) -> Message {
        let is_text = self.layout.text.contains(address) || self.layout.kernel_text.contains(address);
        if is_text {
            let verb = if access == Access::Load { "read" } else { "written" };
            return self
                .access(format!("the text segment cannot be {verb} as data"), access, address)
                .help("variables belong after `.data`; a program that changes its own code needs `--self-modifying`");
        }
        if address.0 < self.layout.stack.first && self.layout.stack.first - address.0 <= NEAR_ZERO {
            return self.access("the stack overflowed", access, address).help(
                "this is usually endless recursion: check that the base case is reached, and that each push is popped",
            );
        }
        self.access("address out of range", access, address).help(match region_of(self.layout, address) {
            Some(_) => "an index or a pointer has gone far past its array: check the loop's exit test".into(),
            None => self.not_an_address(address),
        })
    }

    fn not_an_address(&self, address: Address) -> String {
        let base = self.instruction().map(|instruction| instruction.general(Field::S));
        match base {
            _ if self.is(Op::Syscall) => "this syscall takes an address: load it with `la`, not `lw` or `li`".into(),
            Some(Register::ZERO) => {
                format!("the number is taken as an address; to load the value {} itself, use `li`", address.0 as i32)
            }
            Some(Register::AT) | None => "the index is far outside the array".into(),
            Some(base) if address.0 < NEAR_ZERO => {
                format!("{base} holds no address: it is a null pointer, was never set, or needs `la {base}, label`")
            }
            Some(base) => format!("{base} holds no address: `la` loads a label's address, and `lw` the value there"),
        }
    }

    fn broke(&self, code: u32) -> Message {
        if self.statement_has([Op::Div, Op::Divu]) {
            return self.error("division by zero", "the divisor is 0").help("test the divisor first, with `beqz`");
        }
        if self.statement_has([Op::Mult, Op::Multu]) {
            return self.error("arithmetic overflow", "the product does not fit in 32 bits");
        }
        let remark = if code == 0 { "stopped here".into() } else { format!("its code is {code}") };
        self.error("a `break` instruction stopped the program", remark)
    }

    /// The jump at this site led to `target`, where no code can be.
    fn bad_jump(&self, target: Address, calls: &[Address]) -> Message {
        let register = self.instruction().filter(|jump| matches!(jump.op, Op::Jr | Op::Jalr));
        let register = register.map(|jump| Register::general(jump.field(Field::S)));
        let remark = format!("this jumps to {}", show_address(self.image, target));
        match register {
            Some(Register::RA) if target.0 == 0 && calls.is_empty() && self.is_in_main() => self
                .error("`jr $ra` in main has nowhere to return to", "$ra is 0, because nothing called this code")
                .help("end the program with `li $v0, 10` and `syscall`, or run it with `--spim`, which calls main"),
            Some(Register::RA) => self
                .error("$ra does not hold a return address", remark)
                .help("enter a procedure only by `jal`, and load $ra from where it was saved, with $sp as it was then"),
            Some(register) => self
                .error("jump to an address that holds no code", remark)
                .help(format!("{register} must hold the address of an instruction, as `la {register}, label` gives")),
            None => self
                .error("jump to an address that holds no code", remark)
                .help("a label that is jumped to must come after `.text`"),
        }
    }

    /// Whether no procedure begins between the program's start, or `main`, and this site.
    fn is_in_main(&self) -> bool {
        let main = self.image.symbols.named("main").map(|symbol| symbol.address);
        let start = main.into_iter().chain([self.program.entry]).filter(|start| *start <= self.pc).max();
        let mut calls = self.program.words().filter_map(|(pc, word)| {
            Instruction::decode(word).filter(|it| it.op == Op::Jal).map(|call| call.jump_target(pc))
        });
        start.is_some_and(|start| !calls.any(|target| start < target && target <= self.pc))
    }

    /// The program counter is bad, and what set it is not known.
    fn bad_pc(&self) -> Message {
        let message = Message::error(format!("jump to {}, which holds no code", show_address(self.image, self.pc)));
        match self.pc.0 {
            0 => message.help("`jr $ra` in main does this: end with `li $v0, 10` and `syscall`, or use `--spim`"),
            _ => message,
        }
    }
}
