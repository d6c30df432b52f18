//! Gives every entry point the mode `MaximallyReconvergesKHR`, or takes it from all.

use lapidary_ir::grammar::ExecutionMode;
use lapidary_ir::{Annotation, Module};
use lapidary_pass::Context;

use lapidary_pass::Result;
use lapidary_pass::argument::expected;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "maximal-reconvergence",
    summary: "=add|remove: ask for maximal reconvergence in every entry point, or in none",
    takes_argument: true,
    body: Body::Function(run),
    ..Pass::EFFECT
};

const EXTENSION: &str = "SPV_KHR_maximal_reconvergence";

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let argument = cx.argument;
    let adds = match argument {
        "add" => true,
        "remove" => false,
        _ => return Err(expected("add or remove", argument)),
    };
    let kind = ExecutionMode::MaximallyReconvergesKHR;
    for entry in &mut module.entry_points {
        entry.modes.retain(|mode| mode.kind != kind);
        entry.modes.extend(adds.then(|| Annotation { kind, operands: Default::default() }));
    }
    module.header.extensions.retain(|name| name != EXTENSION);
    module.header.extensions.extend(adds.then(|| EXTENSION.into()));
    Ok(())
}
