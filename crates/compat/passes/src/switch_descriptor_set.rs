//! Moves every variable of one descriptor set to another.

use lapidary_ir::Module;
use lapidary_ir::grammar::Decoration;
use lapidary_pass::Context;

use lapidary_edit::set_decoration;
use lapidary_pass::Result;
use lapidary_pass::argument::{expected, number_pairs};
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "switch-descriptor-set",
    summary: "=FROM:TO: move the variables of one descriptor set to another",
    takes_argument: true,
    body: Body::Function(run),
    ..Pass::EFFECT
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let argument = cx.argument;
    let [(from, to)] = number_pairs(argument, "FROM:TO")?[..] else {
        return Err(expected("FROM:TO", argument));
    };
    for global in module.globals.clone() {
        if module.annotation_word(module.decorations(global), Decoration::DescriptorSet)
            == Some(from)
        {
            set_decoration(module, global, Decoration::DescriptorSet, to);
        }
    }
    Ok(())
}
