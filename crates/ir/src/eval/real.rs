//! Float operations on one lane.

use std::f64::consts::PI;

use super::{Format, Lane, mask};
use crate::Op;

#[inline]
pub(super) fn lane(op: Op, f: Format, lanes: [u64; 3]) -> Lane {
    let [x, y, z] = lanes.map(|lane| f.decode(lane));
    let unordered = x.is_nan() || y.is_nan();
    let truth = match op {
        Op::FEq => x == y,
        Op::FNe => x != y && !unordered,
        Op::FLt => x < y,
        Op::FLe => x <= y,
        Op::FEqU => x == y || unordered,
        Op::FNeU => x != y,
        Op::FLtU => x < y || unordered,
        Op::FLeU => x <= y || unordered,
        Op::IsNan => x.is_nan(),
        Op::IsInf => x.is_infinite(),
        Op::FNeg => return (f.flushed(lanes[0]) ^ f.sign(), true),
        Op::FAbs => return (f.flushed(lanes[0]) & !f.sign(), true),
        _ => return (f.encode(number(op, f, x, y, z)), !is_undefined(op, x, y, z)),
    };
    (truth.into(), true)
}

#[inline]
fn number(op: Op, f: Format, x: f64, y: f64, z: f64) -> f64 {
    match op {
        Op::FAdd => f.add(x, y),
        Op::FSub => f.sub(x, y),
        Op::FMul => f.mul(x, y),
        Op::FDiv => x / y,
        // Devices use these formulas, whose results may be far from the true remainder.
        Op::FRem => f.sub(x, f.mul(y, libm::trunc(f.round(x / y)))),
        Op::FMod => f.sub(x, f.mul(y, libm::floor(f.round(x / y)))),
        Op::Fma => f.fma(x, y, z),
        Op::FSign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Op::Round | Op::RoundEven => libm::roundeven(x),
        Op::Trunc => libm::trunc(x),
        Op::Floor => libm::floor(x),
        Op::Ceil => libm::ceil(x),
        Op::Fract => f.sub(x, libm::floor(x)),
        Op::FMin | Op::NMin => min(x, y),
        Op::FMax | Op::NMax => max(x, y),
        Op::FClamp | Op::NClamp => min(max(x, y), z),
        Op::Mix => f.add(f.mul(x, f.sub(1.0, z)), f.mul(y, z)),
        Op::Step => f64::from(u8::from(y >= x || x.is_nan() || y.is_nan())),
        Op::SmoothStep => {
            let t = min(max(f.round(f.sub(z, x) / f.sub(y, x)), 0.0), 1.0);
            f.mul(f.mul(t, t), f.sub(3.0, f.mul(2.0, t)))
        }
        Op::Radians => f.mul(x, f.round(PI / 180.0)),
        Op::Degrees => f.mul(x, f.round(180.0 / PI)),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        Op::Asin => libm::asin(x),
        Op::Acos => libm::acos(x),
        Op::Atan => libm::atan(x),
        Op::Sinh => libm::sinh(x),
        Op::Cosh => libm::cosh(x),
        Op::Tanh => libm::tanh(x),
        Op::Asinh => libm::asinh(x),
        Op::Acosh => libm::acosh(x),
        Op::Atanh => libm::atanh(x),
        Op::Atan2 => libm::atan2(x, y),
        Op::Pow => libm::pow(x, y),
        Op::Exp => libm::exp(x),
        Op::Log => libm::log(x),
        Op::Exp2 => libm::exp2(x),
        Op::Log2 => libm::log2(x),
        Op::Sqrt => libm::sqrt(x),
        Op::InverseSqrt => 1.0 / libm::sqrt(x),
        _ => unreachable!("`{}` is not computed lane by lane", op.name()),
    }
}

/// Where SPIR-V or `GLSL.std.450` leaves the result open.
#[inline]
fn is_undefined(op: Op, x: f64, y: f64, z: f64) -> bool {
    match op {
        Op::FRem | Op::FMod => y == 0.0,
        Op::FSign => x.is_nan(),
        Op::FMin | Op::FMax => x.is_nan() || y.is_nan(),
        Op::FClamp => x.is_nan() || y.is_nan() || z.is_nan() || y > z,
        Op::NClamp => y > z,
        Op::SmoothStep => x >= y || x.is_nan() || y.is_nan() || z.is_nan(),
        Op::Asin | Op::Acos => x.abs() > 1.0,
        Op::Acosh => x < 1.0,
        Op::Atanh => x.abs() >= 1.0,
        Op::Atan2 => x == 0.0 && y == 0.0,
        Op::Pow => x < 0.0 || (x == 0.0 && y <= 0.0),
        Op::Log | Op::Log2 | Op::InverseSqrt => x <= 0.0,
        Op::Sqrt => x < 0.0,
        _ => false,
    }
}

/// Passes over a NaN, and takes -0 to be less than +0. The host's `min` leaves the second open.
pub(super) fn min(x: f64, y: f64) -> f64 {
    if y < x || x.is_nan() || (y == x && y.is_sign_negative()) { y } else { x }
}

pub(super) fn max(x: f64, y: f64) -> f64 {
    -min(-x, -y)
}

pub(super) fn ldexp(f: Format, lane: u64, exponent: i64) -> Lane {
    let x = f.decode(lane);
    let most = 1 << (f.bits - f.fraction_bits() - 2);
    let by = exponent.clamp(-4096, 4096) as i32;
    let scaled = libm::scalbn(x, by);
    let bits = f.encode_near(scaled, || libm::scalbn(scaled, -by).abs() > x.abs());
    let overflows = x.is_finite() && Format::ieee(f.bits).round(scaled).is_infinite();
    (bits, exponent <= most && !overflows)
}

/// `Modf` or `Frexp`, whose exponent is `exponent_bits` wide.
pub(super) fn pair(op: Op, f: Format, lane: u64, exponent_bits: u8) -> [Lane; 2] {
    let x = f.decode(lane);
    if op == Op::Modf {
        let (fraction, whole) = libm::modf(x);
        return [(f.encode(fraction), true), (f.encode(whole), true)];
    }
    let (significand, exponent) = libm::frexp(x);
    [f.encode(significand), exponent as u64 & mask(exponent_bits)].map(|bits| (bits, x.is_finite()))
}
