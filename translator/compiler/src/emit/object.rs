//! Puts translated code into an object file, with a `main` that starts the runtime.

use cranelift_codegen::ir::{AbiParam, InstBuilder, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{DataId, Linkage, Module, ModuleError};
use cranelift_object::{ObjectBuilder, ObjectModule};
use mariner_runtime::image::Image;
use mariner_runtime::native::{Launch, Payload};

use super::target::Target;
use super::{debug_info, module};
use crate::compile::{Compiler, Extra, Progress};
use crate::options::{Error, Options, Settings, Tuning};

/// What the runtime's archive exports.
const RUNTIME_MAIN: &str = "mariner_main";

/// An object that becomes the program when it is linked with the runtime.
pub fn object(
    image: &Image,
    options: &Options,
    launch: Launch,
    target: &Target,
    progress: Progress,
) -> Result<Vec<u8>, Error> {
    let settings = Settings::new(image, options, Tuning::default());
    let isa = target.isa(!target.is_windows(), &settings.tuning)?;
    // A compiled executable has no label inside a function, so without its source a function's name says all.
    let extra = if image.source_map.files.is_empty() { Extra::Nothing } else { Extra::Lines };
    let (tables, compiled) = Compiler { extra, progress, ..Compiler::new(image, &settings, &*isa) }.whole_program()?;
    let builder = ObjectBuilder::new(isa, "program", cranelift_module::default_libcall_names());
    let mut object = ObjectModule::new(builder.map_err(Error::internal)?);
    let registers = module::data(&mut object, "mariner_registers", vec![0; module::POINTER_BYTES])?;
    let ids = module::define(&compiled, &mut object)?;
    let payload = Payload { image: image.clone(), tables, functions: compiled.described, launch };
    let payload = postcard::to_allocvec(&payload).map_err(Error::internal)?;
    let length = payload.len() as i64;
    let table = module::pointers(&mut object, "mariner_functions", &ids)?;
    let payload = module::data(&mut object, "mariner_payload", payload)?;
    define_main(&mut object, table, payload, length).map_err(Error::internal)?;
    let mut product = object.finish();
    debug_info::add(&mut product, image, &compiled.functions, &ids, options.debuggable.then_some(registers))?;
    product.emit().map_err(Error::internal)
}

fn define_main(module: &mut ObjectModule, table: DataId, payload: DataId, length: i64) -> Result<(), Box<ModuleError>> {
    let mut context = module.make_context();
    context.func.signature.params = vec![AbiParam::new(types::I32), AbiParam::new(types::I64)];
    context.func.signature.returns = vec![AbiParam::new(types::I32)];
    let main = module.declare_function("main", Linkage::Export, &context.func.signature)?;
    let mut signature = context.func.signature.clone();
    signature.params.extend([AbiParam::new(types::I64); 3]);
    let runtime = module.declare_function(RUNTIME_MAIN, Linkage::Import, &signature)?;

    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let mut args = builder.block_params(entry).to_vec();
    for data in [table, payload] {
        let symbol = module.declare_data_in_func(data, builder.func);
        args.push(builder.ins().symbol_value(types::I64, symbol));
    }
    args.push(builder.ins().iconst(types::I64, length));
    let runtime = module.declare_func_in_func(runtime, builder.func);
    // The runtime is linked statically, so a direct call reaches it.
    builder.func.dfg.ext_funcs[runtime].colocated = true;
    let call = builder.ins().call(runtime, &args);
    let status = builder.inst_results(call)[0];
    builder.ins().return_(&[status]);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());
    Ok(module.define_function(main, &mut context)?)
}
