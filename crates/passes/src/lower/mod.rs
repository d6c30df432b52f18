//! What a back end needs: lowerings that remove constructs, and analyses of what is left.
//!
//! [`Lowerings`] says which lowerings to run. They run after the optimiser, in a fixed order, and
//! the optimiser runs again on what they expose. Then a back end takes the module through
//! [`Folded`] for its source modifiers, [`Liveness`] and [`Variables`] to leave SSA, and
//! [`Divergence`] if it has scalar registers. `docs/lowering.md` shows each at work.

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
mod params;
mod pipeline;
mod scalarize;
mod selects;
mod source_mods;
mod textures;
mod uses;
mod vectorize_access;

use std::fmt;

pub use io_slots::Slot;
pub use lapidary_analysis::divergence::Divergence;
pub use lapidary_analysis::layout::{Layout, Layouts, NoLayout, Packing, Size};
pub use lapidary_analysis::liveness::Liveness;
pub use lapidary_analysis::variables::{Move, Variable, Variables, sequence};
pub use lapidary_options::lower::*;
pub(crate) use pipeline::run;
pub use source_mods::{Counts, Folded, Source, Swizzle};

/// Something that a lowering was asked to remove, and could not. The module is still right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kept {
    /// The lowering's name.
    pub lowering: &'static str,
    /// A variable, or a kind of instruction.
    pub subject: String,
    /// Why it stays.
    pub reason: &'static str,
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left {} as it was: {}", self.lowering, self.subject, self.reason)
    }
}
