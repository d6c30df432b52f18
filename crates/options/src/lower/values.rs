//! The options of the lowerings that change arithmetic, and the shapes of values.

use std::sync::Arc;

use lapidary_ir::{Holds, Module, Op, Value};
use lapidary_rules::{RuleSet, Target};

/// The options of `matrices`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Matrices {
    /// The operations to lower. The default is all.
    pub filter: fn(Op) -> bool,
}

impl Default for Matrices {
    fn default() -> Self {
        Self { filter: |_| true }
    }
}

/// The options of `aggregates`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Aggregates {
    /// The most scalars and vectors that one value is split into. The default is 4,096.
    pub max_leaves: u32,
}

impl Default for Aggregates {
    fn default() -> Self {
        Self { max_leaves: 4096 }
    }
}

/// The options of `narrow-types`. The default lowers all three types, and their accesses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NarrowTypes {
    /// Whether integers of 8 bits go.
    pub int8: bool,
    /// Whether integers of 16 bits go.
    pub int16: bool,
    /// Whether floats of 16 bits go.
    pub float16: bool,
    /// Whether loads and stores by byte address go by words. Otherwise they stay, beside conversions.
    pub accesses: bool,
    /// Whether the machine's `pack_half2x16` may truncate, so that floats must first be rounded to
    /// nearest by arithmetic. By default it rounds to nearest itself.
    pub packing_truncates: bool,
}

impl Default for NarrowTypes {
    fn default() -> Self {
        Self { int8: true, int16: true, float16: true, accesses: true, packing_truncates: false }
    }
}

impl NarrowTypes {
    /// The types that go.
    #[doc(hidden)]
    pub fn widths(&self) -> Holds {
        let all =
            [(self.int8, Holds::INT8), (self.int16, Holds::INT16), (self.float16, Holds::FLOAT16)];
        all.into_iter().filter_map(|(goes, it)| goes.then_some(it)).collect()
    }
}

/// The options of `scalarize`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scalarize {
    /// The most lanes that are left together. The default is 1.
    pub max_width: u8,
    /// Whether to split an instruction, or a parameter of a label. The default is all.
    pub filter: fn(&Module, Value) -> bool,
}

impl Default for Scalarize {
    fn default() -> Self {
        Self { max_width: 1, filter: |_, _| true }
    }
}

/// The options of `late-rules`. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LateRules {
    /// Operations to write out by their definitions: any of [`Self::definable`], and `fsub` and
    /// `isub` if `no_subtract` is set. Any other that is left is reported.
    pub lacks: Vec<Op>,
    /// Fuse a multiplication and an addition, where both permit it.
    pub fma: bool,
    /// Subtract by adding a negated operand.
    pub no_subtract: bool,
    /// Multiply by a power of two with a shift.
    pub slow_multiply: bool,
    /// Divide by a power of two with shifts.
    pub slow_divide: bool,
    /// Extract or insert a field of bits in place of a shift and a mask.
    pub bit_fields: bool,
    /// The caller's own late rules, which are tried first.
    #[doc(hidden)]
    pub rules: Vec<Arc<RuleSet>>,
}

impl LateRules {
    /// The operations that have a definition in simpler ones.
    pub fn definable() -> &'static [Op] {
        DEFINED
    }

    /// For the barest machine with an `fma`, as `--lower late-rules` assumes.
    pub fn all() -> Self {
        let lacks = DEFINED.iter().copied().filter(|&op| op != Op::Fma).collect();
        Self {
            lacks,
            fma: true,
            no_subtract: true,
            slow_multiply: true,
            slow_divide: true,
            bit_fields: false,
            rules: Vec::new(),
        }
    }

    /// [`Self::lacks`], by operation.
    #[doc(hidden)]
    pub fn lacked(&self) -> [bool; Op::ALL.len()] {
        let mut lacked = [false; Op::ALL.len()];
        self.lacks.iter().for_each(|&op| lacked[op as usize] = true);
        lacked
    }

    /// The traits of the machine that a late rule can ask for.
    #[doc(hidden)]
    pub fn target(&self) -> Target {
        let traits = [
            (self.fma, Target::FMA),
            (self.no_subtract, Target::NO_SUBTRACT),
            (self.slow_multiply, Target::SLOW_MULTIPLY),
            (self.slow_divide, Target::SLOW_DIVIDE),
            (self.bit_fields, Target::BIT_FIELDS),
        ];
        traits.into_iter().filter_map(|(has, it)| has.then_some(it)).collect()
    }
}

/// The operations that have a definition. None leads back to itself.
#[rustfmt::skip]
const DEFINED: &[Op] = {
    use Op::*;
    &[
        SDiv, UMod, SRem, SMod, SAbs, SSign, UClamp, SClamp, IAddCarry, ISubBorrow, UMulExtended, SMulExtended,
        Xnor, AnyTrue, AllTrue,
        FNe, FEqU, FLtU, FLeU, IsNan, IsInf,
        FRem, FMod, Fma, FSign, Round, Ceil, Fract, Modf, FClamp, NClamp, Mix, Step, SmoothStep, Radians, Degrees,
        Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Pow, Exp, Log,
        PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16,
        UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16,
        Dot, Length, Distance, Cross, Normalize, FaceForward, Reflect, Refract, VectorTimesScalar,
        Fwidth, FwidthFine, FwidthCoarse,
    ]
};
