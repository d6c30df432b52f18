//! Moves the body of a function that is called once to where it is called.
//!
//! That never grows the module, so it comes first, and the other passes see such a body only once.

use lapidary_ir::Module;

use crate::Inline;
use crate::context::Context;
use crate::inliner::{Callees, Inliner};
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "inline-single-calls",
    summary: "Inline the functions that are called once",
    run: Run::Alone(run),
};

fn run(module: &mut Module, cx: &mut Context) {
    if cx.settings.inline == Inline::None || module.functions.len() < 2 {
        return;
    }
    let mut callees = Callees::survey(module, cx);
    for callee in callees.facts.values_mut() {
        callee.is_wanted = callee.may_inline && callee.calls == 1 && !callee.is_pinned;
    }
    Inliner::moving(&PASS, &callees).run(module, cx);
}
