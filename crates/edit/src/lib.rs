//! Edits of a module that several passes share: of its globals, its decorations and its bodies.

pub mod non_uniform;
mod relayout;

pub use relayout::Relayout;

use lapidary_ir::grammar::{Decoration, MemoryAccess, Scope};
use lapidary_ir::{Annotation, Builder, Module, Op, Type, Value};
use smallvec::SmallVec;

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

/// Writes each body anew. `visit` gets each instruction with its operands up to date, and appends
/// it or what stands for it.
pub fn rewrite_bodies(
    module: &mut Module,
    mut visit: impl FnMut(&mut Builder, Value) -> Result<(), String>,
) -> Result<(), String> {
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

/// Adds bits to the memory operands of a load or a store, with the scope that one of them takes.
pub fn add_memory_operands(module: &mut Module, inst: Value, bits: u32, scope: Option<Scope>) {
    if bits == 0 {
        return;
    }
    let position = if module[inst].op == Op::Load { 1 } else { 2 };
    let mut operands = SmallVec::<[Value; 8]>::from(module.operands(inst));
    let old = operands.get(position).and_then(|&mask| module.word(mask)).unwrap_or(0);
    let mask = module.literal(old | bits);
    operands.resize(operands.len().max(position + 1), mask);
    operands[position] = mask;
    // Parameters come in the order of their bits, and only an alignment is before a scope.
    let at = position + 1 + usize::from(old & MemoryAccess::Aligned.0 != 0);
    operands.insert_many(at, scope.map(|scope| module.int(scope.0)));
    module.set_operands(inst, &operands);
}
