//! Statements that compute, and that use memory.

use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::table::TABLE;

use super::{Generator, emit};

pub const EDGES: [i32; 12] =
    [i32::MIN, i32::MIN + 1, -0x8000, -1, 0, 0x7fff, 0x4000, 0xffff, 1 << 29, 1 << 30, i32::MAX - 1, i32::MAX];
const REALS: [&str; 12] = [
    "0.0",
    "-0.0",
    "1.5",
    "-2.5",
    "0.5",
    "3.0e9",
    "-3.0e9",
    "2147483647.0",
    "-2147483648.0",
    "1.0e-40",
    "NaN",
    "3.0e38",
];
/// Edges of segments, and addresses that wrap.
pub const ODD_ADDRESSES: [u32; 10] =
    [0, 4, 0x0040_0000, 0x0fff_fff8, 0x103f_fff8, 0x7fc0_0004, 0x7fff_fff8, 0x9000_0000, 0xffff_0010, 0xffff_fff8];

impl Generator<'_> {
    pub(super) fn data(&mut self) {
        emit!(self, ".data");
        for name in ["g0", "g1", "g2", "g3"] {
            emit!(self, "{name}: .word {}", self.value());
        }
        emit!(self, "array: .word {}", (0..24).map(|_| self.value().to_string()).collect::<Vec<_>>().join(", "));
        emit!(self, ".space 256; far: .word 5");
        for directive in ["doubles: .double", "singles: .float"] {
            emit!(self, "{directive} {}", [(); 4].map(|()| self.dice.pick(&REALS)).join(", "));
        }
        emit!(self, "{}text: .asciiz \"ab\"", self.tables);
    }

    fn value(&mut self) -> i32 {
        match self.is_mischievous() {
            true if self.dice.one_in(3) => self.dice.word(),
            true => self.dice.pick(&EDGES),
            false => self.dice.between(-4, 20),
        }
    }

    pub(super) fn set_value(&mut self) {
        let value = if self.dice.one_in(6) { self.dice.pick(&EDGES) } else { self.value() };
        match self.dice.between(0, 47) {
            // The optimiser cannot know what is loaded.
            index @ 0..24 => emit!(self, "lw {}, array + {}", self.register(), 4 * index),
            _ => emit!(self, "li {}, {value}", self.register()),
        }
    }

    pub(super) fn counter(&mut self) -> String {
        if self.loop_depth == 0 {
            self.register().into()
        } else {
            format!("$s{}", self.dice.between(0, self.loop_depth - 1))
        }
    }

    /// Any row of the instruction table that does not jump.
    pub(super) fn any_instruction(&mut self) {
        let row = &TABLE[self.dice.between(0, TABLE.len() as i32 - 1) as usize];
        let jumps = row.operands.iter().any(|it| matches!(it, Operand::BranchTarget | Operand::JumpTarget));
        let stops =
            row.mnemonic.starts_with('t') && !row.mnemonic.contains('.') || matches!(row.op, Op::Break | Op::Syscall);
        if jumps
            || matches!(row.op, Op::Jr | Op::Jalr | Op::Eret)
            || (stops && !self.dice.one_in(self.mischief.min(12) / 4))
        {
            return self.arithmetic();
        }
        let operands: Vec<String> = row.operands.iter().map(|&operand| self.operand(operand, row.op)).collect();
        emit!(self, "{} {}", row.mnemonic, operands.join(", "));
    }

    fn operand(&mut self, operand: Operand, op: Op) -> String {
        use Operand::*;
        match operand {
            ReadSingle(_) | WriteSingle(_) | UpdateSingle(_) => format!("$f{}", self.dice.between(0, 5)),
            ReadDouble(_) | WriteDouble(_) | UpdateDouble(_) => {
                format!("$f{}", 2 * self.dice.between(0, 2) + i32::from(self.is_mischievous()))
            }
            Control => format!("${}", self.dice.pick(&[8, 12, 13, 9])),
            ReadFlag | WriteFlag => self.dice.pick(&[0, 0, 1, 7]).to_string(),
            ShiftAmount | BreakCode => self.dice.between(0, 31).to_string(),
            Signed16 => (self.value() as i16).to_string(),
            Unsigned16 => (self.value() as u16).to_string(),
            Memory => {
                let any_byte = matches!(op, Op::Lb | Op::Lbu | Op::Sb | Op::Lwl | Op::Lwr | Op::Swl | Op::Swr)
                    || self.is_mischievous();
                let offset = if any_byte { self.dice.between(-16, 16) } else { 8 * self.dice.between(-2, 2) };
                format!("{offset}({})", self.dice.pick(&["$s3", "$s4", "$fp", "$sp"]))
            }
            _ => self.register().into(),
        }
    }

    /// What real programs mostly consist of.
    pub(super) fn arithmetic(&mut self) {
        let (to, left) = (self.register(), self.register());
        let right = if self.dice.one_in(3) { self.counter() } else { self.register().into() };
        let small = self.dice.pick(&[1, 1, 2, 3, 4, 8, 10, -1, -4]);
        match self.dice.between(0, 12) {
            0..=2 => emit!(
                self,
                "{} {to}, {left}, {right}",
                self.dice.pick(&["add", "add", "sub", "addu", "mul", "xor", "slt", "sne"])
            ),
            3..=5 => emit!(
                self,
                "{} {to}, {}, {small}",
                self.dice.pick(&["addi", "addi", "addiu", "mul"]),
                self.dice.pick(&[to, left])
            ),
            6 => emit!(self, "{} {to}, {right}, {small}", self.dice.pick(&["div", "rem", "divu", "remu"])),
            7 => emit!(
                self,
                "{} {left}, {right}; {} {to}",
                self.dice.pick(&["div", "divu", "mult"]),
                self.dice.pick(&["mfhi", "mflo"])
            ),
            8 => emit!(
                self,
                "{} {to}, {right}, {}",
                self.dice.pick(&["andi", "sll", "srl", "sra"]),
                self.dice.pick(&[1, 2, 7, 28, 30])
            ),
            9 => {
                let [up, down] = [(); 2].map(|()| self.dice.pick(&[16, 16, 24, 24, 8]));
                let (first, second) = self.dice.pick(&[("sll", "sra"), ("sll", "sra"), ("sll", "srl"), ("ror", "ror")]);
                emit!(self, "{first} {to}, {right}, {up}; {second} {to}, {to}, {down}")
            }
            10 => emit!(
                self,
                "{} {left}, {right}; {} {to}",
                self.dice.pick(&["madd", "maddu", "msub", "msubu"]),
                self.dice.pick(&["mfhi", "mflo"])
            ),
            11 => emit!(
                self,
                "lw $t8, g{}; {} {right}, $t8; {} {to}",
                self.dice.between(0, 3),
                self.dice.pick(&["div", "divu"]),
                self.dice.pick(&["mfhi", "mflo"])
            ),
            _ => emit!(self, "move {to}, {right}"),
        }
    }

    pub(super) fn floats(&mut self) {
        let (format, pool, size) = self.dice.pick(&[("d", "doubles", 8), ("s", "singles", 4)]);
        let [a, b, c] = [(); 3].map(|()| format!("$f{}", 2 * self.dice.between(0, 2)));
        emit!(self, "l.{format} {a}, {pool} + {}", size * self.dice.between(0, 3));
        for _ in 0..self.dice.between(0, 2) {
            emit!(
                self,
                "{}.{format} {b}, {a}, {}",
                self.dice.pick(&["add", "sub", "mul", "div"]),
                self.dice.pick(&[&b, &c])
            );
        }
        match self.dice.between(0, 3) {
            0 => emit!(self, "s.{format} {b}, {pool}"),
            1 => emit!(
                self,
                "{}.w.{format} $f1, {b}; mfc1 {}, $f1",
                self.dice.pick(&["cvt", "round", "trunc", "floor", "ceil"]),
                self.register()
            ),
            2 => emit!(self, "neg.{format} {c}, {b}; mfc1 {}, {c}", self.register()),
            _ => {}
        }
    }

    /// Reads, writes or updates a word of memory.
    fn use_memory(&mut self, place: &str) {
        let register = self.register();
        match self.dice.between(0, 11) {
            0..=3 => emit!(self, "lw {register}, {place}"),
            4..=6 => emit!(self, "sw {register}, {place}"),
            7..=10 => emit!(self, "lw {register}, {place}; addi {register}, {register}, 3; sw {register}, {place}"),
            _ => emit!(self, "{} {register}, {place}", self.dice.pick(&["lb", "sb", "lhu", "sh"])),
        }
    }

    /// A local or a global, as a course's compiler would use it.
    pub(super) fn slot(&mut self) {
        let place = match self.dice.between(0, 9) {
            0..=3 => format!("{}($fp)", -4 * self.dice.between(1, 4)),
            4 => format!("{}($sp)", 4 * self.dice.between(0, 3)),
            5 => {
                return emit!(
                    self,
                    "addi $sp, $sp, -4; sw {}, 0($sp); lw {}, 0($sp); addi $sp, $sp, 4",
                    self.register(),
                    self.register()
                );
            }
            _ => self.dice.pick(&["g0", "g1", "g2", "g3", "far", "array"]).into(),
        };
        self.use_memory(&place);
    }

    /// Stores each intermediate value in a word of its own, as a naive compiler does. A pointer may then hit one.
    pub(super) fn temporaries(&mut self) {
        let (in_frame, first) = (!self.dice.one_in(3), self.temporaries);
        let word = |number: i32| {
            if in_frame { format!("{}($fp)", -20 - 4 * number) } else { format!("array + {}", 4 * (number % 80)) }
        };
        let mut value = self.counter();
        for _ in 0..self.dice.between(8, 18) {
            emit!(self, "sw {value}, {}", word(self.temporaries));
            self.temporaries += i32::from(!self.dice.one_in(20));
            let next = self.register();
            match self.dice.between(0, 15) {
                // A variable beside them, which is read again after a pointer or a store may have changed it.
                12..=14 => emit!(self, "lw {next}, {}", word(first - 1)),
                15 => emit!(self, "sw {value}, {}", word(first - 1)),
                0 => self.indexed(),
                1 => {
                    let (near, pointer) = (word(first + self.dice.between(-2, 16)), self.dice.pick(&["$s3", "$s4"]));
                    let (test, turn) = (self.counter(), self.dice.between(1, 3));
                    // The pointer strays on only one turn.
                    emit!(self, "la $t8, {near}; xori $t9, {test}, {turn}; movn $t8, {pointer}, $t9");
                    self.use_memory("0($t8)");
                }
                2 => emit!(self, "lw {next}, {}", word(first + self.dice.between(0, 16))),
                3 if self.dice.one_in(3) => self.print(),
                _ => self.operation(next, &value),
            }
            value = next.into();
        }
    }

    /// An array element, which may turn out to be one of the slots.
    pub(super) fn indexed(&mut self) {
        let index = self.counter();
        match self.dice.between(0, 3) {
            0 if self.loop_depth > 0 => {
                emit!(self, "mul $t8, {index}, {}; add $t8, $t8, {index}; andi $t8, $t8, 15", self.register())
            }
            1 if self.loop_depth > 0 => emit!(self, "addi $t8, {index}, {}", self.dice.between(-3, 3)),
            _ => emit!(self, "andi $t8, {index}, 7"),
        }
        emit!(self, "sll $t8, $t8, {}", if self.is_mischievous() { self.dice.pick(&[1, 20]) } else { 2 });
        if self.dice.one_in(3) {
            emit!(self, "{} $t8, {}, $t8", self.dice.pick(&["add", "sub", "addu"]), self.dice.pick(&["$fp", "$s3"]));
            self.use_memory("0($t8)");
        } else {
            let array = self.dice.pick(&["array($t8)", "array($t8)", "g0($t8)"]);
            self.use_memory(array);
        }
    }

    pub(super) fn pointer(&mut self) {
        let pointer = self.dice.pick(&["$s3", "$s4"]);
        match self.dice.between(0, 5) {
            _ if self.is_mischievous() => {
                emit!(self, "li {}, {:#x}", self.dice.pick(&[pointer, "$fp"]), self.dice.pick(&ODD_ADDRESSES))
            }
            0 => emit!(
                self,
                "la {}, {}",
                self.dice.pick(&[pointer, pointer, "$fp"]),
                self.dice.pick(&["g0", "g2", "array"])
            ),
            1 => emit!(self, "addi {pointer}, $fp, {}", self.dice.pick(&[-8, -16])),
            _ => emit!(self, "addi {pointer}, {pointer}, {}", self.dice.pick(&[4, 8, 8, -8])),
        }
        self.use_memory(&format!("0({pointer})"));
    }

    pub(super) fn print(&mut self) {
        match self.dice.between(0, 7) {
            0 => emit!(self, "mov.d $f12, $f2; li $v0, {}; syscall", self.dice.pick(&[2, 3])),
            1 => emit!(self, "la $a0, {}; li $v0, 4; syscall", self.dice.pick(&["text", "g1"])),
            2 => emit!(self, "andi $v0, {}, 2; addiu $v0, $v0, 34; syscall", self.register()),
            _ => emit!(self, "move $a0, {}; li $v0, 1; syscall", self.register()),
        }
    }

    pub(super) fn read(&mut self) {
        let service = self.dice.pick(&[
            "li $v0, 5",
            "li $v0, 7",
            "la $a0, g1; li $a1, 6; li $v0, 8",
            "li $a0, 8; li $v0, 9",
            "li $v0, 41",
        ]);
        emit!(self, "{service}; syscall");
    }
}
