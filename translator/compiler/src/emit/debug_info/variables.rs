//! Describes the guest's registers and labelled data as variables.

use gimli::write::{Address, AttributeValue, DwarfUnit, Expression, UnitEntryId};
use mariner_runtime::image::{Image, Program, SymbolKind};
use mariner_runtime::mips::Register;
use mariner_runtime::native::{ACCUMULATOR, CONTEXT_OFFSET};

use super::{add_entry, named};
use crate::ir::Variable;
use crate::lower;

/// `pointer` holds the context's address. A register's name has no `$`, which debuggers keep for the host's.
pub fn describe(dwarf: &mut DwarfUnit, image: &Image, pointer: Address) {
    let home = |index: usize| (CONTEXT_OFFSET as i64 + i64::from(lower::slot(Variable(index as u8)))) as u64;
    let in_memory = |offset: u32| CONTEXT_OFFSET as u64 + u64::from(offset);
    let data = image.symbols.all().iter().filter(|symbol| symbol.kind == SymbolKind::Data);
    let mut variables: Vec<(String, u64, UnitEntryId)> = Vec::new();
    if let Program::Marie(_) = image.program {
        let word = base_type(dwarf, "short", gimli::DW_ATE_signed, 2);
        variables.push(("AC".into(), home(ACCUMULATOR), word));
        variables.extend(data.map(|label| (label.name.clone(), in_memory(2 * label.address.0), word)));
    } else {
        let (word, byte) =
            (base_type(dwarf, "int", gimli::DW_ATE_signed, 4), base_type(dwarf, "char", gimli::DW_ATE_signed_char, 1));
        let float = base_type(dwarf, "float", gimli::DW_ATE_float, 4);
        variables.extend(Register::all().map(|it| {
            (it.to_string().replace(['$', ' '], ""), home(it.index()), if it.is_float() { float } else { word })
        }));
        variables.extend(data.map(|label| {
            // An image does not say which directive made its data, so whole words are taken for integers.
            let ty = match (label.address.0 % 4, label.size) {
                (0, 0 | 4) => word,
                (0, size) if size % 4 == 0 => array(dwarf, word, size / 4),
                (_, size) => array(dwarf, byte, size),
            };
            (label.name.clone(), in_memory(label.address.0), ty)
        }));
    }
    for (name, offset, ty) in variables {
        let mut location = Expression::new();
        location.op_addr(pointer);
        location.op_deref();
        location.op_plus_uconst(offset);
        let attributes = [named(&name), of_type(ty), (gimli::DW_AT_location, AttributeValue::Exprloc(location))];
        add_entry(dwarf, dwarf.unit.root(), gimli::DW_TAG_variable, attributes);
    }
}

fn of_type(ty: UnitEntryId) -> (gimli::DwAt, AttributeValue) {
    (gimli::DW_AT_type, AttributeValue::UnitRef(ty))
}

fn base_type(dwarf: &mut DwarfUnit, name: &str, encoding: gimli::DwAte, bytes: u8) -> UnitEntryId {
    let attributes = [
        named(name),
        (gimli::DW_AT_encoding, AttributeValue::Encoding(encoding)),
        (gimli::DW_AT_byte_size, AttributeValue::Data1(bytes)),
    ];
    add_entry(dwarf, dwarf.unit.root(), gimli::DW_TAG_base_type, attributes)
}

fn array(dwarf: &mut DwarfUnit, element: UnitEntryId, count: u32) -> UnitEntryId {
    let array = add_entry(dwarf, dwarf.unit.root(), gimli::DW_TAG_array_type, [of_type(element)]);
    add_entry(dwarf, array, gimli::DW_TAG_subrange_type, [(gimli::DW_AT_count, AttributeValue::Udata(count.into()))]);
    array
}
