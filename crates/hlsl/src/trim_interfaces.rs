//! Takes the variables that an entry point never mentions off its interface, outputs included.
//!
//! Their declarations stay. The stage may no longer match its neighbours.

use lapidary_ir::Module;
use lapidary_pass::Context;

use lapidary_analysis::calls::used_by;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "trim-interfaces",
    summary: "Take the variables that an entry point never mentions off its interface",
    body: Body::Function(run),
    ..Pass::EFFECT
};

pub fn run(module: &mut Module, _: &mut Context) -> Result {
    for entry in 0..module.entry_points.len() {
        let used = used_by(module, &module.entry_points[entry]);
        module.entry_points[entry].interface.retain(|global| used.contains(global));
    }
    Ok(())
}
