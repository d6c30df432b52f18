//! Answers questions about a module, each in one place.
//!
//! Passes, linking, reflection and the back ends all ask here. An analysis changes no code, though
//! one that evaluates constants may intern them. The interpreter keeps its own answers, so that it
//! can disagree.

#![allow(
    missing_docs,
    reason = "what `lapidary` exports is documented, and the rest where it helps"
)]

pub mod addresses;
pub mod arrays;
pub mod body;
pub mod calls;
pub mod constants;
pub mod descriptors;
pub mod dialect;
pub mod divergence;
pub mod effects;
pub mod form;
pub mod history;
pub mod interface;
pub mod lanes;
pub mod layout;
pub mod liveness;
pub mod loops;
pub mod memory;
pub mod outline;
pub mod places;
pub mod regions;
pub mod scopes;
pub mod signs;
pub mod size;
pub mod trips;
pub mod variables;
pub mod workgroup;
