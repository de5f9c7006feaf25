//! Puts a translation's functions and data into a Cranelift module, of either kind.

use cranelift_codegen::ir::Signature;
use cranelift_module::{DataDescription, DataId, FuncId, Linkage, Module, ModuleReloc, ModuleRelocTarget};
use mariner_runtime::native::Increment;
use rustc_hash::FxHashMap;

use crate::compile::Compiled;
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
    let entered_at: FxHashMap<u32, u32> = compiled.increment.entries.iter().map(|it| (it.pc.0, it.function)).collect();
    let link = |relocation: &ModuleReloc| match relocation.name {
        ModuleRelocTarget::User { namespace: 0, index: address } => {
            let function = entered_at.get(&address).copied().unwrap_or(Increment::MISS);
            ModuleReloc { name: ids[function as usize].into(), ..*relocation }
        }
        _ => relocation.clone(),
    };
    for (function, &id) in compiled.functions.iter().zip(&ids) {
        let alignment = if function.has_loop { LOOP_ALIGNMENT } else { FUNCTION_ALIGNMENT };
        let relocations: Vec<_> = function.relocations.iter().map(link).collect();
        module.define_function_bytes(id, alignment, &function.code, &relocations).map_err(Error::internal)?;
    }
    Ok(ids)
}

/// Enough memory for [`define`], which may add a veneer for each call, and maps a whole function anew when part of it
/// would fit.
pub fn most_bytes(compiled: &Compiled) -> usize {
    const VENEER: usize = 32;
    const LARGEST_PAGE: usize = 64 << 10;
    let sizes = compiled.functions.iter().map(|it| it.code.len() + VENEER * it.relocations.len());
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
