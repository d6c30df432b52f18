//! Runs all of `-Os` as one step of a list of passes.

use crate::Level;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "optimise-size",
    summary: "Run all of -Os",
    run: Run::With(|settings| (settings.passes, settings.level) = (None, Level::Size)),
};
