//! Moves the body of a function that is called once to where it is called.
//!
//! That never grows the module, so it comes first, and the other passes see such a body only once.

use lapidary_ir::Module;

use crate::inliner::{Callees, Inliner};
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
    let mut callees = Callees::survey(module, cx);
    for callee in callees.facts.values_mut() {
        callee.is_wanted = callee.may_inline && callee.calls == 1 && !callee.is_pinned;
    }
    Inliner::moving(&PASS, &callees).run(module, cx);
    Ok(())
}
