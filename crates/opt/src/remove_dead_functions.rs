//! Removes the functions that nothing reaches from an entry point or an export.

use lapidary_analysis::calls::{named_by, roots};
use lapidary_ir::{Func, Module, Table, verify};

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
    let mut is_live: Table<bool, Func> = Table::new();
    reach(module, &mut is_live, roots(module).collect());
    if module.functions.keys().all(|func| is_live[func]) {
        return Ok(());
    }
    // Callers are paid for first, so that one that stays for want of fuel keeps its callees.
    for func in verify::callees_first(module).expect("the module verifies").into_iter().rev() {
        if !is_live[func] && !cx.spend(&PASS, "dead", module, module.functions[func].value) {
            reach(module, &mut is_live, vec![func]);
        }
    }
    let mut keys = module.functions.keys();
    module.retain_functions(|_| keys.next().is_some_and(|func| is_live[func]));
    Ok(())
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
