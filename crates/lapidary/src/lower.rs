//! The toolkit for back ends: lowerings, source modifiers, and analyses of the result.
//!
//! Name the lowerings in [`Options::lower`](crate::Options::lower), and take the module from
//! [`Optimizer::lower`](crate::Optimizer::lower). `docs/lowering.md` shows each of them at work.

pub use lapidary_passes::lower::{
    Aggregates, Bounds, Divergence, DynamicIndexing, ExplicitOffsets, Folded, IoSlots, Kept,
    LateRules, Layout, Layouts, Liveness, Lowerings, Matrices, Modifiers, Move, NoLayout, Packing,
    Scalarize, Scratch, Size, Slot, Source, SourceMods, Swizzle, TexLod, TexOffsets, TexProjector,
    UnknownLowering, Variable, Variables, VectorizeAccess, sequence,
};

use crate::Warning;

/// A module as a back end takes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lowered {
    /// The code. Without [`Lowerings::source_mods`] nothing in it is folded.
    pub code: Folded,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}
