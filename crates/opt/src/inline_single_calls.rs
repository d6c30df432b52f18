//! Moves the body of a function that is called once to where it is called.
//!
//! That never grows the module, so it comes first, and the other passes see such a body only once.

use lapidary_ir::Module;

use crate::callees::Callees;
use crate::inliner::Inliner;
use lapidary_options::Inline;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "inline-single-calls",
    summary: "Inline the functions that are called once",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    if cx.mode.inline == Inline::None || module.functions.len() < 2 {
        return Ok(());
    }
    let mut callees = Callees::survey(module, cx, |it| it.calls == 1 && !it.is_pinned);
    for callee in callees.facts.values_mut() {
        callee.is_wanted = callee.may_inline;
    }
    Inliner::moving(&PASS, &callees).run(module, cx);
    Ok(())
}
