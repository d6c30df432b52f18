//! Removes the stores to private and shared variables that nothing reads.
//!
//! All blocks of shared memory are one memory, so a read of any of them keeps the stores to all.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;

use lapidary_analysis::addresses::{possible_pointers, root};
use lapidary_analysis::memory::{Identity, Qualifiers};
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "remove-unread-variables",
    summary: "Remove stores to private and shared variables that nothing reads",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn is_internal(module: &Module, pointer: Value) -> bool {
    matches!(
        module.types.storage_class(module[pointer].ty),
        Some(StorageClass::Private | StorageClass::Workgroup)
    )
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let is_own = |&it: &Value| {
        module[it].op == Op::Global
            && is_internal(module, it)
            && !module.has_decoration(it, Decoration::LinkageAttributes)
    };
    let mut unread: FxHashSet<Value> = module.globals.iter().copied().filter(is_own).collect();
    if unread.is_empty() {
        return Ok(());
    }
    // A variable with an untyped pointer may be one more block.
    let mut reads_blocks = module.globals.iter().any(|&it| module[it].op == Op::Opaque);
    let bodies = module.functions.values().flat_map(|function| &function.body);
    for &inst in module.globals.iter().chain(bodies) {
        let (op, operands) = (module[inst].op, possible_pointers(module, inst));
        let skipped = usize::from(matches!(op, Op::Access | Op::Store));
        for &pointer in operands[skipped..].iter().filter(|&&it| is_internal(module, it)) {
            if unread.remove(&root(module, pointer)) {
                reads_blocks |= cx.memory.object(module, pointer).identity != Identity::Own;
            }
        }
    }
    unread.retain(|&global| {
        !reads_blocks || cx.memory.object(module, global).identity == Identity::Own
    });
    for func in cx.functions(module).into_iter().filter(|_| !unread.is_empty()) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        let len = body.len();
        body.retain(|&inst| {
            module[inst].op != Op::Store
                || !unread.contains(&root(module, module.operands(inst)[0]))
                || cx.memory.accessed(module, inst).qualifiers.contains(Qualifiers::VOLATILE)
                || !cx.spend(&PASS, "unread", module, inst)
        });
        if body.len() < len {
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}
