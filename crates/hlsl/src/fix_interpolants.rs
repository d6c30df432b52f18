//! Gives each interpolation a pointer to its input, where HLSL gave it the value loaded from there.
//!
//! Legalisation does this last, once the value has been traced to the load. On its own it expects
//! that to have been done.

use super::legalise_hlsl::interpolants;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "fix-interpolants",
    summary: "Interpolate an input, in place of the value that was loaded from it",
    body: Body::Function(|module, _| interpolants::fix(module)),
    ..Pass::PREPARATION
};
