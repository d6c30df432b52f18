//! The order of the lowerings, and the optimising between them.

use lapidary_ir::Module;
use lapidary_opt::pipeline::{MAX_ROUNDS, SIMPLIFY};
use lapidary_opt::sweep::apply_rules::late;
use lapidary_opt::{localise_privates, remove_dead_code, sweep};
use lapidary_pass::Context;
use lapidary_pass::Step::{self, All, If, Rounds, Run, Then};

use crate::*;

/// Runs each lowering that the options ask for, but `source-mods`, which makes a view of the result.
pub static LOWER: &[Step] = &[
    Then(
        &[
            Run(&io_slots::PASS),
            Then(&[Run(&dynamic_indexing::PASS)], &[If(optimises, AFTER_VARIABLES, &[])]),
            Run(&explicit_offsets::PASS),
            Run(&tex_projector::PASS),
            Run(&tex_offsets::PASS),
            Run(&tex_lod::PASS),
            Run(&matrices::PASS),
            Run(&aggregates::PASS),
            Run(&late_rules::PASS),
        ],
        &[If(optimises, &[If(exposed_more_than_addresses, AFTER_VARIABLES, AFTER_ADDRESSES)], &[])],
    ),
    Then(&[Run(&scalarize::PASS)], &[If(optimises, SIMPLIFY, &[])]),
    // The optimiser may have made some of these constructs again, so from here on it only tidies.
    Then(
        &[
            Run(&vectorize_access::PASS),
            Run(&aggregates::PASS),
            Run(&late_rules::PASS),
            Run(&scalarize::PASS),
        ],
        &[If(|module, cx| optimises(module, cx) && !has_late_rules(module, cx), TIDY, &[])],
    ),
    If(
        has_late_rules,
        &[If(optimises, LATE, &[Run(&late::PASS)]), Run(&late_rules::LEFTOVERS)],
        &[],
    ),
    Run(&buffer_views::PASS),
    Run(&leave_ssa::PASS),
];

/// Slots and selects leave variables to promote.
static AFTER_VARIABLES: &[Step] = &[Run(&localise_privates::PASS), All(SIMPLIFY)];

/// Addresses and coordinates expose arithmetic and accesses, and nothing for the other passes.
static AFTER_ADDRESSES: &[Step] = &[Rounds(
    1,
    &[
        sweep![
            fold_constants,
            forward_composites,
            rebuild_vectors,
            apply_rules,
            number_values,
            combine_loads,
            forward_stores
        ],
        Run(&remove_dead_code::PASS),
    ],
)];

/// Makes no operation that was not there, but for those that move lanes.
static TIDY: &[Step] = &[Rounds(
    MAX_ROUNDS,
    &[
        sweep![fold_constants, forward_composites, rebuild_vectors, number_values],
        Run(&remove_dead_code::PASS),
    ],
)];

/// The same, once, with the late rules and on every function.
static LATE: &[Step] = &[
    sweep![fold_constants, forward_composites, rebuild_vectors, apply_rules::late, number_values],
    Run(&remove_dead_code::PASS),
];

fn optimises(_: &Module, cx: &Context) -> bool {
    cx.options().has_pipeline()
}

fn has_late_rules(_: &Module, cx: &Context) -> bool {
    cx.options().lower.late_rules.is_some()
}

fn exposed_more_than_addresses(_: &Module, cx: &Context) -> bool {
    let passes = [&io_slots::PASS, &matrices::PASS, &aggregates::PASS, &late_rules::PASS];
    passes.into_iter().any(|pass| cx.has_progressed(pass))
}
