//! Inlines every call that SPIR-V allows to be inlined, whatever the settings say.

use super::{inline, remove_dead_functions};
use crate::Inline;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "inline-all",
    summary: "Inline every call that can be",
    run: Run::With(|settings| {
        let passes = [&remove_dead_functions::PASS, &inline::PASS, &remove_dead_functions::PASS];
        settings.passes = Some(passes.map(|pass| pass.name.into()).into());
        settings.inline = Inline::All;
    }),
};
