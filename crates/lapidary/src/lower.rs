//! The toolkit for back ends: lowerings, source modifiers, and analyses of the result.
//!
//! Name the lowerings in [`Options::lower`](crate::Options::lower), and take the module from
//! [`Optimizer::lower`](crate::Optimizer::lower). `docs/lowering.md` shows each of them at work.

pub use lapidary_analysis::divergence::Divergence;
pub use lapidary_analysis::interface::Slot;
pub use lapidary_analysis::layout::{Layout, Layouts, NoLayout, Packing, Size};
pub use lapidary_analysis::liveness::Liveness;
pub use lapidary_analysis::variables::{Move, Variable, Variables, sequence};
pub use lapidary_lower::{Folded, Source, Swizzle};
pub use lapidary_options::lower::{
    Aggregates, Bounds, DynamicIndexing, ExplicitOffsets, IoSlots, LateRules, Lowerings, Matrices,
    Modifiers, NarrowTypes, Scalarize, Scratch, SourceMods, TexLod, TexOffsets, TexProjector,
    UnknownLowering, VectorizeAccess,
};
pub use lapidary_pass::Kept;

use crate::error::Warning;

/// A module as a back end takes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lowered {
    /// The code. Without [`Lowerings::source_mods`] nothing in it is folded.
    pub code: Folded,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}
