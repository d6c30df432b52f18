//! The options of `source-mods`.

use lapidary_ir::Op;

bitflags::bitflags! {
    /// What an operation can carry.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        /// Any choice of lanes on an operand.
        const SWIZZLE = 1 << 0;
        /// Negation of a float operand.
        const FLOAT_NEGATE = 1 << 1;
        /// The magnitude of a float operand.
        const FLOAT_ABS = 1 << 2;
        /// Negation of an integer operand, in two's complement.
        const INT_NEGATE = 1 << 3;
        /// The magnitude of a signed integer operand.
        const INT_ABS = 1 << 4;
        /// Clamping a float result to between 0 and 1, where NaN gives 0.
        const SATURATE = 1 << 5;
    }
}

/// The options of `source-mods`. The default has everything on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SourceMods {
    /// The modifiers that the machine has at all.
    pub modifiers: Modifiers,
    /// Whether arithmetic with three operands can take `abs`.
    pub abs_on_three_sources: bool,
    /// Whether values of 64 bits can take more than swizzles.
    pub wide: bool,
    /// The modifiers that an operation can carry. Whatever it says, control flow, calls and opaque
    /// instructions carry none, and `copy` can saturate. The default is [`Self::usual`].
    pub takes: fn(Op) -> Modifiers,
}

impl Default for SourceMods {
    fn default() -> Self {
        Self {
            modifiers: Modifiers::all(),
            abs_on_three_sources: true,
            wide: true,
            takes: Self::usual,
        }
    }
}

impl SourceMods {
    /// Everything on arithmetic and derivatives, all but saturation on what moves lanes, and
    /// swizzles on bitcasts and texture operations.
    pub fn usual(op: Op) -> Modifiers {
        match op {
            Op::Construct | Op::Extract | Op::Insert | Op::Shuffle => !Modifiers::SATURATE,
            _ if op == Op::Bitcast || op.is_texture() => Modifiers::SWIZZLE,
            _ if op == Op::Copy || op.is_arithmetic() => Modifiers::all(),
            _ if op.is_derivative() => Modifiers::all(),
            _ => Modifiers::empty(),
        }
    }
}
