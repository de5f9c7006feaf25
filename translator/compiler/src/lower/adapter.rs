//! The functions that hold no guest code: adapters, and the stand-in for what has not been translated.

use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use target_lexicon::Architecture;

use mariner_runtime::native::TextSpan;

use super::calls::look_up_entry;
use super::context::{HAS_MISSED, TRUSTED, slot};
use super::signature::{Passed, Signature};
use crate::ir::Variable;
use crate::recover::guest::Convention;

/// Makes a function with one return. `body` is given the parameters, and gives the results.
fn define(
    isa: &dyn TargetIsa,
    output: &mut clif::Function,
    body: impl FnOnce(&mut FunctionBuilder, &[clif::Value]) -> Vec<clif::Value>,
) {
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(output, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let params = builder.block_params(entry).to_vec();
    let results = body(&mut builder, &params);
    builder.ins().return_(&results);
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
}

/// What is `passed`, from the register file. The address to stop at is the one that was called for.
fn load(builder: &mut FunctionBuilder, base: clif::Value, passed: &[Passed]) -> Vec<clif::Value> {
    let load = |&it: &Passed| match it {
        Passed::Base => base,
        Passed::StoppedAt => builder.ins().load(types::I32, TRUSTED, base, slot(Variable::TARGET)),
        Passed::Variable(variable) if variable.is_counter() || it.ty() == types::I32 => {
            builder.ins().load(it.ty(), TRUSTED, base, slot(variable))
        }
        Passed::Variable(variable) => builder.ins().uload32(TRUSTED, base, slot(variable)),
    };
    passed.iter().map(load).collect()
}

fn store(builder: &mut FunctionBuilder, base: clif::Value, passed: &[Passed], values: &[clif::Value]) {
    for (&it, &value) in passed.iter().zip(values) {
        match it {
            Passed::Base | Passed::StoppedAt => continue,
            Passed::Variable(variable) if variable.is_counter() || it.ty() == types::I32 => {
                builder.ins().store(TRUSTED, value, base, slot(variable))
            }
            Passed::Variable(variable) => builder.ins().istore32(TRUSTED, value, base, slot(variable)),
        };
    }
}

/// How the runtime calls a function of this convention: the parameters come from the register file, and the results go
/// there. It takes the base of guest memory and the function, and gives the next guest address.
pub fn adapter(isa: &dyn TargetIsa, convention: Convention, output: &mut clif::Function) {
    // The runtime enters in one way on x86-64, Windows included.
    let is_x86 = isa.triple().architecture == Architecture::X86_64;
    output.signature = clif::Signature::new(if is_x86 { CallConv::SystemV } else { isa.default_call_conv() });
    output.signature.params = vec![AbiParam::new(types::I64); 2];
    output.signature.returns = vec![AbiParam::new(types::I32)];
    define(isa, output, |builder, params| {
        let (base, function, signature) = (params[0], params[1], Signature::new(isa, convention));
        let args = load(builder, base, &signature.params);
        let imported = builder.import_signature(signature.to_clif());
        let call = builder.ins().call_indirect(imported, function, &args);
        let results = builder.inst_results(call).to_vec();
        store(builder, base, &signature.results, &results);
        vec![results[signature.result(Passed::StoppedAt)]]
    });
}

/// Stands in for the function at an address that has none, in the table of entries and in direct calls. The caller may
/// only have guessed that address, so this goes to the function that was meant if there is one. If not, it returns the
/// address with every register as it was. Its caller then deoptimises, unless that is where it expected a return.
pub fn miss(isa: &dyn TargetIsa, standard: Convention, span: TextSpan, output: &mut clif::Function) {
    let signature = Signature::new(isa, standard);
    output.signature = signature.to_clif();
    define(isa, output, |builder, params| {
        let base = params[0];
        let position = signature.params.iter().position(|&it| it == Passed::Variable(Variable::TARGET));
        let target = params[position.expect("the standard convention passes it")];
        let (function, is_translated) = look_up_entry(builder, span, base, target);
        let [found, missing] = [(); 2].map(|()| builder.create_block());
        builder.ins().brif(is_translated, found, &[], missing, &[]);
        builder.switch_to_block(found);
        let imported = builder.import_signature(signature.to_clif());
        builder.ins().return_call_indirect(imported, function, params);
        builder.switch_to_block(missing);
        let yes = builder.ins().iconst(types::I32, 1);
        builder.ins().store(TRUSTED, yes, base, HAS_MISSED);
        store(builder, base, &signature.params, params);
        load(builder, base, &signature.results)
    });
}
