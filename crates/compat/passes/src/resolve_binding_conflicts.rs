//! Raises bindings until no two variables that one entry point uses have the same.
//!
//! Of an image and a sampler that share a binding, the sampler moves up by one. That may push
//! later bindings up in turn, so their order stays as it was.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Module, Table, TypeKind, Value};
use lapidary_pass::Context;

use lapidary_analysis::calls::used_by;
use lapidary_analysis::interface::{binding, describe, innermost};
use lapidary_edit::set_decoration;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "resolve-binding-conflicts",
    summary: "Raise bindings until no two that an entry point uses are the same",
    body: Body::Function(run),
    ..Pass::EFFECT
};

fn run(module: &mut Module, _: &mut Context) -> Result {
    let mut users = Table::<Vec<usize>>::new();
    for (index, entry) in module.entry_points.iter().enumerate() {
        used_by(module, entry).into_iter().for_each(|global| users[global].push(index));
    }
    let bound =
        module.globals.iter().filter_map(|&global| Some((binding(module, global)?, global)));
    let mut bound: Vec<_> = bound.collect();
    lapidary_ir::sort_by_key(&mut bound, |&(binding, global)| {
        (binding, is_sampler(module, global))
    });
    // The last binding that each entry point has taken.
    let mut last = vec![None; module.entry_points.len()];
    for ((set, old), global) in bound {
        let users = || users[global].iter().copied();
        let new = match users().filter_map(|entry| last[entry]).max() {
            Some((in_set, taken)) if in_set == set && taken >= old => u32::checked_add(taken, 1)
                .ok_or_else(|| format!("no binding is left for {}", describe(module, global)))?,
            _ => old,
        };
        users().for_each(|entry| last[entry] = Some((set, new)));
        if new != old {
            set_decoration(module, global, Decoration::Binding, new);
        }
    }
    Ok(())
}

fn is_sampler(module: &Module, global: Value) -> bool {
    module
        .pointee(global)
        .is_some_and(|ty| module.types[innermost(module, ty)] == TypeKind::Sampler)
}
