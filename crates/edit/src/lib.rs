//! Edits of a module that several passes share: of its globals, its decorations and its bodies.

pub mod non_uniform;
mod relayout;

pub use relayout::Relayout;

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Annotation, Builder, Func, Module, Type, Value};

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

/// Names a part of `whole` after it.
pub fn name_part(module: &mut Module, part: Value, whole: Value, suffix: &str) {
    if let Some(name) = module.names[whole].and_then(|name| module.bytes(name)) {
        let name = [name, suffix.as_bytes()].concat();
        module.names[part] = Some(module.text(&name));
    }
}

/// Puts other variables, or none, in place of each global for which `parts` gives any.
pub fn replace_globals(module: &mut Module, parts: impl Fn(Value) -> Option<Vec<Value>>) {
    let interfaces = module.entry_points.iter_mut().map(|entry| &mut entry.interface);
    for list in interfaces.chain([&mut module.globals]) {
        *list = list.iter().flat_map(|&it| parts(it).unwrap_or_else(|| vec![it])).collect();
    }
}

/// Writes each body anew, as [`rewrite_body`] does.
pub fn rewrite_bodies(
    module: &mut Module,
    mut visit: impl FnMut(&mut Builder, Value) -> Result<(), String>,
) -> Result<(), String> {
    module.functions.keys().try_for_each(|func| rewrite_body(module, func, &mut visit).map(drop))
}

/// Writes a function's body anew, and gives whether its list of instructions changed. `visit` gets
/// each instruction with its operands up to date, and appends it or what stands for it.
pub fn rewrite_body<E>(
    module: &mut Module,
    func: Func,
    mut visit: impl FnMut(&mut Builder, Value) -> Result<(), E>,
) -> Result<bool, E> {
    let old = std::mem::take(&mut module.functions[func].body);
    let mut new = Vec::with_capacity(old.len());
    for &inst in &old {
        module.resolve(inst);
        visit(&mut Builder::with_origin(module, &mut new, inst), inst)?;
    }
    let has_changed = new != old;
    module.functions[func].body = new;
    Ok(has_changed)
}
