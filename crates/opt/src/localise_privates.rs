//! Makes a private global into a local of each entry point that uses it, so that it can be promoted.
//!
//! An entry point runs once for each invocation, so its locals live as long as a private does. The
//! global must be used by no other function, and only to be loaded and stored.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Flags, Func, Module, Op, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use lapidary_analysis::addresses::{possible_pointers, root};
use lapidary_analysis::calls::{CallGraph, named_by};
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "localise-privates",
    summary: "Make private globals that only entry points use into their locals",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

pub(crate) fn is_private(module: &Module, pointer: Value) -> bool {
    module.types.storage_class(module[pointer].ty) == Some(StorageClass::Private)
}

/// Whether a global is a private variable with no decoration, which only this module's code sees.
pub(crate) fn is_plain_private(module: &Module, global: Value) -> bool {
    module[global].op == Op::Global
        && is_private(module, global)
        && !module[global].flags.contains(Flags::DECORATED)
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let is_plain = |&global: &Value| is_plain_private(module, global);
    let mut movable: FxHashSet<Value> = module.globals.iter().copied().filter(is_plain).collect();
    if movable.is_empty() {
        return Ok(());
    }
    let runs_once = uncalled_entries(module, &CallGraph::new(module, &mut cx.outlines));
    for &global in &module.globals {
        module.operands(global).iter().for_each(|operand| _ = movable.remove(operand));
    }
    if cx.options().preserve_interface {
        module
            .entry_points
            .iter()
            .flat_map(|entry| &entry.interface)
            .for_each(|it| _ = movable.remove(it));
    }
    // The other functions come first, since they often leave nothing to move.
    for is_entry in [false, true] {
        for (_, function) in module.functions.iter().filter(|it| runs_once[it.0] == is_entry) {
            if movable.is_empty() {
                return Ok(());
            }
            drop_escaping(module, &function.body, is_entry, &mut movable);
        }
    }
    for &global in &module.globals {
        if movable.contains(&global) && !cx.spend(&PASS, "localise", module, global) {
            movable.remove(&global);
        }
    }
    if movable.is_empty() {
        return Ok(());
    }
    for func in module.functions.keys().filter(|&func| runs_once[func]) {
        if localise(module, func, &movable) {
            cx.revisit(module, func);
        }
    }
    module.globals.retain(|global| !movable.contains(global));
    for entry in &mut module.entry_points {
        entry.interface.retain(|global| !movable.contains(global));
    }
    Ok(())
}

/// Drops the globals that a body uses at all, or in an entry point for anything but their contents.
fn drop_escaping(module: &Module, body: &[Value], is_entry: bool, movable: &mut FxHashSet<Value>) {
    for &inst in body {
        let operands = match (module[inst].op, possible_pointers(module, inst)) {
            (Op::Load | Op::Store | Op::Access | Op::Copy, [_, rest @ ..]) if is_entry => rest,
            (Op::CopyMemory, _) if is_entry => &[],
            (_, all) => all,
        };
        for &pointer in operands.iter().filter(|&&it| is_private(module, it)) {
            movable.remove(&root(module, pointer));
        }
    }
}

/// The entry points that no function calls.
fn uncalled_entries(module: &Module, graph: &CallGraph) -> Table<bool, Func> {
    let mut runs_once = module.entry_functions();
    for &inst in module.functions.keys().flat_map(|func| graph.sites(func)) {
        named_by(module, inst).for_each(|callee| runs_once[callee] = false);
    }
    runs_once
}

/// Gives whether the function used any of these globals.
fn localise(module: &mut Module, func: Func, movable: &FxHashSet<Value>) -> bool {
    let mut body = std::mem::take(&mut module.functions[func].body);
    let (mut locals, mut local_of) = (Vec::new(), FxHashMap::default());
    for &inst in &body {
        for position in 0..module.operands(inst).len().min(2) {
            let operand = module.operands(inst)[position];
            if module[operand].op == Op::Global && movable.contains(&operand) {
                module.operands_mut(inst)[position] =
                    *local_of.entry(operand).or_insert_with(|| {
                        let local = module.duplicate(operand);
                        (module[local].op, module.names[local]) =
                            (Op::Local, module.names[operand]);
                        move_to_function(module, local);
                        locals.push(local);
                        local
                    });
            }
        }
        if is_private(module, inst) && module[root(module, inst)].op == Op::Local {
            move_to_function(module, inst);
        }
    }
    body.splice(..0, locals);
    module.functions[func].body = body;
    !local_of.is_empty()
}

fn move_to_function(module: &mut Module, pointer: Value) {
    let pointee = module.pointee(pointer).expect("it is a pointer");
    module[pointer].ty = module.types.pointer(StorageClass::Function, pointee);
}
