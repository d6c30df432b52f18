//! The call graph: which functions an entry point reaches, and which must stay.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{EntryPoint, Func, Module, Op, Table, Value, verify};
use rustc_hash::FxHashSet;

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

/// The functions that something outside all bodies names.
pub fn roots(module: &Module) -> impl Iterator<Item = Func> {
    let is_linked = |value: &Value| module.has_decoration(*value, Decoration::LinkageAttributes);
    let linked = module.functions.values().map(|function| function.value).filter(is_linked);
    let named = module.globals.iter().flat_map(|&global| module.operands(global)).copied();
    let entries = module.entry_points.iter().map(|entry| entry.function);
    entries.chain(linked).chain(named).filter_map(|value| module.func(value))
}

/// The functions that an instruction names: a callee, or an opaque instruction's callbacks.
#[inline]
pub fn named_by(module: &Module, inst: Value) -> impl Iterator<Item = Func> {
    let op = module[inst].op;
    let operands = if op == Op::Call || op.is_opaque() { module.operands(inst) } else { &[] };
    operands.iter().filter_map(|&operand| module.func(operand))
}

/// Marks these functions, and all that they name. It does not look into one that is marked already.
pub fn mark_reachable(module: &Module, is_marked: &mut Table<bool, Func>, mut work: Vec<Func>) {
    while let Some(func) = work.pop() {
        if !std::mem::replace(&mut is_marked[func], true) {
            let body = module.functions[func].body.iter();
            work.extend(body.flat_map(|&inst| named_by(module, inst)));
        }
    }
}

/// Every function, each after all that it calls. The verifier finds this order to refuse recursion.
pub fn callees_first(module: &Module) -> Vec<Func> {
    verify::callees_first(module).expect("the module verifies")
}
