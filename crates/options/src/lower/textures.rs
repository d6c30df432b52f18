//! The options of the lowerings of texture operations.

use lapidary_ir::grammar::Dim;
use lapidary_ir::{Module, Value};

/// The options of `tex-projector`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TexProjector {
    /// The kinds of image to lower it for. The default is all.
    pub dimensions: fn(Dim) -> bool,
    /// Always divide. By default only an exact instruction does, and others use a reciprocal.
    pub divide: bool,
}

impl Default for TexProjector {
    fn default() -> Self {
        Self { dimensions: |_| true, divide: false }
    }
}

/// The options of `tex-offsets`, which adds texel offsets to coordinates.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TexOffsets {
    /// Whether to lower an instruction that has an offset. The default is all.
    pub filter: fn(&Module, Value) -> bool,
    /// Lower samples too, in texels of the first level. That is wrong for any other level, so by
    /// default only fetches, reads, gathers and rectangles are lowered.
    pub assume_one_level: bool,
}

impl Default for TexOffsets {
    fn default() -> Self {
        Self { filter: |_, _| true, assume_one_level: false }
    }
}

/// The options of `tex-lod`, which gives each `sample` the gradients of its coordinate.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TexLod {
    /// Whether to lower a `sample`. The default is all.
    pub filter: fn(&Module, Value) -> bool,
}

impl Default for TexLod {
    fn default() -> Self {
        Self { filter: |_, _| true }
    }
}
