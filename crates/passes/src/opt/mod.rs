//! The passes that a shader can do without.

use crate::Pass;
use crate::effect::*;

macro_rules! passes {
    ($($name:ident,)*) => {
        /// Every pass.
        pub static PASSES: &[&Pass] = &[$(&$name::PASS),*];
    };
}

pub mod apply_rules;
pub mod combine_loads;
pub mod combine_stores;
pub mod drop_dead_lanes;
pub mod drop_unused_members;
pub mod fold_branches;
pub mod fold_constants;
pub mod forward_array_copies;
pub mod forward_composites;
pub mod forward_stores;
pub mod hoist_invariants;
pub mod inline;
pub mod inline_all;
pub mod inline_single_calls;
pub mod localise_privates;
pub mod merge_constant_arrays;
pub mod merge_functions;
pub mod narrow_loads;
pub mod number_values;
pub mod optimise;
pub mod optimise_size;
pub mod pass_values;
pub mod promote_locals;
pub mod propagate_constants;
pub mod rebuild_vectors;
pub mod remove_dead_code;
pub mod remove_dead_functions;
pub mod remove_dead_globals;
pub mod remove_dead_stores;
pub mod remove_unread_variables;
pub mod simplify_branches;
pub mod specialise;
pub mod split_aggregates;
pub mod strip;
pub mod trim_signatures;
pub mod try_legalise_hlsl;
pub mod unroll_loops;
pub mod vectorise;

passes! {
    apply_rules,
    combine_loads,
    combine_stores,
    drop_dead_lanes,
    drop_unused_members,
    fold_branches,
    fold_constants,
    forward_array_copies,
    forward_composites,
    forward_stores,
    hoist_invariants,
    inline,
    inline_all,
    inline_single_calls,
    localise_privates,
    merge_constant_arrays,
    merge_functions,
    narrow_loads,
    number_values,
    optimise,
    optimise_size,
    pass_values,
    promote_locals,
    propagate_constants,
    rebuild_vectors,
    remove_dead_code,
    remove_dead_functions,
    remove_dead_globals,
    remove_dead_stores,
    remove_unread_variables,
    simplify_branches,
    specialise,
    split_aggregates,
    strip,
    trim_signatures,
    try_legalise_hlsl,
    unroll_loops,
    vectorise,

    branch_on_descriptors,
    canonicalise_ids,
    combine_samplers,
    compact_ids,
    fix_call_arguments,
    fix_forward_references,
    fix_interpolants,
    fix_storage_classes,
    flatten_decorations,
    flatten_descriptor_arrays,
    fold_spec_constants,
    legalise_hlsl,
    maximal_reconvergence,
    relax_floats,
    relaxed_to_half,
    remove_dont_inline,
    resolve_binding_conflicts,
    robust_access,
    set_spec_defaults,
    split_combined_samplers,
    split_descriptors,
    spread_volatile,
    strip_nonsemantic,
    switch_descriptor_set,
    trim_capabilities,
    trim_input_arrays,
    trim_interfaces,
    upgrade_memory_model,
}
