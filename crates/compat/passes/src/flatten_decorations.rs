//! Puts each decoration directly on what it describes. The IR has no decoration groups, so reading
//! has done the work: this only makes it an error to hand the module back as it came.

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "flatten-decorations",
    summary: "Write decorations directly, with no groups",
    body: Body::Function(|_, _| Ok(())),
    ..Pass::EFFECT
};
