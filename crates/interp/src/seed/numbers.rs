//! The kinds of numbers that inputs are made of.
//!
//! Random bits reach little code: a count must be small, an index in range, a flag often zero. So
//! each member of a block draws a [`Spread`], and then its numbers from that.

use fastrand::Rng;
use lapidary_ir::{Class, Module, Op, Value};

use crate::{Kind, Scalar};

/// How the numbers of one member are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    Zero,
    One,
    /// Whole numbers from 0 to 3.
    Tiny,
    /// Whole numbers from 1 to 8, or floats from 0 to 1.
    Small,
    /// Whole numbers up to 64, or floats from -1 to 1.
    Medium,
    /// Powers of two, or floats of many sizes.
    Wide,
    /// Hundreds and thousands.
    Large,
    /// What the shader compares with, and its neighbours.
    Known,
    /// Random bits, or floats from -4 to 4.
    Bits,
    /// Integers that hold floats, or floats from 1 to 16.
    Packed,
    /// The ends of the range, zeros, infinities and NaN.
    Edge,
}

/// What a member is for, as far as its place tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A size, an offset, a flag or a factor.
    Parameter,
    /// An element of a long array, a texel or an attribute.
    Data,
}

impl Spread {
    pub fn draw(rng: &mut Rng, ty: Scalar, role: Role) -> Self {
        use Spread::*;
        let weights: &[(Self, u32)] = match (ty.is_real(), role) {
            (true, Role::Parameter) => &[
                (Small, 16),
                (Medium, 5),
                (Packed, 4),
                (Wide, 2),
                (Zero, 2),
                (One, 2),
                (Tiny, 2),
                (Known, 2),
                (Large, 1),
            ],
            (true, Role::Data) => &[
                (Small, 16),
                (Medium, 10),
                (Bits, 4),
                (Wide, 3),
                (Packed, 2),
                (Known, 2),
                (Tiny, 1),
            ],
            (false, Role::Parameter) => &[
                (Small, 10),
                (Tiny, 5),
                (Medium, 4),
                (Wide, 4),
                (Known, 4),
                (Zero, 3),
                (One, 3),
                (Large, 2),
                (Bits, 2),
            ],
            (false, Role::Data) if ty.bits < 32 => &[(Bits, 8), (Small, 1), (Packed, 1)],
            (false, Role::Data) => {
                &[(Tiny, 4), (Small, 4), (Medium, 4), (Bits, 4), (Packed, 3), (Known, 2), (Wide, 1)]
            }
        };
        let mut ticket = rng.u32(..weights.iter().map(|(_, weight)| weight).sum::<u32>());
        let drawn = weights.iter().find(|&&(_, weight)| {
            let wins = ticket < weight;
            ticket = ticket.wrapping_sub(weight);
            wins
        });
        drawn.map_or(Small, |&(spread, _)| spread)
    }
}

/// The constants that a module tests values against.
#[derive(Debug, Default)]
pub struct Known {
    integers: Vec<u64>,
    floats: Vec<f64>,
}

impl Known {
    pub fn of(module: &Module) -> Self {
        let mut known = Self::default();
        for &inst in module.functions.values().flat_map(|function| &function.body) {
            let op = module[inst].op;
            if op.is_comparison() || matches!(op, Op::Case | Op::IAnd | Op::Step) {
                module.operands(inst).iter().for_each(|&operand| known.add(module, operand));
            }
        }
        known.integers.sort_unstable();
        known.integers.dedup();
        known.floats.sort_unstable_by(f64::total_cmp);
        known.floats.dedup();
        known
    }

    fn add(&mut self, module: &Module, value: Value) {
        let (ty, shape) = (module[value].ty, module.types.shape(module[value].ty));
        match (module.bits(value), shape.class) {
            (Some(bits), Class::Int) => self.integers.push(bits),
            (Some(bits), Class::Float) => {
                self.floats.push(Scalar::of(&module.types, ty).decode(bits))
            }
            _ if module[value].op == Op::List
                || (module[value].op == Op::Composite && shape.lanes > 0) =>
            {
                module.operands(value).iter().for_each(|&member| self.add(module, member));
            }
            _ => {}
        }
    }

    /// The bits of a number.
    pub fn number(&self, rng: &mut Rng, ty: Scalar, spread: Spread) -> u64 {
        match ty.kind {
            Kind::Bool => rng.bool().into(),
            Kind::Address => rng.u64(1..64) << 16,
            Kind::Signed | Kind::Unsigned => self.integer(rng, ty, spread) & ty.mask(),
            Kind::Float | Kind::Unorm | Kind::Snorm => ty.encode(self.real(rng, spread)),
        }
    }

    fn integer(&self, rng: &mut Rng, ty: Scalar, spread: Spread) -> u64 {
        match spread {
            Spread::Zero => 0,
            Spread::One => 1,
            Spread::Tiny => rng.u64(..4),
            Spread::Small => rng.u64(1..=8),
            Spread::Medium if ty.kind == Kind::Signed && rng.u8(..8) == 0 => rng.i64(-8..0) as u64,
            Spread::Medium => rng.u64(..=64),
            Spread::Wide => 1 << rng.u32(..10),
            Spread::Large => rng.u64(100..4000),
            Spread::Known => {
                let known = rng.choice(&self.integers).copied().unwrap_or(2);
                known.wrapping_add_signed([0, 0, 0, 0, 1, -1][rng.usize(..6)])
            }
            Spread::Bits => rng.u64(..),
            Spread::Packed => {
                Scalar { kind: Kind::Float, bits: ty.bits.max(16) }.encode(rng.f64() * 1.25 - 0.25)
            }
            Spread::Edge => {
                [0, 1, u64::MAX, ty.mask() >> 1, !(ty.mask() >> 1), 31, 32][rng.usize(..7)]
            }
        }
    }

    fn real(&self, rng: &mut Rng, spread: Spread) -> f64 {
        let unit = rng.f64();
        match spread {
            Spread::Zero => 0.0,
            Spread::One => 1.0,
            Spread::Tiny => rng.u8(..4).into(),
            Spread::Small => unit,
            Spread::Medium => 2.0 * unit - 1.0,
            Spread::Wide => {
                libm::exp2(14.0 * unit - 8.0) * if rng.u8(..4) == 0 { -1.0 } else { 1.0 }
            }
            Spread::Large => 1000.0 * unit,
            Spread::Known => {
                let known = rng.choice(&self.floats).copied().unwrap_or(0.5);
                if rng.bool() { known } else { known * (0.5 + unit) }
            }
            Spread::Bits => 8.0 * unit - 4.0,
            Spread::Packed => 1.0 + 15.0 * unit,
            Spread::Edge => {
                [0.0, -0.0, 1.0, -1.0, 0.5, 1e-40, 3e38, f64::INFINITY, -f64::INFINITY, f64::NAN]
                    [rng.usize(..10)]
            }
        }
    }
}
