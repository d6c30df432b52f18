//! Runs all of `-O` as one step of a list of passes.

use crate::Level;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "optimise",
    summary: "Run all of -O",
    run: Run::With(|settings| (settings.passes, settings.level) = (None, Level::Speed)),
};
