//! The forms that a module can be in. A pass requires some facts, and establishes others.

use std::fmt;

bitflags::bitflags! {
    /// A set of facts about a module.
    ///
    /// A lowering establishes its fact as far as its options ask, and but for what it reports as kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Form: u16 {
        /// No pointer to other memory is cast to a pointer to a local, as HLSL compilers do.
        const TRUE_STORAGE_CLASSES = 1 << 0;
        /// No specialisation constant is open.
        const NO_SPEC_CONSTANTS = 1 << 1;
        /// No input or output that is used is a struct or a matrix.
        const IO_SLOTS = 1 << 2;
        /// No lane of a vector is picked at run time.
        const STATIC_LANES = 1 << 3;
        /// Buffers are loaded and stored by byte address.
        const BYTE_ADDRESSES = 1 << 4;
        /// No texture operation divides its coordinate.
        const NO_PROJECTORS = 1 << 5;
        /// No texture operation has a texel offset.
        const NO_TEXEL_OFFSETS = 1 << 6;
        /// No sample takes the derivatives of its own coordinate.
        const EXPLICIT_LOD = 1 << 7;
        /// No arithmetic is done on matrices.
        const NO_MATRICES = 1 << 8;
        /// No struct, array or matrix is loaded or stored whole.
        const NO_AGGREGATES = 1 << 9;
        /// Arithmetic is no wider than the machine's.
        const SCALAR = 1 << 10;
        /// No operation that the machine lacks is left.
        const NATIVE_OPS = 1 << 11;
        /// No byte address is left, as SPIR-V requires.
        const NO_BYTE_ADDRESSES = 1 << 12;
        /// No label has parameters.
        const NO_PHIS = 1 << 13;
        /// No value is of a narrow type that the machine lacks.
        const NO_NARROW_TYPES = 1 << 14;
    }
}

impl Form {
    /// These facts, with newer ones added and those that they contradict dropped.
    #[must_use]
    pub fn then(self, newer: Self) -> Self {
        let opposites = Self::BYTE_ADDRESSES | Self::NO_BYTE_ADDRESSES;
        if newer.intersects(opposites) { (self - opposites) | newer } else { self | newer }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
        f.write_str(&Vec::from_iter(names).join(", "))
    }
}
