//! The order of the passes.

use crate::Pass;
use crate::opt::*;

pub enum Step {
    Run(&'static Pass),
    /// These passes in one forward sweep.
    Forward(&'static [&'static Pass]),
    /// Rounds of these steps, each on the functions that the one before asked to see again.
    Repeat(&'static [Step]),
}

use Step::{Forward, Repeat, Run};

/// `-O` and `-Os`. Passes that weigh size against speed look at the level themselves.
pub static OPTIMISE: &[Step] = &[
    Run(&remove_dead_functions::PASS),
    Run(&inline_single_calls::PASS), // cannot grow the module, so need not wait for real sizes
    Run(&localise_privates::PASS),
    Repeat(SIMPLIFY),
    Run(&inline::PASS),
    Run(&remove_dead_functions::PASS),
    Run(&localise_privates::PASS),
    Repeat(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
    Run(&remove_dead_globals::PASS),
];

static SIMPLIFY: &[Step] = &[
    Run(&split_aggregates::PASS),
    Run(&promote_locals::PASS),
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &rebuild_vectors::PASS,
        &apply_rules::PASS,
        &number_values::PASS,
        &fold_branches::PASS,
        &simplify_branches::PASS,
    ]),
    Run(&remove_dead_code::PASS),
    Run(&propagate_constants::PASS),
];
