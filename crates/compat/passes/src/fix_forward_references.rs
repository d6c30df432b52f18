//! Leaves `OpExtInstWithForwardRefsKHR`, and its extension, only where an operand is defined later.
//!
//! In the IR only a record of debug info can name a later one. The writer picks the opcode for
//! those and declares the extension, so this takes both from everything else.

use lapidary_ir::grammar::Opcode;
use lapidary_ir::{Module, debug};
use lapidary_pass::Context;

use lapidary_analysis::calls::instructions;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "fix-forward-references",
    summary: "Use OpExtInstWithForwardRefsKHR just where an operand is defined later",
    body: Body::Function(run),
    ..Pass::PREPARATION
};

fn run(module: &mut Module, _: &mut Context) -> Result {
    let mut needless: Vec<_> = instructions(module).chain(module.globals.iter().copied()).collect();
    needless.retain(|&inst| {
        module[inst].op.is_opaque()
            && module.word(module.operands(inst)[0]) == Some(Opcode::ExtInstWithForwardRefsKHR.0)
    });
    for inst in needless {
        module.operands_mut(inst)[0] = module.literal(Opcode::ExtInst.0);
    }
    module.header.extensions.retain(|name| name != debug::FORWARD_REFERENCES);
    Ok(())
}
