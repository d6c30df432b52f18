//! What all that changes bindings and interfaces has in common: effects, linking and lowering.

use lapidary_ir::grammar::{Decoration, ExecutionModel, StorageClass};
use lapidary_ir::{Annotation, Builder, EntryPoint, Func, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use crate::effect::Outcome;

/// The descriptor set and the binding of a variable.
pub fn binding(module: &Module, global: Value) -> Option<(u32, u32)> {
    let word = |kind| module.annotation_word(module.decorations(global), kind);
    word(Decoration::DescriptorSet).zip(word(Decoration::Binding))
}

/// Gives a value a decoration with one number, in place of any that it has.
pub fn set_decoration(module: &mut Module, value: Value, kind: Decoration, word: u32) {
    module.retain_decorations(value, |other| other != kind);
    let operands = [module.literal(word)][..].into();
    module.decorate(value, Annotation { kind, operands });
}

/// Makes a pointer point to another type, in the same storage class.
pub fn set_pointee(module: &mut Module, pointer: Value, pointee: Type) {
    let class = module.types.storage_class(module[pointer].ty).expect("it is a pointer");
    module[pointer].ty = module.types.pointer(class, pointee);
}

/// What lies within all the arrays of a type. Any other type is its own.
pub fn innermost(module: &Module, mut ty: Type) -> Type {
    while let TypeKind::Array { element, .. } = module.types[ty] {
        ty = element;
    }
    ty
}

/// Whether a type is a struct with a decoration, such as `Block`.
pub fn is_struct_with(module: &Module, ty: Type, kind: Decoration) -> bool {
    module.types.struct_def(ty).is_some_and(|def| def.decorations.iter().any(|it| it.kind == kind))
}

/// Whether a variable, or a member of its block, has a decoration.
pub fn is_marked(module: &Module, variable: Value, kind: Decoration) -> bool {
    let def =
        module.pointee(variable).and_then(|ty| module.types.struct_def(innermost(module, ty)));
    module.has_decoration(variable, kind)
        || def.into_iter().flat_map(|def| &def.members).any(|member| {
            (kind == Decoration::Offset && member.offset.is_some())
                || member.decorations.iter().any(|it| it.kind == kind)
        })
}

/// Whether a stage's input or output is an array with an element for each vertex or primitive.
pub fn is_arrayed(module: &Module, stage: ExecutionModel, variable: Value) -> bool {
    use ExecutionModel as M;
    let is_input = module.types.storage_class(module[variable].ty) == Some(StorageClass::Input);
    let is_per_vertex = || !is_marked(module, variable, Decoration::Patch);
    module.pointee(variable).is_some_and(|ty| matches!(module.types[ty], TypeKind::Array { .. }))
        && match stage {
            M::TessellationControl => is_per_vertex(),
            M::TessellationEvaluation => is_input && is_per_vertex(),
            M::Geometry => is_input,
            M::MeshEXT | M::MeshNV => !is_input,
            _ => is_input && is_marked(module, variable, Decoration::PerVertexKHR),
        }
}

/// A value's name, unless it has none or an empty one.
pub fn name(module: &Module, value: Value) -> Option<String> {
    module.readable(module.names[value])
}

/// Names a part of `whole` after it.
pub fn name_part(module: &mut Module, part: Value, whole: Value, suffix: &str) {
    if let Some(name) = module.names[whole].and_then(|name| module.bytes(name)) {
        let name = [name, suffix.as_bytes()].concat();
        module.names[part] = Some(module.text(&name));
    }
}

/// What a message calls a variable.
pub fn describe(module: &Module, variable: Value) -> String {
    match (name(module, variable), binding(module, variable)) {
        (Some(name), _) => format!("`{name}`"),
        (None, Some((set, binding))) => format!("the resource at {set}:{binding}"),
        (None, None) => "a variable with no name".into(),
    }
}

/// Puts other variables, or none, in place of each global for which `parts` gives any.
pub fn replace_globals(module: &mut Module, parts: impl Fn(Value) -> Option<Vec<Value>>) {
    let interfaces = module.entry_points.iter_mut().map(|entry| &mut entry.interface);
    for list in interfaces.chain([&mut module.globals]) {
        *list = list.iter().flat_map(|&it| parts(it).unwrap_or_else(|| vec![it])).collect();
    }
}

/// The global variables that an entry point, or anything that it calls, mentions.
pub fn used_by(module: &Module, entry: &EntryPoint) -> FxHashSet<Value> {
    let (mut seen, mut work) = (FxHashSet::default(), vec![entry.function]);
    while let Some(value) = work.pop() {
        let itself = [value];
        let users = module.func(value).map_or(&itself[..], |it| &module.functions[it].body);
        for &operand in users.iter().flat_map(|&inst| module.operands(inst)) {
            let is_global = module[operand].op == Op::Function || module.is_variable(operand);
            work.extend((is_global && seen.insert(operand)).then_some(operand));
        }
    }
    seen.retain(|&value| module.is_variable(value));
    seen
}

/// An entry point's function, and all that it calls.
pub fn functions_of(module: &Module, entry: &EntryPoint) -> Vec<Func> {
    let (mut functions, mut next) = (Vec::from_iter(module.func(entry.function)), 0);
    let mut seen = FxHashSet::default();
    while let Some(&func) = functions.get(next) {
        let callees = module.functions[func].body.iter().filter_map(|&inst| module.callee(inst));
        functions.extend(callees.filter(|&callee| seen.insert(callee)));
        next += 1;
    }
    functions
}

/// Every instruction of every function.
pub fn instructions(module: &Module) -> impl Iterator<Item = Value> {
    module.functions.values().flat_map(|function| &function.body).copied()
}

/// Writes each body anew. `visit` gets each instruction with its operands up to date, and appends
/// it or what stands for it.
pub fn rewrite_bodies(
    module: &mut Module,
    mut visit: impl FnMut(&mut Builder, Value) -> Outcome,
) -> Outcome {
    for func in module.functions.keys() {
        let body = std::mem::take(&mut module.functions[func].body);
        let mut out = Vec::with_capacity(body.len());
        for inst in body {
            module.resolve(inst);
            visit(&mut Builder { module, body: &mut out, origin: Some(inst) }, inst)?;
        }
        module.functions[func].body = out;
    }
    Ok(())
}
