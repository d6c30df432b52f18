//! The lowerings: passes that remove what a machine lacks. `docs/lowering.md` shows each at work.
//!
//! [`LOWER`] runs those that the options ask for, in a fixed order, and optimises what they expose.
//! A back end then takes the module through [`Folded`] for its source modifiers.

mod aggregates;
mod buffer_views;
mod dynamic_indexing;
mod emit;
mod expand;
mod explicit_offsets;
mod flatten;
mod io_slots;
mod late_rules;
mod leave_ssa;
mod matrices;
mod narrow_types;
mod params;
mod pipeline;
mod scalarize;
mod selects;
mod shared_zeros;
mod source_mods;
mod textures;
mod uses;
mod vectorize_access;

pub use pipeline::LOWER;
pub use source_mods::{Counts, Folded, Source, Swizzle};
use textures::{tex_lod, tex_offsets, tex_projector};

/// Every lowering.
pub static PASSES: &[&lapidary_pass::Pass] = &[
    &io_slots::PASS,
    &dynamic_indexing::PASS,
    &explicit_offsets::PASS,
    &tex_projector::PASS,
    &tex_offsets::PASS,
    &tex_lod::PASS,
    &matrices::PASS,
    &aggregates::PASS,
    &narrow_types::PASS,
    &vectorize_access::PASS,
    &scalarize::PASS,
    &late_rules::PASS,
    &buffer_views::PASS,
    &leave_ssa::PASS,
];
