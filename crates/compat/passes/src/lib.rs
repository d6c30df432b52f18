//! The passes that only spirv-opt's options need.
//!
//! Each is asked for its effect: one that reflection, a pipeline or a driver can see. No level runs
//! them. One that cannot have its effect refuses the module, and says why.

#![allow(missing_docs, reason = "the head of each file documents its pass")]

pub mod branch_on_descriptors;
pub mod canonicalise_ids;
pub mod combine_samplers;
pub mod compact_ids;
pub mod fix_forward_references;
pub mod flatten_decorations;
pub mod fold_spec_constants;
pub mod maximal_reconvergence;
pub mod relax_floats;
pub mod relaxed_to_half;
pub mod remove_dont_inline;
pub mod resolve_binding_conflicts;
pub mod robust_access;
pub mod set_spec_defaults;
pub mod split_combined_samplers;
pub mod strip_nonsemantic;
pub mod switch_descriptor_set;
pub mod trim_capabilities;
pub mod trim_input_arrays;
pub mod upgrade_memory_model;

/// Every pass of this crate.
pub static PASSES: &[&lapidary_pass::Pass] = &[
    &branch_on_descriptors::PASS,
    &canonicalise_ids::PASS,
    &combine_samplers::PASS,
    &compact_ids::PASS,
    &fix_forward_references::PASS,
    &flatten_decorations::PASS,
    &fold_spec_constants::PASS,
    &maximal_reconvergence::PASS,
    &relax_floats::PASS,
    &relaxed_to_half::PASS,
    &remove_dont_inline::PASS,
    &resolve_binding_conflicts::PASS,
    &robust_access::PASS,
    &set_spec_defaults::PASS,
    &split_combined_samplers::PASS,
    &strip_nonsemantic::PASS,
    &switch_descriptor_set::PASS,
    &trim_capabilities::PASS,
    &trim_input_arrays::PASS,
    &upgrade_memory_model::PASS,
];
