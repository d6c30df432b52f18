//! Removes the functions that nothing reaches from an entry point or an export.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Func, Module, Op, Table, Value, verify};

use crate::context::Context;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "remove-dead-functions",
    summary: "Remove functions that no entry point or export reaches",
    run: Run::Alone(run),
};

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

fn run(module: &mut Module, cx: &mut Context) {
    if module.functions.len() == 1 {
        return;
    }
    let mut is_live: Table<bool, Func> = Table::new();
    reach(module, &mut is_live, roots(module).collect());
    if module.functions.keys().all(|func| is_live[func]) {
        return;
    }
    // Callers are paid for first, so that one that stays for want of fuel keeps its callees.
    for func in verify::callees_first(module).expect("the module verifies").into_iter().rev() {
        if !is_live[func] && !cx.spend(&PASS, "dead", module, module.functions[func].value) {
            reach(module, &mut is_live, vec![func]);
        }
    }
    let mut keys = module.functions.keys();
    module.retain_functions(|_| keys.next().is_some_and(|func| is_live[func]));
}

fn reach(module: &Module, is_live: &mut Table<bool, Func>, mut work: Vec<Func>) {
    while let Some(func) = work.pop() {
        if !std::mem::replace(&mut is_live[func], true) {
            work.extend(
                module.functions[func].body.iter().flat_map(|&inst| named_by(module, inst)),
            );
        }
    }
}
