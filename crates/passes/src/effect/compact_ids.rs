//! Asks the writer for ids that count from 1, with no gaps.

use lapidary_ir::Ids;

use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "compact-ids",
    summary: "Number ids from 1, with no gaps",
    run: Run::Effect(|module, _| {
        module.header.ids = Ids::Compact;
        Ok(())
    }),
};
