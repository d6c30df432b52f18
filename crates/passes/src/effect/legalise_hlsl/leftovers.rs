//! Finds a resource that is still held or chosen where Vulkan forbids it, and says what it may be.

use lapidary_ir::grammar::{Capability, Opcode, StorageClass};
use lapidary_ir::{Holds, Module, Op, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::memory::root;
use crate::effect::Outcome;
use crate::globals::{binding, describe, instructions, name};

/// Whether a type is or holds a descriptor, or a pointer that must be known before the shader runs.
pub fn is_resource(module: &Module, ty: Type) -> bool {
    let declares = |capability| module.header.capabilities.contains(&capability);
    module.types.holds(ty).contains(Holds::HANDLE)
        && match module.types[ty] {
            TypeKind::Array { element, .. } => is_resource(module, element),
            TypeKind::Opaque { opcode, .. } => opcode == Opcode::TypeAccelerationStructureKHR,
            TypeKind::Pointer { class: StorageClass::StorageBuffer, .. } => {
                !declares(Capability::VariablePointers)
                    && !declares(Capability::VariablePointersStorageBuffer)
            }
            TypeKind::Pointer { class: StorageClass::Workgroup, .. } => {
                !declares(Capability::VariablePointers)
            }
            TypeKind::Struct(_) => true,
            _ => !declares(Capability::BindlessTextureNV),
        }
}

fn is_holder(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeKind::Pointer { class: StorageClass::Function | StorageClass::Private, pointee, .. }
        if is_resource(module, pointee))
}

/// Whether a module returns a resource or has the type of a variable for one, and so needs legalising.
pub fn holds_resources(module: &Module) -> bool {
    (0..module.types.count()).any(|index| is_holder(module, Type::at(index)))
        || module.functions.values().any(|function| is_resource(module, function.result))
}

pub fn check(module: &Module) -> Outcome {
    let is_undefined =
        |&it: &Value| module[it].op == Op::Undef && is_resource(module, module[it].ty);
    for inst in instructions(module) {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let params = module.edge(inst).map_or(&[][..], |(label, _)| module.params(label));
        let chooses = matches!(op, Op::Select | Op::Construct | Op::Insert).then_some(&inst);
        let chosen = params.iter().chain(chooses).find(|&&it| is_resource(module, module[it].ty));
        let holder = operands.iter().find(|&&it| is_holder(module, module[it].ty));
        if let Some(&value) = chosen.or(holder).or(operands.iter().find(|it| is_undefined(it))) {
            return Err(explain(module, root(module, value)));
        }
    }
    Ok(())
}

fn explain(module: &Module, value: Value) -> String {
    let mut sources = FxHashMap::<Value, Vec<Value>>::default();
    for inst in instructions(module) {
        if let (Op::Store, &[pointer, stored, ..]) = (module[inst].op, module.operands(inst)) {
            sources.entry(root(module, pointer)).or_default().push(stored);
        } else if let Some((label, args)) = module.edge(inst) {
            let pairs = module.params(label).iter().zip(args);
            pairs.for_each(|(&param, &arg)| sources.entry(param).or_default().push(arg));
        }
    }
    let (mut seen, mut work) = (FxHashSet::default(), vec![value]);
    while let Some(value) = work.pop() {
        if module.types.holds(module[value].ty).contains(Holds::HANDLE) && seen.insert(value) {
            work.extend(
                module.operands(value).iter().chain(sources.get(&value).into_iter().flatten()),
            );
        }
    }
    let reached =
        module.globals.iter().filter(|&&it| seen.contains(&it) && binding(module, it).is_some());
    let names: Vec<_> = reached.map(|&global| describe(module, global)).collect();
    let what =
        name(module, value).map_or("a resource".into(), |name| format!("the resource in `{name}`"));
    match &names[..] {
        [] => format!("cannot resolve {what}: it is never given a value"),
        [only] => {
            format!("cannot resolve {what}: it is a part of {only} that is chosen at run time")
        }
        _ => format!("cannot resolve {what}: it is chosen at run time from {}", names.join(", ")),
    }
}
