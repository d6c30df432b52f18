//! Removes what would keep a call from being inlined, and mends the calls that must stay.

use lapidary_ir::grammar::{Decoration, FunctionControl, StorageClass};
use lapidary_ir::{Builder, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::leftovers::is_holder;
use crate::analysis::memory::Memory;
use crate::effect::Outcome;
use crate::globals::{instructions, rewrite_bodies};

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
                Builder { module, body: &mut out, origin: Some(inst) }.inst(
                    Op::Call,
                    Type::VOID,
                    &[wrapper],
                );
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
pub fn copy_cast_arguments(module: &mut Module) -> Outcome {
    if instructions(module).all(|inst| module[inst].op != Op::Call) {
        return Ok(());
    }
    let mut memory = Memory::new(module, false);
    rewrite_bodies(module, |builder, inst| {
        let mut copies = Vec::new();
        let count = if builder.module[inst].op == Op::Call {
            builder.module.operands(inst).len()
        } else {
            0
        };
        for position in 1..count {
            let module = &*builder.module;
            let arg = module.operands(inst)[position];
            let is_local =
                module.types.storage_class(module[arg].ty) == Some(StorageClass::Function);
            let (true, Some(pointer), Some(ty)) =
                (is_local, module.cast_source(arg), module.pointee(arg))
            else {
                continue;
            };
            let local = builder.local(ty, None);
            copy(builder, local, pointer)?;
            builder.module.operands_mut(inst)[position] = local;
            if !memory.object(builder.module, pointer).is_constant() {
                copies.push((pointer, local));
            }
        }
        builder.body.push(inst);
        copies.into_iter().try_for_each(|(pointer, local)| copy(builder, pointer, local))
    })?;
    super::casts::remove_unused(module);
    Ok(())
}

fn copy(builder: &mut Builder, target: Value, source: Value) -> Outcome {
    let (value, ty) = (builder.load(source), builder.module.pointee(target));
    let value = builder.convert(value, ty.ok_or("an argument is no pointer")?)?;
    builder.store(target, value);
    Ok(())
}
