//! Removes what would keep a call from being inlined, and mends the calls that must stay.

use lapidary_ir::grammar::{Decoration, FunctionControl};
use lapidary_ir::{Builder, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::leftovers::is_holder;
use crate::fix_call_arguments::copy_in_and_out;
use lapidary_analysis::calls::instructions;
use lapidary_pass::Result;

/// `globallycoherent` on a parameter describes the resource in it, whose own variable says the same.
pub fn forget_qualifiers(module: &mut Module) {
    let params = module.functions.values().flat_map(|function| module.params(function.entry));
    let holders: Vec<_> = params.copied().filter(|&it| is_holder(module, module[it].ty)).collect();
    for param in holders {
        module.retain_decorations(param, |it| {
            it != Decoration::Coherent && it != Decoration::Volatile
        });
    }
}

/// Moves each `discard` of a function that is still called into a function of its own, since a
/// loop's continuing part may call one but not hold one. Gives whether there were any.
pub fn wrap_discards(module: &mut Module) -> bool {
    let ends_invocation =
        |op| matches!(op, Op::Discard | Op::Terminate | Op::IgnoreIntersection | Op::TerminateRay);
    let mut callees: Vec<_> = instructions(module).filter_map(|it| module.callee(it)).collect();
    callees.sort_unstable();
    callees.dedup();
    let mut wrappers = FxHashMap::default();
    for func in callees {
        let (body, mut out) = (std::mem::take(&mut module.functions[func].body), Vec::new());
        for inst in body {
            let op = module[inst].op;
            if ends_invocation(op) {
                let wrapper = *wrappers.entry(op).or_insert_with(|| wrapper(module, op));
                Builder::with_origin(module, &mut out, inst).inst(Op::Call, Type::VOID, &[wrapper]);
                module[inst].op = Op::Unreachable;
            }
            out.push(inst);
        }
        module.functions[func].body = out;
    }
    !wrappers.is_empty()
}

fn wrapper(module: &mut Module, terminator: Op) -> Value {
    let (func, inst) =
        (module.add_function(&[], Type::VOID), module.add(terminator, Type::VOID, &[]));
    module.functions[func].body.push(inst);
    module.functions[func].control = FunctionControl::DontInline;
    module.functions[func].value
}

/// Passes a local copy for each argument that poses as a local, and writes it back afterwards. That
/// is what `inout` means in HLSL.
pub fn copy_cast_arguments(module: &mut Module) -> Result {
    if instructions(module).any(|inst| module[inst].op == Op::Call) {
        copy_in_and_out(module, Module::cast_source)?;
        super::casts::remove_unused(module);
    }
    Ok(())
}
