//! Removes the functions that nothing reaches from an entry point or an export.

use lapidary_analysis::calls::{CallGraph, roots};
use lapidary_ir::{Func, Module, Table};

use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "remove-dead-functions",
    summary: "Remove functions that no entry point or export reaches",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    if module.functions.len() == 1 {
        return Ok(());
    }
    let (graph, mut is_live) =
        (CallGraph::new(module, &mut cx.outlines), Table::<bool, Func>::new());
    graph.mark_reachable(module, &mut is_live, roots(module).collect());
    if module.functions.keys().all(|func| is_live[func]) {
        return Ok(());
    }
    // Callers draw their fuel first, so that one that stays for want of fuel keeps its callees.
    for func in graph.callees_first(module).into_iter().rev() {
        if !is_live[func] && !cx.spend(&PASS, "dead", module, module.functions[func].value) {
            graph.mark_reachable(module, &mut is_live, vec![func]);
        }
    }
    let mut keys = module.functions.keys();
    module.retain_functions(|_| keys.next().is_some_and(|func| is_live[func]));
    Ok(())
}
