//! Asks the writer for ids that follow from what they stand for, so that modules that are alike
//! compress better together.

use lapidary_ir::Ids;

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "canonicalise-ids",
    summary: "Give like things like ids in all modules, for compression",
    body: Body::Function(|module, _| {
        module.header.ids = Ids::Canonical;
        Ok(())
    }),
    ..Pass::EFFECT
};
