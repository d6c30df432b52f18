//! The order of the passes.

use crate::Pass;
use crate::opt::inline::Appetite;
use crate::opt::*;

pub enum Step {
    Run(&'static Pass),
    /// These passes in one forward sweep.
    Forward(&'static [&'static Pass]),
    /// Rounds of these steps, each on the functions that the one before asked to see again.
    Repeat(&'static [Step]),
    /// One such round.
    Once(&'static [Step]),
    /// At `-Os`: these steps with more inlining, whose result is kept only if it is smaller.
    Trial(Appetite, &'static [Step]),
}

use Step::{Forward, Once, Repeat, Run, Trial};

/// `-O` and `-Os`. Passes that weigh size against speed look at the level themselves.
pub static OPTIMISE: &[Step] = &[
    Run(&remove_dead_functions::PASS),
    Run(&inline_single_calls::PASS), // cannot grow the module, so need not wait for real sizes
    Run(&pass_values::PASS),
    Run(&localise_privates::PASS),
    Repeat(SIMPLIFY),
    Run(&merge_functions::PASS),
    Run(&trim_signatures::PASS),
    Run(&inline::PASS),
    Run(&remove_dead_functions::PASS),
    Run(&localise_privates::PASS),
    Run(&remove_unread_variables::PASS),
    Repeat(SIMPLIFY),
    Trial(Appetite::SMALL, INLINE),
    Trial(Appetite::LARGE, INLINE),
    Run(&forward_array_copies::PASS),
    Run(&merge_constant_arrays::PASS),
    Run(&unroll_loops::PASS), // late: inlining brings the constants that count trips
    Run(&drop_dead_lanes::PASS),
    Repeat(SIMPLIFY),
    Run(&narrow_loads::PASS),
    Run(&hoist_invariants::PASS),
    Run(&remove_dead_functions::PASS),
    Run(&remove_dead_globals::PASS),
];

/// For a module that was optimised before its constants were given.
pub static SPECIALISE: &[Step] = &[
    Repeat(FOLD),
    Run(&unroll_loops::PASS),
    Repeat(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
    Run(&remove_dead_globals::PASS),
];

static FOLD: &[Step] = &[
    Run(&split_aggregates::PASS), // an array's length may be known now
    Run(&promote_locals::PASS),
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &apply_rules::PASS,
        &number_values::PASS,
        &fold_branches::PASS,
        &simplify_branches::PASS,
    ]),
    Run(&remove_dead_code::PASS),
];

static INLINE: &[Step] = &[
    Run(&inline::PASS),
    Run(&remove_dead_functions::PASS),
    Run(&localise_privates::PASS),
    Repeat(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
];

static SIMPLIFY: &[Step] = &[
    Run(&split_aggregates::PASS),
    Run(&promote_locals::PASS),
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &rebuild_vectors::PASS,
        &vectorise::PASS,
        &apply_rules::PASS,
        &number_values::PASS,
        &combine_loads::PASS,
        &forward_stores::PASS,
        &combine_stores::PASS,
        &remove_dead_stores::PASS,
        &fold_branches::PASS,
        &simplify_branches::PASS,
    ]),
    Run(&remove_dead_code::PASS),
    Run(&propagate_constants::PASS),
];

/// Slots and selects leave variables to promote.
pub static AFTER_VARIABLES: &[Step] = &[Run(&localise_privates::PASS), Repeat(SIMPLIFY)];

pub static AFTER_LOWERING: &[Step] = &[Repeat(SIMPLIFY)];

/// Addresses and coordinates expose arithmetic and accesses, and nothing for the other passes.
pub static AFTER_ADDRESSES: &[Step] = &[Once(&[
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &rebuild_vectors::PASS,
        &apply_rules::PASS,
        &number_values::PASS,
        &combine_loads::PASS,
        &forward_stores::PASS,
    ]),
    Run(&remove_dead_code::PASS),
])];

/// Makes no operation that was not there, but for those that move lanes.
pub static TIDY: &[Step] = &[Repeat(&[
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &rebuild_vectors::PASS,
        &number_values::PASS,
    ]),
    Run(&remove_dead_code::PASS),
])];

/// The same, with the late rules in place of the general ones.
pub static LATE: &[Step] = &[Once(&[
    Forward(&[
        &fold_constants::PASS,
        &forward_composites::PASS,
        &rebuild_vectors::PASS,
        &apply_rules::PASS,
        &number_values::PASS,
    ]),
    Run(&remove_dead_code::PASS),
])];
