//! The ranges of floats.
//!
//! Every bound is widened to a normal float of 16 bits, or to zero. So the sums and products of
//! bounds are exact in a double, and a range holds however a device rounds, fuses, flushes denormals
//! or relaxes precision. Of a function whose precision Vulkan leaves open, only the sign is known.

use lapidary_ir::{Flags, Module, Op, Value};

use super::Facts;

/// The range of a float. It does not tell the two zeros apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatFacts {
    /// Unless it is NaN, it is no less than this, which its type can hold.
    pub low: f64,
    /// Unless it is NaN, it is no greater than this, which its type can hold.
    pub high: f64,
    /// Whether it may be NaN.
    pub nan: bool,
    /// Whether it is an integer, if it is finite.
    pub whole: bool,
}

impl FloatFacts {
    /// What is true of every float.
    pub const UNKNOWN: Self =
        Self { low: f64::NEG_INFINITY, high: f64::INFINITY, nan: true, whole: false };

    /// All about one float.
    pub fn exactly(value: f64) -> Self {
        if value.is_nan() {
            return Self::UNKNOWN;
        }
        Self { low: value, high: value, nan: false, whole: value.trunc() == value }
    }

    /// What is true of both.
    pub fn join(self, other: Self) -> Self {
        Self {
            low: if other.low < self.low { other.low } else { self.low },
            high: if other.high > self.high { other.high } else { self.high },
            nan: self.nan || other.nan,
            whole: self.whole && other.whole,
        }
    }

    /// Whether it is neither NaN nor infinite.
    pub fn is_finite(self) -> bool {
        !self.nan && self.low.is_finite() && self.high.is_finite()
    }

    pub(super) fn coarsened(self) -> Self {
        Self { low: -round_up(-self.low), high: round_up(self.high), ..self }
    }

    fn between(low: f64, high: f64, nan: bool) -> Self {
        Self { low, high, nan, whole: false }
    }

    fn has(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    fn may_be_infinite(self) -> bool {
        self.low.is_infinite() || self.high.is_infinite()
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    fn magnitude(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low), ..self }
    }

    fn plus(self, other: Self) -> Self {
        let cancels = (self.low + other.high).is_nan() || (self.high + other.low).is_nan();
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
            nan: self.nan || other.nan || cancels,
            whole: self.whole && other.whole,
        }
    }

    fn times(self, other: Self) -> Self {
        let product = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
        let corners = [self.low, self.high].map(|x| [other.low, other.high].map(|y| product(x, y)));
        let clashes = |a: Self, b: Self| a.has(0.0) && b.may_be_infinite();
        Self {
            low: corners.as_flattened().iter().fold(f64::INFINITY, |low, &x| low.min(x)),
            high: corners.as_flattened().iter().fold(f64::NEG_INFINITY, |high, &x| high.max(x)),
            nan: self.nan || other.nan || clashes(self, other) || clashes(other, self),
            whole: self.whole && other.whole,
        }
    }

    /// In place of a NaN, a maximum gives its other operand: surely if it `passes_over` them.
    fn max(self, other: Self, passes_over: bool) -> Self {
        let low = |a: Self, b: Self| if a.nan { b.low } else { a.low.max(b.low) };
        Self {
            low: low(self, other).min(low(other, self)),
            high: self.high.max(other.high),
            nan: if passes_over { self.nan && other.nan } else { self.nan || other.nan },
            whole: self.whole && other.whole,
        }
    }

    fn min(self, other: Self, passes_over: bool) -> Self {
        self.negated().max(other.negated(), passes_over).negated()
    }
}

/// The least bound that is no less than `x`. It is never minus infinity.
fn round_up(x: f64) -> f64 {
    const LEAST: f64 = 1.0 / 16384.0;
    const GREATEST: f64 = 65504.0;
    const FINE_BITS: u64 = (1 << 42) - 1;
    match x {
        _ if x > GREATEST => f64::INFINITY,
        _ if x > 0.0 => f64::from_bits((x.max(LEAST).to_bits() + FINE_BITS) & !FINE_BITS),
        _ if x > -LEAST => 0.0,
        _ => f64::from_bits(x.max(-GREATEST).to_bits() & !FINE_BITS),
    }
}

impl Facts {
    pub(super) fn derive_float(&mut self, module: &Module, inst: Value) -> Option<FloatFacts> {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let whole = |low, high, nan| FloatFacts { low, high, nan, whole: true };
        let positive = |nan| FloatFacts::between(0.0, f64::INFINITY, nan);
        if matches!(op, Op::UToF | Op::SToF) {
            let int = self.int(module, operands[0]);
            return Some(match op {
                Op::UToF => whole(int.unsigned.0 as f64, int.unsigned.1 as f64, false),
                _ => whole(int.signed.0 as f64, int.signed.1 as f64, false),
            });
        }
        // Where NaN is assumed away, any answer to one is right, and this one is the usual.
        let passes_over = matches!(op, Op::NMin | Op::NMax | Op::NClamp)
            || (op.is_arithmetic() && self.env.permissions(module, inst).contains(Flags::NOT_NAN));
        let is_square = matches!(operands, [x, y] if x == y);
        let mut arg = |position: usize| self.float(module, operands[position]);
        Some(match op {
            Op::FConvert | Op::QuantizeToF16 => arg(0),
            Op::FNeg => arg(0).negated(),
            Op::FAbs => arg(0).magnitude(),
            Op::FAdd => arg(0).plus(arg(1)),
            Op::FSub => arg(0).plus(arg(1).negated()),
            Op::FMul if is_square => {
                FloatFacts { nan: arg(0).nan, ..arg(0).magnitude().times(arg(0).magnitude()) }
            }
            Op::FMul | Op::VectorTimesScalar => arg(0).times(arg(1)),
            Op::Fma => arg(0).times(arg(1)).coarsened().plus(arg(2)),
            Op::FDiv if arg(1).low > 0.0 && arg(0).low >= 0.0 => {
                positive(arg(0).nan || !arg(1).is_finite())
            }
            Op::FMin | Op::NMin => arg(0).min(arg(1), passes_over),
            Op::FMax | Op::NMax => arg(0).max(arg(1), passes_over),
            Op::FClamp | Op::NClamp if arg(1).high <= arg(2).low => {
                arg(0).max(arg(1), passes_over).min(arg(2), passes_over)
            }
            _ if op.rounds() => whole(arg(0).low.floor(), arg(0).high.ceil(), arg(0).nan),
            Op::Fract => FloatFacts::between(0.0, 1.0, !arg(0).is_finite()),
            Op::FSign => whole(-1.0, 1.0, arg(0).nan),
            Op::Step => whole(0.0, 1.0, false),
            Op::SmoothStep | Op::Distance => positive(true),
            Op::Dot if is_square => positive(arg(0).nan),
            Op::Exp | Op::Exp2 | Op::Length => positive(arg(0).nan),
            Op::Sqrt => positive(arg(0).nan || arg(0).low < 0.0),
            Op::Pow if arg(0).low >= 0.0 && arg(1).low > 0.0 => {
                positive(!arg(0).is_finite() || !arg(1).is_finite())
            }
            Op::UnpackUnorm4x8 | Op::UnpackUnorm2x16 => FloatFacts::between(0.0, 1.0, false),
            Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16 => FloatFacts::between(-1.0, 1.0, false),
            _ => return None,
        })
    }
}
