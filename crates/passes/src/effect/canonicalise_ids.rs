//! Asks the writer for ids that follow from what they stand for, so that modules that are alike
//! compress better together.

use lapidary_ir::Ids;

use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "canonicalise-ids",
    summary: "Give like things like ids in all modules, for compression",
    run: Run::Effect(|module, _| {
        module.header.ids = Ids::Canonical;
        Ok(())
    }),
};
