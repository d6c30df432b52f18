//! The passes that a shader can do without.

use crate::Pass;

macro_rules! passes {
    ($($name:ident,)*) => {
        /// Every pass.
        pub static PASSES: &[&Pass] = &[$(&$name::PASS),*];
    };
}

pub mod apply_rules;
pub mod fold_branches;
pub mod fold_constants;
pub mod forward_composites;
pub mod inline;
pub mod inline_single_calls;
pub mod localise_privates;
pub mod number_values;
pub mod promote_locals;
pub mod propagate_constants;
pub mod rebuild_vectors;
pub mod remove_dead_code;
pub mod remove_dead_functions;
pub mod remove_dead_globals;
pub mod simplify_branches;
pub mod split_aggregates;
pub mod strip;

passes! {
    apply_rules,
    fold_branches,
    fold_constants,
    forward_composites,
    inline,
    inline_single_calls,
    localise_privates,
    number_values,
    promote_locals,
    propagate_constants,
    rebuild_vectors,
    remove_dead_code,
    remove_dead_functions,
    remove_dead_globals,
    simplify_branches,
    split_aggregates,
    strip,
}
