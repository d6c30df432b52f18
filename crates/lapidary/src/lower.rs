//! The toolkit for back ends: lowerings, source modifiers, and analyses of the result.
//!
//! Name the lowerings in [`Options::lower`](crate::Options::lower), and take the module from
//! [`Optimizer::lower`](crate::Optimizer::lower). `docs/lowering.md` shows each of them at work.

pub use lapidary_passes::lower::*;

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
