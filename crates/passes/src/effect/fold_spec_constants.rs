//! Computes the specialisation constants that depend on no open one.

use crate::opt::specialise;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "fold-spec-constants",
    summary: "Compute the specialisation constants that depend on no open one",
    run: Run::Effect(|module, _| specialise::fix(module, |_, _| None)),
};
