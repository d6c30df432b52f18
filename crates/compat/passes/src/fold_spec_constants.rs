//! Computes the specialisation constants that depend on no open one.

use lapidary_pass::{Body, Pass};
use lapidary_specialise::constants;

pub static PASS: Pass = Pass {
    name: "fold-spec-constants",
    summary: "Compute the specialisation constants that depend on no open one",
    body: Body::Function(|module, _| constants::fix(module, |_, _| None)),
    ..Pass::EFFECT
};
