//! Puts a translation's functions and data into a Cranelift module, of either kind.

use cranelift_codegen::ir::Signature;
use cranelift_module::{DataDescription, DataId, FuncId, Linkage, Module, ModuleReloc};
use mariner_runtime::native::Functions;
use rustc_hash::FxHashMap;

use crate::compile::{Call, Compiled};
use crate::options::Error;

pub const POINTER_BYTES: usize = 8;
/// Hot loops then lie the same way in the processor's fetch blocks wherever their function is put.
const LOOP_ALIGNMENT: u64 = 64;
const FUNCTION_ALIGNMENT: u64 = 16;

/// Links each call by the guest address that it names.
pub fn define(compiled: &Compiled, module: &mut dyn Module) -> Result<Vec<FuncId>, Error> {
    // The functions come as machine code, so the module never reads their signatures.
    let signature = Signature::new(module.isa().default_call_conv());
    let mut declare =
        |index| module.declare_function(&format!("guest{index}"), Linkage::Local, &signature).map_err(Error::internal);
    let ids = (0..compiled.functions.len()).map(&mut declare).collect::<Result<Vec<_>, _>>()?;
    let entered_at: FxHashMap<u32, u32> = compiled.described.entries.iter().map(|it| (it.pc.0, it.function)).collect();
    let (kind, addend) = Call::relocation(module.isa());
    let link = |call: &Call| {
        let callee = entered_at.get(&call.target.0).copied().unwrap_or(Functions::MISS);
        ModuleReloc { offset: call.offset, kind, name: ids[callee as usize].into(), addend }
    };
    for (function, &id) in compiled.functions.iter().zip(&ids) {
        let alignment = if function.has_loop { LOOP_ALIGNMENT } else { FUNCTION_ALIGNMENT };
        let relocations: Vec<_> = function.calls.iter().map(link).chain(function.other_relocations.clone()).collect();
        module.define_function_bytes(id, alignment, &function.code, &relocations).map_err(Error::internal)?;
    }
    Ok(ids)
}

/// Enough memory for [`define`], which may add a veneer for each call, and maps a whole function anew when part of it
/// would fit.
pub fn most_bytes(compiled: &Compiled) -> usize {
    const VENEER: usize = 32;
    const LARGEST_PAGE: usize = 64 << 10;
    let sizes = compiled.functions.iter().map(|it| it.code.len() + VENEER * it.calls.len());
    2 * sizes.map(|size| size + LOOP_ALIGNMENT as usize).sum::<usize>() + 2 * LARGEST_PAGE
}

pub fn data(module: &mut dyn Module, name: &str, bytes: Vec<u8>) -> Result<DataId, Error> {
    let mut description = DataDescription::new();
    description.define(bytes.into());
    add(module, name, description)
}

/// A table of the addresses of functions.
pub fn pointers(module: &mut dyn Module, name: &str, functions: &[FuncId]) -> Result<DataId, Error> {
    let mut description = DataDescription::new();
    description.define(vec![0; functions.len() * POINTER_BYTES].into());
    for (index, &function) in functions.iter().enumerate() {
        let function = module.declare_func_in_data(function, &mut description);
        description.write_function_addr((index * POINTER_BYTES) as u32, function);
    }
    add(module, name, description)
}

fn add(module: &mut dyn Module, name: &str, mut description: DataDescription) -> Result<DataId, Error> {
    description.set_align(POINTER_BYTES as u64);
    let id = module.declare_data(name, Linkage::Local, true, false).map_err(Error::internal)?;
    module.define_data(id, &description).map_err(Error::internal)?;
    Ok(id)
}
