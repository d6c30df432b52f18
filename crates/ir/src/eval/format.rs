//! Floats of each width, carried as `f64`.
//!
//! A double has more than twice the digits of the narrower formats, so a sum, product, quotient or
//! root that is rounded to it first still rounds correctly to them.

use half::f16;

use super::Controls;

/// A float width, with its rounding and denormal modes.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub(super) bits: u8,
    toward_zero: bool,
    flush: bool,
}

impl Format {
    /// Floats of 16, 32 or 64 bits under these controls.
    #[inline]
    #[doc(hidden)]
    pub fn new(bits: u8, controls: Controls) -> Self {
        Self { bits, toward_zero: controls.toward_zero.has(bits), flush: controls.flush.has(bits) }
    }

    /// Floats of 16, 32 or 64 bits that round to nearest even and have denormals.
    #[inline]
    pub fn ieee(bits: u8) -> Self {
        Self { bits, toward_zero: false, flush: false }
    }

    /// The sign bit.
    #[inline]
    pub fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    /// How many bits follow the exponent.
    #[inline]
    pub fn fraction_bits(self) -> u8 {
        match self.bits {
            16 => 10,
            32 => 23,
            _ => 52,
        }
    }

    /// Whether these are the bits of a denormal other than zero.
    #[inline]
    pub fn is_denormal(self, lane: u64) -> bool {
        (1..1 << self.fraction_bits()).contains(&(lane & !self.sign()))
    }

    #[inline]
    pub(super) fn flushed(self, lane: u64) -> u64 {
        if self.flush && self.is_denormal(lane) { lane & self.sign() } else { lane }
    }

    /// The value of these bits.
    #[inline]
    pub fn decode(self, lane: u64) -> f64 {
        let lane = self.flushed(lane);
        match self.bits {
            32 => f32::from_bits(lane as u32).into(),
            16 => f16::from_bits(lane as u16).to_f64(),
            _ => f64::from_bits(lane),
        }
    }

    /// The bits of `value`, rounded.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        self.encode_near(value, || false)
    }

    /// The bits of a number that was already rounded to nearest to give `value`. `grew` says
    /// whether that rounding took it away from zero.
    #[inline]
    pub(super) fn encode_near(self, value: f64, grew: impl FnOnce() -> bool) -> u64 {
        if value.is_nan() {
            return self.sign() - (1 << (self.fraction_bits() - 1));
        }
        let mut lane = match self.bits {
            32 => (value as f32).to_bits().into(),
            16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            _ => value.to_bits(),
        };
        if self.toward_zero {
            let nearest = Self::ieee(self.bits).decode(lane).abs();
            lane -= u64::from(nearest > value.abs() || (nearest == value.abs() && grew()));
        }
        self.flushed(lane)
    }

    #[inline]
    pub(super) fn round(self, value: f64) -> f64 {
        self.decode(self.encode(value))
    }

    #[inline]
    pub(super) fn add(self, a: f64, b: f64) -> f64 {
        let sum = a + b;
        self.decode(self.encode_near(sum, || {
            // What the sum kept of the smaller term is exact, and infinite on overflow.
            let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
            let excess = (sum - large) - small;
            if sum > 0.0 { excess > 0.0 } else { excess < 0.0 }
        }))
    }

    #[inline]
    pub(super) fn sub(self, a: f64, b: f64) -> f64 {
        self.add(a, -b)
    }

    #[inline]
    pub(super) fn mul(self, a: f64, b: f64) -> f64 {
        let product = a * b;
        self.decode(self.encode_near(product, || {
            // The sign of the residue survives even if the residue underflows.
            let residue = libm::fma(a.abs(), b.abs(), -product.abs());
            !residue.is_nan() && residue.is_sign_negative()
        }))
    }

    pub(super) fn fma(self, a: f64, b: f64, c: f64) -> f64 {
        match self.bits {
            // Vulkan allows two roundings, and those we can direct.
            _ if self.toward_zero => self.add(self.mul(a, b), c),
            32 => libm::fmaf(a as f32, b as f32, c as f32).into(),
            _ => libm::fma(a, b, c),
        }
    }
}

/// Narrows so that a second rounding gives what a single one would. `half` rounds a double twice on
/// some processors and drops its low bits on others.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}
