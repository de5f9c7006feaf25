//! The functions that hold no guest code: adapters, and the stand-in for what has not been translated.

use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, Signature, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use target_lexicon::Architecture;

use mariner_runtime::native::TextSpan;

use super::calls::look_up_entry;
use super::context::{TRUSTED, slot};
use super::{signature, type_of};
use crate::ir::{Variable, Variables};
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

fn load(
    builder: &mut FunctionBuilder,
    base: clif::Value,
    first: clif::Value,
    variables: Variables,
) -> Vec<clif::Value> {
    let loaded = variables.iter().map(|variable| builder.ins().load(type_of(variable), TRUSTED, base, slot(variable)));
    [first].into_iter().chain(loaded).collect()
}

fn store(builder: &mut FunctionBuilder, base: clif::Value, variables: Variables, values: &[clif::Value]) {
    variables
        .iter()
        .zip(values)
        .for_each(|(variable, &value)| _ = builder.ins().store(TRUSTED, value, base, slot(variable)));
}

/// How the runtime calls a function of this convention: the parameters come from the register file, and the results go
/// there. It takes the base of guest memory and the function, and gives the next guest address.
pub fn adapter(isa: &dyn TargetIsa, convention: Convention, output: &mut clif::Function) {
    // The runtime enters in one way on x86-64, Windows included.
    let is_x86 = isa.triple().architecture == Architecture::X86_64;
    output.signature = Signature::new(if is_x86 { CallConv::SystemV } else { isa.default_call_conv() });
    output.signature.params = vec![AbiParam::new(types::I64); 2];
    output.signature.returns = vec![AbiParam::new(types::I32)];
    define(isa, output, |builder, params| {
        let (base, function) = (params[0], params[1]);
        let args = load(builder, base, base, convention.params);
        let signature = builder.import_signature(signature(convention));
        let call = builder.ins().call_indirect(signature, function, &args);
        let results = builder.inst_results(call).to_vec();
        store(builder, base, convention.results, &results[1..]);
        results[..1].to_vec()
    });
}

/// Stands in for the function at an address that has none, in the table of entries and in direct calls. The caller may
/// only have guessed that address, so this goes to the function that was meant if there is one. If not, it returns the
/// address with every register as it was. Its caller then deoptimises, unless that is where it expected a return.
pub fn miss(isa: &dyn TargetIsa, standard: Convention, span: TextSpan, output: &mut clif::Function) {
    output.signature = signature(standard);
    define(isa, output, |builder, params| {
        let base = params[0];
        let position = standard.params.iter().position(|it| it == Variable::TARGET);
        let target = params[1 + position.expect("the standard convention passes it")];
        let (function, is_translated) = look_up_entry(builder, span, base, target);
        let [found, missing] = [(); 2].map(|()| builder.create_block());
        builder.ins().brif(is_translated, found, &[], missing, &[]);
        builder.switch_to_block(found);
        let signature = builder.import_signature(signature(standard));
        builder.ins().return_call_indirect(signature, function, params);
        builder.switch_to_block(missing);
        store(builder, base, standard.params, &params[1..]);
        [load(builder, base, target, standard.results), vec![base]].concat()
    });
}
