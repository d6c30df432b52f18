//! The record that every value has.

use crate::{Op, Type};

/// An instruction. Its operands lie in the module's pool.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// What qualifies it.
    pub flags: Flags,
    /// The type of its value. An integer or integer vector is signless here, save for
    /// [`Op::Signed`] and [`Op::TypeName`].
    pub ty: Type,
    /// Where the operands start in the pool, or the payload of an operation that has none.
    pub(crate) data: u32,
    pub(crate) len: u32,
}

const _: () = assert!(size_of::<Inst>() == 16, "four records fill a cache line");

bitflags::bitflags! {
    /// What the common decorations say about an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// May be computed at lower precision.
        const RELAXED = 1 << 0;
        /// May differ between invocations where Vulkan would assume that it does not.
        const NON_UNIFORM = 1 << 1;
        /// Signed overflow is undefined behaviour.
        const NO_SIGNED_WRAP = 1 << 2;
        /// Unsigned overflow is undefined behaviour.
        const NO_UNSIGNED_WRAP = 1 << 3;
        /// Declared signed, where the declaration must be kept: on a function's parameter, a
        /// specialisation constant, a [relaxed](Self::RELAXED) instruction, or one that
        /// [keeps signs](Op::keeps_signs).
        const SIGNED = 1 << 4;
        /// Has [decorations](crate::Module::decorations) that no flag expresses. Passes neither
        /// fold nor merge such an instruction.
        const DECORATED = 1 << 5;
        /// `NoContraction`: computed as written.
        const EXACT = 1 << 6;
        /// The seven permissions below replace the module's defaults.
        const FAST_MATH = 1 << 7;
        /// May assume that there is no NaN.
        const NOT_NAN = 1 << 8;
        /// May assume that there is no infinity.
        const NOT_INF = 1 << 9;
        /// May ignore the sign of zero.
        const NO_SIGNED_ZERO = 1 << 10;
        /// May multiply by a reciprocal.
        const RECIPROCAL = 1 << 11;
        /// May be fused with its neighbours.
        const CONTRACT = 1 << 12;
        /// May be reassociated.
        const REASSOCIATE = 1 << 13;
        /// May be transformed by the rules of real numbers.
        const TRANSFORM = 1 << 14;
    }
}
