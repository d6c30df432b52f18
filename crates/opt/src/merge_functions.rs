//! Calls one function in place of another that has the same code.
//!
//! Callees are compared first, so two callers that differ only in which twin they call merge too.
//! The spare one is left for `remove-dead-functions`.

use std::hash::{Hash, Hasher};

use lapidary_analysis::calls::CallGraph;
use lapidary_ir::{Func, Function, Module, Op, Table, Value};
use rustc_hash::{FxHashMap, FxHasher};

use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "merge-functions",
    summary: "Call one function in place of another with the same code",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    if module.functions.len() < 3 {
        return Ok(());
    }
    let (mut by_hash, mut twins) = (FxHashMap::default(), Table::<Option<Value>, Func>::new());
    let is_entry = module.entry_functions();
    let graph = CallGraph::new(module, &mut cx.outlines);
    for func in graph.callees_first(module) {
        for &inst in graph.sites(func) {
            if let Some(twin) = module.callee(inst).and_then(|callee| twins[callee]) {
                module.operands_mut(inst)[0] = twin;
            }
        }
        let function = &module.functions[func];
        if function.body.is_empty() || is_entry[func] {
            continue;
        }
        let earlier = &module.functions[*by_hash.entry(hash(module, function)).or_insert(func)];
        if earlier.value != function.value
            && are_twins(module, earlier, function)
            && cx.spend(&PASS, "merge", module, function.value)
        {
            twins[func] = Some(earlier.value);
        }
    }
    Ok(())
}

/// Of the operations, and of the operands that are the same values in any function.
fn hash(module: &Module, function: &Function) -> u64 {
    let mut hasher = FxHasher::default();
    for &inst in &function.body {
        (module[inst].op, module[inst].ty).hash(&mut hasher);
        let shared = module.operands(inst).iter().filter(|&&it| {
            let op = module[it].op;
            op.is_constant() || op.is_immediate() || matches!(op, Op::Global | Op::Function)
        });
        shared.for_each(|operand| operand.hash(&mut hasher));
    }
    hasher.finish()
}

fn are_twins(module: &Module, a: &Function, b: &Function) -> bool {
    let mut pairs = Pairs { module, twin: FxHashMap::default() };
    (a.result, a.control, a.body.len()) == (b.result, b.control, b.body.len())
        && pairs.look_alike(a.value, b.value)
        && pairs.define(a.entry, b.entry)
        && a.body.iter().zip(&b.body).all(|(&a, &b)| pairs.define(a, b))
}

/// Each value of one function with the one that stands in its place in the other, both ways.
struct Pairs<'a> {
    module: &'a Module,
    twin: FxHashMap<Value, Value>,
}

impl Pairs<'_> {
    fn look_alike(&self, a: Value, b: Value) -> bool {
        let form = |value: Value| {
            let (module, inst) = (self.module, self.module[value]);
            (inst.op, inst.ty, inst.flags, module.operands(value).len(), module.decorations(value))
        };
        form(a) == form(b)
    }

    fn define(&mut self, a: Value, b: Value) -> bool {
        let module = self.module;
        self.twin.insert(a, b).is_none()
            && self.twin.insert(b, a).is_none()
            && self.look_alike(a, b)
            && module.operands(a).iter().zip(module.operands(b)).all(|(&a, &b)| {
                match self.twin.get(&a) {
                    Some(&twin) => twin == b,
                    None if matches!(module[a].op, Op::Label | Op::Param) => self.define(a, b),
                    None => a == b,
                }
            })
    }
}
