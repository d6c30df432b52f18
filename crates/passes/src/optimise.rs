//! Runs all of `-O` as one step of a list of passes.

use lapidary_options::Level;
use lapidary_pass::Step::With;
use lapidary_pass::{Body, Pass};

use crate::pipeline::OPTIMISE;

/// The pipeline of `-O`.
pub static PASS: Pass = Pass {
    name: "optimise",
    summary: "Run all of -O",
    body: Body::Steps(&[With(|mode| mode.level = Level::Speed, OPTIMISE)]),
    ..Pass::OPTIMISATION
};
