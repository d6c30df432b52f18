//! The optimisations: the passes that a shader can do without.
//!
//! Each lies in the file of its name, whose head says why it is sound. Those under [`sweep`](mod@sweep) share
//! one walk over each function. [`pipeline`] gives the order in which they run.

#![allow(missing_docs, reason = "the head of each file documents its pass")]

mod callees;
mod inliner;
pub mod pipeline;
mod relay;
pub mod sweep;

// The build script lists the passes of these modules, and those of `sweep`.
pub mod drop_dead_lanes;
pub mod drop_unused_members;
pub mod evaluate_calls;
pub mod flip_y;
pub mod fold_constant_globals;
pub mod forward_array_copies;
pub mod hoist_duplicates;
pub mod hoist_invariants;
pub mod inline;
pub mod inline_all;
pub mod inline_single_calls;
pub mod localise_privates;
pub mod merge_constant_arrays;
pub mod merge_functions;
pub mod narrow_loads;
pub mod pass_values;
pub mod promote_locals;
pub mod propagate_constants;
pub mod remove_dead_code;
pub mod remove_dead_functions;
pub mod remove_dead_globals;
pub mod remove_loop_guards;
pub mod remove_unread_variables;
pub mod split_aggregates;
pub mod strip;
pub mod trim_signatures;
pub mod unroll_loops;

/// Every pass of this crate.
pub static PASSES: &[&lapidary_pass::Pass] = &include!(concat!(env!("OUT_DIR"), "/passes.rs"));
