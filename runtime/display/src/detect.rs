//! Finds out from a program itself which devices it wants.

use mariner_runtime::image::{Address, Image, MarieProgram, MipsProgram, Program, SourceFile};
use mariner_runtime::marie;
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Class, Instruction, Op, Register, Service};

use crate::header::Header;
use crate::{Bitmap, Size};

const MARIE_SOURCE: &str = "as in MARIE.js";

/// What the user has said about the bitmap. It outweighs the program's comments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Whether there should be a bitmap even if nothing describes one.
    pub is_wanted: bool,
    pub size: Option<Size>,
    pub unit: Option<Size>,
    pub base: Option<Address>,
}

impl Request {
    /// The bitmap to use, if any, and where its settings came from.
    pub fn resolve(self, image: &Image) -> Result<Option<(Bitmap, String)>, String> {
        let has_settings = self.size.is_some() || self.unit.is_some() || self.base.is_some();
        let Program::Mips(program) = &image.program else {
            if has_settings {
                return Err("MARIE's display is always 16x16, at F00".into());
            }
            return Ok((self.is_wanted || bitmap(image).is_some()).then(|| (Bitmap::MARIE, MARIE_SOURCE.into())));
        };
        let (found, source) = match bitmap(image) {
            Some(described) => described,
            None if self.is_wanted || has_settings => {
                let base = likely_base(&image.source_map.files);
                (Bitmap { base, ..Bitmap::MARS_DEFAULT }, "by default, since no comment describes it".into())
            }
            None => return Ok(None),
        };
        let (size, unit) = (self.size.unwrap_or(found.size), self.unit.unwrap_or(found.unit));
        let base = self.base.unwrap_or(found.base);
        if !size.width.is_multiple_of(unit.width) || !size.height.is_multiple_of(unit.height) {
            return Err(format!("a display of {size} pixels is no whole number of {unit} units"));
        }
        if !program.settings.memory_config.layout().writable().iter().any(|region| region.contains(base)) {
            return Err(format!("the display's base, {:#x}, is not in memory; set `--display-base`", base.0));
        }
        let source = match (self.size.and(self.unit).and(self.base), has_settings) {
            (Some(_), _) => "from flags".into(),
            (None, true) => format!("from flags, and otherwise {source}"),
            (None, false) => source,
        };
        Ok(Some((Bitmap { size, unit, base }, source)))
    }
}

/// The bitmap that the program's comments describe, and the place of the first of them.
fn bitmap(image: &Image) -> Option<(Bitmap, String)> {
    let files = &image.source_map.files;
    match &image.program {
        Program::Mips(_) => files.iter().find_map(|file| {
            let (header, line) = Header::of(&file.text)?;
            Some((header.bitmap(|| likely_base(files)), format!("from the comment at {}:{line}", file.name)))
        }),
        Program::Linux(_) => None,
        Program::Marie(program) => draws(program, files).then(|| (Bitmap::MARIE, MARIE_SOURCE.into())),
    }
}

/// The base that a program most likely draws at, when nothing says.
fn likely_base(files: &[SourceFile]) -> Address {
    let is_named = |base: &Address| files.iter().any(|file| file.text.contains(&format!("{:#x}", base.0)));
    [0x1000_8000, 0x1004_0000, 0x1000_0000].map(Address).into_iter().find(is_named).unwrap_or(Bitmap::MARS_DEFAULT.base)
}

/// The service whose number the instruction loads into `$v0`.
fn service_set_by(word: u32) -> Option<Service> {
    let service = Service::from_number(word & 0xffff)?;
    let found = Instruction::decode(word).filter(|found| matches!(found.op, Op::Addi | Op::Addiu | Op::Ori))?;
    ([Field::S, Field::T].map(|field| found.general(field)) == [Register::ZERO, Register::V0]).then_some(service)
}

/// Whether the program loads the number of a MIDI service into `$v0`, for a syscall.
pub fn plays_notes(program: &MipsProgram) -> bool {
    let is_note = |word| matches!(service_set_by(word), Some(Service::StartNote | Service::PlayNote));
    program.words().any(|(pc, word)| is_note(word) && may_reach_syscall(program, pc))
}

/// Compilers keep any value in `$v0`. One that is computed with, overwritten or returned is no service's number.
fn may_reach_syscall(program: &MipsProgram, set_at: Address) -> bool {
    let following = (1..=64).map_while(|index| Instruction::decode(program.word_at(set_at.offset(4 * index))?));
    for instruction in following {
        let effects = instruction.effects();
        match instruction.op {
            Op::Syscall | Op::J | Op::Jal | Op::Jalr => break,
            Op::Jr => return false,
            _ if (effects.reads | effects.writes).contains(Register::V0) => return false,
            _ if instruction.op.row().class() == Class::Branch => break,
            _ => {}
        }
    }
    true
}

/// Whether the program asks for the time, or makes a syscall whose number is not plain to see.
pub(crate) fn may_read_clock(image: &Image) -> bool {
    let Program::Mips(program) = &image.program else { return false };
    let mut is_number_plain = false;
    let may_read = |(pc, word): (Address, u32)| {
        let Some(instruction) = Instruction::decode(word) else { return false };
        is_number_plain &= image.symbols.at(pc).is_none();
        let was_plain = is_number_plain;
        if instruction.op == Op::Syscall || instruction.effects().writes.contains(Register::V0) {
            is_number_plain = service_set_by(word).is_some();
        }
        service_set_by(word) == Some(Service::Time) || (instruction.op == Op::Syscall && !was_plain)
    };
    program.settings.self_modifying || program.words().any(may_read)
}

/// Whether the source names the address of a keyboard word.
pub fn names_keyboard(image: &Image) -> bool {
    let names = |text: String| text.contains("0xffff0000") || text.contains("0xffff0004");
    image.source_map.files.iter().any(|file| names(file.text.to_ascii_lowercase()))
}

/// Whether a MARIE program both holds an address in the display and speaks of one.
fn draws(program: &MarieProgram, files: &[SourceFile]) -> bool {
    let is_pixel = |word: &u16| {
        let opcode = marie::Instruction::decode(*word).map(|instruction| instruction.op);
        word & 0xf00 == 0xf00 && matches!(opcode, Some(marie::Op::JnS | marie::Op::Store | marie::Op::LoadImmi))
    };
    let speaks = |text: String| ["display", "screen", "pixel"].iter().any(|word| text.contains(word));
    program.origin.0 as usize + program.words.len() <= Bitmap::MARIE.base.0 as usize
        && program.words.iter().any(is_pixel)
        && files.iter().any(|file| speaks(file.text.to_ascii_lowercase()))
}
