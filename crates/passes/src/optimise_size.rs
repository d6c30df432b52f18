//! Runs all of `-Os` as one step of a list of passes.

use lapidary_options::Level;
use lapidary_pass::Step::With;
use lapidary_pass::{Body, Pass};

use crate::pipeline::OPTIMISE;

/// The pipeline of `-Os`.
pub static PASS: Pass = Pass {
    name: "optimise-size",
    summary: "Run all of -Os",
    body: Body::Steps(&[With(|mode| mode.level = Level::Size, OPTIMISE)]),
    ..Pass::OPTIMISATION
};
