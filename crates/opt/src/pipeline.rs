//! The order of the optimisations.

use lapidary_analysis::size;
use lapidary_ir::Module;
use lapidary_options::{Inline, Level};
use lapidary_pass::Context;
use lapidary_pass::Step::{self, All, Rounds, Run, Trial, When};

use crate::*;

/// How often a function may be simplified in a row. Nearly all need one or two rounds.
pub const MAX_ROUNDS: usize = 6;

/// `-O` and `-Os`. Passes that weigh size against speed look at the level themselves.
pub static OPTIMISE: &[Step] = &[
    Run(&remove_dead_functions::PASS),
    Run(&inline_single_calls::PASS), // cannot grow the module, so need not wait for real sizes
    Run(&pass_values::PASS),
    Run(&localise_privates::PASS),
    All(SIMPLIFY),
    Run(&fold_constant_globals::PASS),
    Run(&evaluate_calls::PASS),
    Run(&remove_loop_guards::PASS),
    Run(&trim_signatures::PASS),
    Run(&inline::PASS),
    Run(&remove_dead_functions::PASS),
    Run(&localise_privates::PASS),
    Run(&remove_unread_variables::PASS),
    All(SIMPLIFY),
    When(may_shrink_by_inlining, &[try_inlining(&[Run(&inline::SMALL), All(AFTER_INLINING)])]),
    When(may_shrink_by_inlining, &[try_inlining(&[Run(&inline::LARGE), All(AFTER_INLINING)])]),
    Run(&forward_array_copies::PASS),
    Run(&merge_constant_arrays::PASS),
    Run(&unroll_loops::PASS), // late: inlining brings the constants that count trips
    Run(&drop_dead_lanes::PASS),
    All(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
    Run(&narrow_loads::PASS),
    Run(&hoist_invariants::PASS),
    Run(&hoist_duplicates::PASS), // last: a branch that is yet to fold would leave its work behind
    Run(&remove_dead_globals::PASS),
];

/// Simplifies the functions that have changed, until they stop changing.
pub static SIMPLIFY: &[Step] = &[Rounds(
    MAX_ROUNDS,
    &[
        Run(&split_aggregates::PASS),
        Run(&promote_locals::PASS),
        sweep![
            fold_branches,
            fold_constants,
            widen_loads,
            forward_composites,
            rebuild_vectors,
            vectorise,
            apply_rules,
            number_values,
            combine_loads,
            forward_stores,
            remove_dead_stores,
            combine_stores,
            simplify_branches,
        ],
        Run(&remove_dead_code::PASS),
    ],
)];

/// For a module that was optimised before its constants were given.
pub static SPECIALISE: &[Step] = &[
    Rounds(
        MAX_ROUNDS,
        &[
            Run(&split_aggregates::PASS), // an array's length may be known now
            Run(&promote_locals::PASS),
            sweep![
                fold_branches,
                fold_constants,
                forward_composites,
                apply_rules,
                number_values,
                simplify_branches
            ],
            Run(&remove_dead_code::PASS),
        ],
    ),
    Run(&unroll_loops::PASS),
    All(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
    Run(&remove_dead_globals::PASS),
];

static AFTER_INLINING: &[Step] = &[
    Run(&remove_dead_functions::PASS),
    Run(&localise_privates::PASS),
    All(SIMPLIFY),
    Run(&remove_dead_functions::PASS),
];

/// What inlining saves is known only once the copies are simplified, so `-Os` tries it.
const fn try_inlining(steps: &'static [Step]) -> Step {
    let is_better = |new: &Module, old: &Module| size::of_code(new) < size::of_code(old);
    Trial { name: "a trial of more inlining", steps, is_better }
}

fn may_shrink_by_inlining(module: &Module, cx: &Context) -> bool {
    (cx.mode.level, cx.mode.inline) == (Level::Size, Inline::Auto)
        && module.functions.len() > module.entry_points.len()
        && cx.has_fuel()
}
