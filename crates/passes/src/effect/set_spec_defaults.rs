//! Gives specialisation constants other defaults, and leaves them open.
//!
//! One list may serve many modules, so an id that this one lacks is no error.

use lapidary_ir::{Flags, Module};

use super::{Outcome, pairs};
use crate::Settings;
use crate::opt::specialise;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "set-spec-defaults",
    summary: "=ID:VALUE ...: give specialisation constants other defaults",
    run: Run::EffectOf(run),
};

fn run(module: &mut Module, _: &Settings, argument: &str) -> Outcome {
    for (id, text) in pairs(argument, "ID:VALUE ...")? {
        for constant in specialise::named(module, &id.to_string()) {
            let (ty, is_signed) =
                (module[constant].ty, module[constant].flags.contains(Flags::SIGNED));
            let bits = specialise::parse(text, module.types.shape(ty), is_signed)
                .map_err(|wanted| format!("constant {id} takes {wanted}, not `{text}`"))?;
            module.operands_mut(constant)[0] = module.scalar(ty, bits);
        }
    }
    Ok(())
}
