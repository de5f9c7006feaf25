//! A program as text: its words, their disassembly, and the listing that sets them beside the source.

use std::fmt::Write;

use mariner_runtime::image::{self, Address, Image, Program, Span};
use mariner_runtime::marie;
use mariner_runtime::marie::instruction::Operand as MarieOperand;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::{Added, Extended, FLOAT_CONDITIONS};
use mariner_runtime::mips::{Instruction, Register};

/// One word a line, in hex: MIPS user text up to its first gap, or the whole MARIE image.
pub fn words(image: &Image) -> String {
    match &image.program {
        Program::Marie(program) => program.words.iter().map(|word| format!("{word:04x}\n")).collect(),
        Program::Linux(executable) => executable
            .text
            .iter()
            .take(1)
            .flat_map(|segment| &segment.contents)
            .map(|word| format!("{word:08x}\n"))
            .collect(),
        Program::Mips(program) => {
            let start = Address(program.settings.memory_config.layout().text.first);
            let first = program.text.iter().filter(|segment| segment.start == start);
            first.flat_map(|segment| &segment.contents).map(|word| format!("{word:08x}\n")).collect()
        }
    }
}

/// Address, word, disassembly and source line of every word, under its labels.
pub fn listing(image: &Image) -> String {
    let rows: Box<dyn Iterator<Item = (Address, String)>> = match &image.program {
        Program::Mips(_) | Program::Linux(_) => {
            Box::new(image::words(image.program.mips_text()).map(|(address, word)| {
                (address, format!("{:08x}  {word:08x}  {:<32}", address.0, disassemble_mips(word, address, image)))
            }))
        }
        Program::Marie(program) => Box::new(program.words.iter().zip(0..).map(|(&word, index)| {
            let address = program.origin.offset(index);
            let is_data = image.source_map.origin(address).is_some_and(|origin| origin.is_data);
            let meaning = if is_data { format!("DEC {}", word as i16) } else { disassemble_marie(word, image) };
            (address, format!("{:03X}  {word:04X}  {meaning:<20}", address.0))
        })),
    };
    let files = &image.source_map.files;
    let lines: Vec<Vec<&str>> = files.iter().map(|file| file.text.lines().collect()).collect();
    let source = |span: Span| {
        let file = span.file.0 as usize;
        let statement = lines[file][span.line as usize - 1].chars().skip(span.column as usize - 1);
        format!("{}:{}  {}", files[file].name, span.line, statement.take(span.length as usize).collect::<String>())
    };
    let mut symbols = image.symbols.all().iter().peekable();
    let mut text = String::new();
    for (address, row) in rows {
        while let Some(symbol) = symbols.next_if(|symbol| symbol.address <= address) {
            if symbol.address == address {
                let _ = writeln!(text, "{}:", symbol.name);
            }
        }
        let origin = image.source_map.origin(address).filter(|origin| origin.address == address);
        let row = format!("  {row}  {}", origin.map(|origin| source(origin.span)).unwrap_or_default());
        let _ = writeln!(text, "{}", row.trim_end());
    }
    text
}

/// The machine instruction `word` at `pc`, with targets named by the labels of `image`.
pub fn disassemble_mips(word: u32, pc: Address, image: &Image) -> String {
    let Some(instruction) = Extended::decode(word, image.program.instruction_set()) else {
        return format!(".word {word:#010x}");
    };
    let written = instruction.operands().iter().filter(|operand| operand.default() != Some(operand.extract(word)));
    let mut operands: Vec<_> =
        written.map(|&operand| mips_operand(Instruction { word, ..*instruction }, operand, pc, image)).collect();
    let mut mnemonic = instruction.mnemonic().to_owned();
    let (lowest, size) = (instruction.field(Field::A), instruction.field(Field::D) + 1);
    match instruction.added() {
        Some(Added::Extract) => operands.extend([lowest, size].map(|number| number.to_string())),
        Some(Added::Insert) => operands.extend([lowest, size.saturating_sub(lowest)].map(|number| number.to_string())),
        Some(Added::LoadIndexed | Added::StoreIndexed) => {
            operands = vec![operands[0].clone(), format!("{}({})", operands[1], operands[2])];
        }
        Some(Added::Compare) => mnemonic = mnemonic.replace("cond", FLOAT_CONDITIONS[word as usize & 15]),
        _ => {}
    }
    format!("{mnemonic} {}", operands.join(", ")).trim_end().to_owned()
}

fn mips_operand(instruction: Instruction, operand: Operand, pc: Address, image: &Image) -> String {
    use Operand::*;
    let value = operand.extract(instruction.word);
    let named = |target: Address| image.symbols.at(target).map_or(format!("{:#010x}", target.0), |it| it.name.clone());
    match operand {
        Read(_) | Write(_) | Update(_) | Link => Register::general(value).to_string(),
        ReadSingle(_) | WriteSingle(_) | UpdateSingle(_) | ReadDouble(_) | WriteDouble(_) | UpdateDouble(_) => {
            Register::float(value).to_string()
        }
        Control => format!("${value}"),
        ReadFlag | WriteFlag | ShiftAmount | BreakCode => value.to_string(),
        Signed16 => instruction.signed_immediate().to_string(),
        Unsigned16 => format!("{value:#x}"),
        Memory => format!("{}({})", instruction.signed_immediate(), instruction.general(Field::S)),
        JumpTarget => named(instruction.jump_target(pc)),
        BranchTarget => named(match &image.program {
            Program::Mips(program) if program.far_branches.contains_key(&pc) => program.far_branches[&pc],
            _ => instruction.branch_target(pc),
        }),
    }
}

/// The MARIE instruction `word`, with its address named by the labels of `image`.
pub fn disassemble_marie(word: u16, image: &Image) -> String {
    let Some(marie::Instruction { op, operand }) = marie::Instruction::decode(word) else {
        return format!("HEX {word:04X}");
    };
    let mnemonic = op.row().mnemonic;
    match (op.row().operand, image.symbols.at(Address(operand.into()))) {
        (MarieOperand::Ignored, _) => mnemonic.to_owned(),
        _ if op == marie::Op::LoadImmi && operand == 0 => "Clear".to_owned(),
        // An operand that starts with a letter would be a label.
        (MarieOperand::Literal, _) | (_, None) if operand >= 0xa00 => format!("{mnemonic} {operand:04X}"),
        (MarieOperand::Literal, _) | (_, None) => format!("{mnemonic} {operand:03X}"),
        (_, Some(symbol)) => format!("{mnemonic} {}", symbol.name),
    }
}
