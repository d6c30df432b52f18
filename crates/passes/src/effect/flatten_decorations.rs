//! Puts each decoration directly on what it describes. The IR has no decoration groups, so reading
//! has done the work: this only makes it an error to hand the module back as it came.

use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "flatten-decorations",
    summary: "Write decorations directly, with no groups",
    run: Run::Effect(|_, _| Ok(())),
};
