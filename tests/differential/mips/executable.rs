//! Turns a generated program into a compiled executable's image, with release 2's instructions among its words.

use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{ByteOrder, Executable, Image, Mapping, MipsProgram, Program};
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::release2::{Added, Extended, InstructionSet, Meaning, Row, TABLE};
use mariner_runtime::mips::{Instruction, Op};

use super::{Generator, emit};
use crate::random::Dice;

/// The first line of such a program.
pub const MARK: &str = "# As an executable.";
/// The line by which it asks for the other byte order.
pub const BIG_ENDIAN: &str = "# Big-endian.";
/// The line by which a source program asks for the instructions that `--gnu` adds.
pub const GNU: &str = "# With release 2.";
/// `ori $zero, $zero, N` stands for an instruction that the assembler lacks, and `N` seeds its choice.
const STAND_IN: u32 = 0x3400_0000;

/// The four globals stand for the offset table, so the program changes what is guessed of it.
const GLOBAL_POINTER: u32 = 0x1001_0000 + 0x7ff0;
/// SIGILL, SIGTRAP and SIGFPE; then SIGBUS and SIGSEGV, for which code is translated in another way.
const SIGNALS: [u32; 5] = [4, 5, 8, 10, 11];

const VALUES: [u32; 8] = [8, 9, 10, 11, 12, 4, 2, 21];
const POINTERS: [u32; 3] = [19, 20, 30];

impl Generator<'_> {
    pub(super) fn release2(&mut self) {
        if self.dice.one_in(3) {
            self.floats();
        }
        emit!(self, "ori $zero, $zero, {}", self.dice.between(1, 0xffff));
        match self.dice.between(0, 7) {
            0 => emit!(
                self,
                "ll $t8, 0($s3); addiu $t8, $t8, 1; sc $t8, 0({}); addu $t6, $t6, $t8",
                self.dice.pick(&["$s3", "$s4"])
            ),
            1..=2 => emit!(self, "s.d $f0, doubles; s.d $f2, doubles + 8; s.d $f4, doubles + 16"),
            3 => emit!(self, "li $t8, 1; movf $t8, $zero, {}; addu $t6, $t6, $t8", self.dice.between(0, 1)),
            4 => {
                let tests = ["bc1t", "bc1f", "bltzal $t6,", "bgezal $t6,"];
                // Only the main program can spare `$ra`.
                let (test, over) = (self.dice.pick(&tests[..if self.procedure == 0 { 4 } else { 2 }]), self.label());
                emit!(self, "{test} {over}; addiu $t6, $t6, 3; addiu $t6, $t6, 5; {over}:");
            }
            _ => {
                let register = self.register();
                self.observe(register);
            }
        }
    }

    /// Sets `$gp`, saves and restores it, and reads the offset table through it.
    pub(super) fn position_independent(&mut self) {
        let (register, entry) = (self.register(), 4 * self.dice.between(0, 4) - 0x7ff0);
        emit!(self, "li $gp, {GLOBAL_POINTER:#x}; sw $gp, 8($sp)");
        match self.dice.between(0, 3) {
            0 => emit!(self, "addu $gp, $gp, {}", self.dice.pick(&["$zero", "$s0"])),
            1 => self.slot(),
            2 => emit!(self, "addiu $t8, $gp, 4; move $t9, $sp; sw $t8, 8($t9)"),
            _ => {}
        }
        if self.dice.one_in(2) {
            emit!(self, "lw $gp, 8($sp)");
        }
        let over = self.label();
        let jump = self.dice.pick(&["nop", "b {}", "bgez $t6, {}"]).replace("{}", &over);
        emit!(self, "{jump}; lw {register}, {entry}($gp); {over}:");
        self.observe(register);
    }

    /// The handler adds all the registers of the `ucontext` to its checksum, and goes on after the instruction. Each field
    /// has 64 bits, and both words are treated alike, so that byte order does not matter.
    pub(super) fn install_signal_handlers(&mut self) {
        self.tables += "action: .word 8, on_signal, 0, 0, 0, 0\n";
        for signal in &SIGNALS[..self.dice.pick(&[3, 5, 5])] {
            emit!(self, "li $a0, {signal}; la $a1, action; li $a2, 0; li $a3, 16; li $v0, 4194; syscall");
        }
        emit!(self, "b installed; nop; on_signal: addiu $t0, $a2, 40; addiu $t1, $a2, 296; move $t2, $a0");
        emit!(self, "add_up: lw $t3, 0($t0); addiu $t0, $t0, 4; bne $t0, $t1, add_up; addu $t2, $t2, $t3");
        for half in [0, 4] {
            emit!(self, "sw $t2, {}($a2); lw $t0, {}($a2)", 40 + 8 * 14 + half, 32 + half);
            emit!(self, "addiu $t1, $t0, 4; movn $t0, $t1, $t0; sw $t0, {}($a2)", 32 + half);
        }
        emit!(self, "jr $ra; nop; installed:");
    }

    /// Calls that use memory, and that take it away or protect it under a pointer.
    pub(super) fn linux_call(&mut self) {
        let mapping = "li $a0, 0; li $a1, 256; li $a2, 3; li $a3, 0x802; li $v0, 4210; syscall; addiu $s4, $v0, 64";
        match self.dice.between(0, 6) {
            0 => emit!(self, "li $a0, 0; la $a1, g0; li $a2, 5; li $v0, 4003; syscall"),
            1 => emit!(self, "{mapping}"),
            2 => emit!(self, "move $a0, {}; li $v0, 4283; syscall", self.register()),
            3 if self.is_mischievous() => {
                let call = self.dice.pick(&["li $v0, 4091", "li $a2, 1; li $v0, 4125"]);
                emit!(self, "{mapping}; sw $t6, 0($s4); move $a0, $v0; {call}; syscall");
            }
            _ => emit!(self, "li $a0, 1; la $a1, {}; li $a2, 8; li $v0, 4004; syscall", self.dice.pick(&["g0", "far"])),
        }
    }
}

pub fn add_release2(image: &mut Image, instruction_set: InstructionSet) -> &mut MipsProgram {
    let Program::Mips(program) = &mut image.program else { unreachable!("the program is MIPS") };
    program.settings.gnu = instruction_set == InstructionSet::Gnu;
    let rows = TABLE.iter().filter(|row| Extended::decode(row.pattern, instruction_set).is_some());
    let (alone, in_place): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| can_stand_alone(row));
    for (word, index) in program.text.iter_mut().flat_map(|segment| &mut segment.contents).zip(0..) {
        let mut dice = Dice::new(u64::from(*word));
        if *word >> 16 == STAND_IN >> 16 {
            *word = instance(dice.pick(&alone), &mut dice);
        } else if let Some(plain) = Instruction::decode(*word).filter(|_| index % 3 == 0)
            && let Some(row) = in_place.iter().find(|row| row.like == plain.op)
        {
            *word |= row.pattern;
        }
    }
    program
}

pub fn convert(image: &mut Image, byte_order: ByteOrder) {
    let program = add_release2(image, InstructionSet::Release2);
    let mapping = |first, last, is_writable: bool| Mapping {
        region: Region { first, last },
        is_writable,
        is_executable: !is_writable,
    };
    let mappings = vec![mapping(0x0040_0000, 0x0047_ffff, false), mapping(0x1000_0000, 0x1003_ffff, true)];
    if byte_order == ByteOrder::Big {
        let words = program.data.iter_mut().flat_map(|segment| segment.contents.as_chunks_mut::<4>().0);
        words.for_each(|word| word.reverse());
    }
    let name = "generated".into();
    let (entry, text, data) = (program.entry, std::mem::take(&mut program.text), std::mem::take(&mut program.data));
    image.program =
        Program::Linux(Executable { name, entry, text, data, mappings, byte_order, ..Executable::default() });
}

/// The others take the place of the instruction that they are like.
fn can_stand_alone(row: &Row) -> bool {
    row.meaning != Meaning::Likely && !matches!(row.like, Op::Jr | Op::Jalr | Op::Syscall)
}

fn instance(row: &Row, dice: &mut Dice) -> u32 {
    let mut word = row.pattern | dice.word() as u32 & !row.mask;
    let is_indexed = matches!(row.meaning, Meaning::Added(Added::LoadIndexed | Added::StoreIndexed));
    let operands = if matches!(row.meaning, Meaning::Added(_)) { row.operands } else { row.like.row().operands };
    for (&operand, position) in operands.iter().zip(0..) {
        let bits = match operand {
            Operand::Read(_) if is_indexed => operand.encode(if position == 1 { 0 } else { dice.pick(&POINTERS) }),
            Operand::Read(_) | Operand::Write(_) | Operand::Update(_) => operand.encode(dice.pick(&VALUES)),
            Operand::Memory => dice.pick(&POINTERS) << 21,
            Operand::Control if row.like == Op::Mfc0 => operand.encode(dice.pick(&[29, 29, 29, 1])),
            Operand::Control => operand.encode(dice.pick(&[31, 31, 31, 25, 28])),
            Operand::WriteFlag => operand.encode(dice.between(0, 1) as u32),
            Operand::ShiftAmount => continue,
            _ => operand.encode(2 * dice.between(0, 2) as u32),
        };
        word = word & !operand.bits() | bits;
    }
    word
}
