//! Moves every variable of one descriptor set to another.

use lapidary_ir::Module;
use lapidary_ir::grammar::Decoration;

use super::{Outcome, expected, number_pairs};
use crate::Settings;
use crate::globals::set_decoration;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "switch-descriptor-set",
    summary: "=FROM:TO: move the variables of one descriptor set to another",
    run: Run::EffectOf(run),
};

fn run(module: &mut Module, _: &Settings, argument: &str) -> Outcome {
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
