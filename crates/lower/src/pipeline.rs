//! The order of the lowerings, and the optimising between them.

use lapidary_ir::Module;
use lapidary_opt::pipeline::{MAX_ROUNDS, SIMPLIFY};
use lapidary_opt::sweep::apply_rules::late;
use lapidary_opt::{localise_privates, remove_dead_code, sweep};
use lapidary_pass::Context;
use lapidary_pass::Step::{self, All, If, Rounds, Run, Then, When};

use crate::*;

/// Runs each lowering that the options ask for, but `source-mods`, which makes a view of the result.
pub static LOWER: &[Step] = &[
    Then(BEFORE_OPTIMISING, &[When(optimises, AFTER_LOWERING)]),
    // Narrow accesses are shared and forwarded first, while their addresses still tell them apart.
    Then(&[Run(&narrow_types::PASS), Run(&scalarize::PASS)], &[When(optimises, SIMPLIFY)]),
    Then(AFTER_OPTIMISING, &[When(only_tidies, TIDY)]),
    When(has_late_rules, &[If(optimises, LATE, &[Run(&late::PASS)]), Run(&late_rules::LEFTOVERS)]),
    Run(&buffer_views::PASS),
    Run(&leave_ssa::PASS),
];

static BEFORE_OPTIMISING: &[Step] = &[
    Run(&io_slots::PASS),
    Then(&[Run(&dynamic_indexing::PASS)], &[When(optimises, AFTER_VARIABLES)]),
    Run(&explicit_offsets::PASS),
    Run(&tex_projector::PASS),
    Run(&tex_offsets::PASS),
    Run(&tex_lod::PASS),
    Run(&matrices::PASS),
    Run(&aggregates::PASS),
    Run(&late_rules::PASS),
];

/// The optimiser may have made some of these constructs again, so after this it only tidies.
static AFTER_OPTIMISING: &[Step] = &[
    Run(&vectorize_access::PASS),
    Run(&aggregates::PASS),
    Run(&late_rules::PASS),
    Run(&scalarize::PASS),
];

static AFTER_LOWERING: &[Step] =
    &[If(exposed_more_than_addresses, AFTER_VARIABLES, AFTER_ADDRESSES)];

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

/// The sweep of the late rules tidies as it goes.
fn only_tidies(module: &Module, cx: &Context) -> bool {
    optimises(module, cx) && !has_late_rules(module, cx)
}

fn has_late_rules(_: &Module, cx: &Context) -> bool {
    cx.options().lower.late_rules.is_some()
}

fn exposed_more_than_addresses(_: &Module, cx: &Context) -> bool {
    let passes = [&io_slots::PASS, &matrices::PASS, &aggregates::PASS, &late_rules::PASS];
    passes.into_iter().any(|pass| cx.has_progressed(pass))
}
