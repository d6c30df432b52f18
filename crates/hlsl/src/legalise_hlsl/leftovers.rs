//! Finds what is still illegal: a resource that is held or chosen where Vulkan forbids it, an operand
//! that must be a constant, or a cast.

use lapidary_ir::grammar::{Capability, Opcode, StorageClass};
use lapidary_ir::{Func, Holds, Line, Module, Op, TexOperand, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptors::as_element;
use lapidary_analysis::addresses::root;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::{binding, describe, innermost, name};
use lapidary_analysis::places::descriptor_levels;
use lapidary_pass::Result;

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

/// Whether a type is that of a variable for a resource.
pub fn is_holder(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeKind::Pointer { class: StorageClass::Function | StorageClass::Private, pointee, .. }
        if is_resource(module, pointee))
}

/// Whether a module returns a resource or has a variable for one, and so needs legalising.
pub fn holds_resources(module: &Module) -> bool {
    let mut values = module.globals.iter().copied().chain(instructions(module));
    module.functions.values().any(|function| is_resource(module, function.result))
        || ((0..module.types.count()).any(|index| is_holder(module, Type::at(index)))
            && values.any(|value| is_holder(module, module[value].ty)))
}

/// Something illegal.
pub struct Fault {
    pub func: Func,
    inst: Value,
    /// What must be resolved to make it legal.
    pub value: Value,
    kind: Kind,
}

enum Kind {
    Resource,
    /// With what a message calls the operand.
    NoConstant(&'static str),
    Cast,
    RayQueryCopy,
}

/// Every fault, function by function.
pub fn find(module: &Module) -> Vec<Fault> {
    let mut is_global = module.table::<bool>();
    module.globals.iter().for_each(|&global| is_global[global] = true);
    let is_constant = |value: Value| {
        is_global[value] || (module[value].op.is_constant() && module[value].op != Op::Undef)
    };
    let mut faults = Vec::new();
    for (func, function) in &module.functions {
        for &inst in &function.body {
            let mut add = |value, kind| faults.push(Fault { func, inst, value, kind });
            if let Some(value) = stray_resource(module, inst) {
                add(root(module, value), Kind::Resource);
            } else if module.cast_source(inst).is_some() {
                add(inst, Kind::Cast);
            } else if module[inst].op == Op::Load && is_ray_query(module, module[inst].ty) {
                add(inst, Kind::RayQueryCopy);
            } else if let Some((value, what)) =
                fixed_operand(module, inst).filter(|it| !is_constant(it.0))
            {
                add(value, Kind::NoConstant(what));
            }
        }
    }
    faults
}

fn is_ray_query(module: &Module, ty: Type) -> bool {
    matches!(
        module.types[innermost(module, ty)],
        TypeKind::Opaque { opcode: Opcode::TypeRayQueryKHR, .. }
    )
}

/// A resource that an instruction chooses, keeps in a variable or leaves undefined.
fn stray_resource(module: &Module, inst: Value) -> Option<Value> {
    let (op, operands) = (module[inst].op, module.operands(inst));
    let params = module.edge(inst).map_or(&[][..], |(label, _)| module.params(label));
    let chooses = matches!(op, Op::Select | Op::Construct | Op::Insert).then_some(&inst);
    let chosen = params.iter().chain(chooses).find(|&&it| is_resource(module, module[it].ty));
    // A library passes textures in variables, which are resolved once it is linked.
    let is_linked = |it: Value| {
        module.header.capabilities.contains(&Capability::Linkage)
            && module.pointee(it).is_some_and(|ty| module.types.pointee(ty).is_none())
    };
    let is_stray = |&&it: &&Value| {
        (is_holder(module, module[it].ty) && !is_linked(it))
            || (module[it].op.is_constant() && is_resource(module, module[it].ty))
    };
    chosen.or(operands.iter().find(is_stray)).copied().or(as_element(module, inst).map(|_| inst))
}

/// The operand that must be a constant instruction, by the rules of SPIR-V or of Vulkan.
fn fixed_operand(module: &Module, inst: Value) -> Option<(Value, &'static str)> {
    let (op, operands) = (module[inst].op, module.operands(inst));
    match op {
        Op::Gather => Some((module.tex(inst)?[TexOperand::Component]?, "the component")),
        _ if op.is_texture() => Some((module.tex(inst)?[TexOperand::Offset]?, "the offset")),
        Op::SubgroupBroadcast | Op::QuadBroadcast if module.header.version < (1, 5) => {
            Some((operands[2], "before SPIR-V 1.5, the lane"))
        }
        // Such an array is split into a binding for each member of each element.
        Op::Access if holds_structs_of_descriptors(module, operands[0]) => {
            Some((*operands.get(1)?, "in an array of structs of resources, the index"))
        }
        Op::QuadSwap => Some((operands[2], "the direction")),
        _ => None,
    }
}

fn holds_structs_of_descriptors(module: &Module, pointer: Value) -> bool {
    descriptor_levels(module, pointer) > 0
        && module.types.storage_class(module[pointer].ty) == Some(StorageClass::UniformConstant)
        && module
            .pointee(pointer)
            .is_some_and(|ty| module.types.struct_def(innermost(module, ty)).is_some())
}

pub fn check(module: &Module) -> Result {
    // A cast is left only where a resource is.
    let faults = find(module);
    let Some(Fault { inst, value, kind, .. }) =
        faults.iter().min_by_key(|it| matches!(it.kind, Kind::Cast))
    else {
        return Ok(());
    };
    let cause = match kind {
        Kind::Resource => explain(module, *value),
        Kind::NoConstant(what) => format!(
            "{what} of `{}` must be a constant, but it is computed at run time or in a loop that has no constant bound",
            module[*inst].op.name()
        ),
        Kind::Cast => "a pointer or a resource is passed on as one of another type".into(),
        Kind::RayQueryCopy => {
            "a ray query is copied, which Vulkan forbids: pass it by `inout`".into()
        }
    };
    Err(place(module, *inst) + &cause)
}

/// The start of a message about an instruction: its file and line, if the module has lines.
pub fn place(module: &Module, inst: Value) -> String {
    let located =
        |line: Line| Some(format!("{}:{}: ", module.readable(Some(line.file))?, line.line));
    module.lines[inst].and_then(located).unwrap_or_default()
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
