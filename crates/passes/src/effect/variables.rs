//! What the effects on bindings and interfaces have in common.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Annotation, Builder, EntryPoint, Module, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::Outcome;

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

/// What a pointer points to.
pub fn pointee(module: &Module, pointer: Value) -> Option<Type> {
    module.types.pointee(module[pointer].ty)
}

/// Makes a pointer point to another type, in the same storage class.
pub fn set_pointee(module: &mut Module, pointer: Value, pointee: Type) {
    let class = module.types.storage_class(module[pointer].ty).expect("it is a pointer");
    module[pointer].ty = module.types.pointer(class, pointee);
}

/// A value's name, unless it has none or an empty one.
pub fn name(module: &Module, value: Value) -> Option<String> {
    let bytes = module.bytes(module.names[value]?).filter(|bytes| !bytes.is_empty())?;
    Some(String::from_utf8_lossy(bytes).into())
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
