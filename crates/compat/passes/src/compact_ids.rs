//! Asks the writer for ids that count from 1, with no gaps.

use lapidary_ir::Ids;

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "compact-ids",
    summary: "Number ids from 1, with no gaps",
    body: Body::Function(|module, _| {
        module.header.ids = Ids::Compact;
        Ok(())
    }),
    ..Pass::EFFECT
};
