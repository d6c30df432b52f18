//! The types of single numbers, as memory and interfaces declare them.

use std::fmt;

use half::f16;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Type, TypeKind, Types, eval};

/// How a number's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// False or true.
    Bool,
    /// An unsigned integer.
    Unsigned,
    /// A two's complement integer.
    Signed,
    /// An IEEE 754 float.
    Float,
    /// A texel's channel that stands for a number from 0 to 1.
    Unorm,
    /// A texel's channel that stands for a number from -1 to 1.
    Snorm,
    /// A physical pointer.
    Address,
}

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// How its bits are read.
    pub kind: Kind,
    /// How many it has.
    pub bits: u8,
}

impl Scalar {
    /// One byte.
    pub const BYTE: Self = Self { kind: Kind::Unsigned, bits: 8 };
    /// A boolean, which takes a word in memory.
    pub const BOOL: Self = Self { kind: Kind::Bool, bits: 32 };

    /// The type of a scalar, or of the numbers in a vector or matrix. A handle counts as an integer.
    pub(crate) fn of(types: &Types, ty: Type) -> Self {
        match types[ty] {
            TypeKind::Bool => Self::BOOL,
            TypeKind::Int { bits, signed: true } => Self { kind: Kind::Signed, bits },
            TypeKind::Int { bits, signed: false } => Self { kind: Kind::Unsigned, bits },
            TypeKind::Float { bits } => Self { kind: Kind::Float, bits },
            TypeKind::Vector { lane: inner, .. } | TypeKind::Matrix { column: inner, .. } => {
                Self::of(types, inner)
            }
            TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                Self { kind: Kind::Address, bits: 64 }
            }
            _ => Self { kind: Kind::Unsigned, bits: 64 },
        }
    }

    /// How many bytes it takes.
    pub fn size(self) -> u64 {
        u64::from(self.bits).div_ceil(8)
    }

    /// The bits that it has.
    pub fn mask(self) -> u64 {
        eval::mask(self.bits)
    }

    /// Its bits as a two's complement integer, whatever its kind.
    pub fn signed(self, bits: u64) -> i64 {
        eval::signed(bits, self.bits)
    }

    /// Whether it stands for a real number, which may have been rounded.
    pub fn is_real(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::Unorm | Kind::Snorm)
    }

    /// The number that these bits stand for.
    pub fn decode(self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            (Kind::Float, 64) => f64::from_bits(bits),
            (Kind::Float, 32) => f32::from_bits(bits as u32).into(),
            (Kind::Float, 16) => f16::from_bits(bits as u16).into(),
            // The floats of packed texels are halves without the sign and the last bits.
            (Kind::Float, width) => f16::from_bits((bits as u16) << (15 - width)).into(),
            (Kind::Unorm, _) => bits as f64 / self.mask() as f64,
            (Kind::Snorm, _) => (self.signed(bits) as f64 / (self.mask() >> 1) as f64).max(-1.0),
            (Kind::Signed, _) => self.signed(bits) as f64,
            (Kind::Bool | Kind::Unsigned | Kind::Address, _) => bits as f64,
        }
    }

    /// The bits of the nearest number that it can hold.
    pub fn encode(self, number: f64) -> u64 {
        let scaled = |low: f64, one: u64| (number.clamp(low, 1.0) * one as f64).round_ties_even();
        let bits = match (self.kind, self.bits) {
            (Kind::Float, 64) => number.to_bits(),
            (Kind::Float, 32) => (number as f32).to_bits().into(),
            (Kind::Float, 16) => f16::from_f64(number).to_bits().into(),
            (Kind::Float, _) if number <= 0.0 => 0,
            (Kind::Float, width) => (f16::from_f64(number).to_bits() >> (15 - width)).into(),
            (Kind::Unorm, _) => scaled(0.0, self.mask()) as u64,
            (Kind::Snorm, _) => scaled(-1.0, self.mask() >> 1) as i64 as u64,
            (Kind::Signed, _) => number as i64 as u64,
            (Kind::Bool | Kind::Unsigned | Kind::Address, _) => number as u64,
        };
        bits & self.mask()
    }

    /// These bits as a shader's source would spell them.
    pub fn show(self, bits: u64) -> String {
        match (self.kind, self.bits) {
            (Kind::Bool, _) => (bits != 0).to_string(),
            (Kind::Unsigned, _) => bits.to_string(),
            (Kind::Signed, _) => self.signed(bits).to_string(),
            (Kind::Address, _) => format!("{bits:#x}"),
            (Kind::Float, 64) => format!("{:?}", self.decode(bits)),
            _ => format!("{:?}", self.decode(bits) as f32),
        }
    }

    /// The bits of the number that `text` spells, if this type can hold it.
    pub fn parse(self, text: &str) -> Option<u64> {
        let integer = || match text.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let within = |low: i128, high: u64| {
            let number = integer().filter(|number| (low..=high.into()).contains(number))?;
            Some(number as u64 & self.mask())
        };
        match self.kind {
            Kind::Bool => text.parse::<bool>().map(u64::from).ok().or_else(|| within(0, 1)),
            Kind::Unsigned | Kind::Address => within(0, self.mask()),
            Kind::Signed => within(-1 << (self.bits - 1), self.mask() >> 1),
            _ => text.parse().ok().map(|number| self.encode(number)),
        }
    }

    /// The number at the start of `bytes`, which are little-endian.
    pub fn read(self, bytes: &[u8]) -> u64 {
        bytes[..self.size() as usize].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    /// Puts a number at the start of `bytes`.
    pub fn write(self, bytes: &mut [u8], bits: u64) {
        let size = self.size() as usize;
        bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.kind {
            Kind::Bool => return f.write_str("bool"),
            Kind::Address => return f.write_str("address"),
            Kind::Unsigned => "u",
            Kind::Signed => "i",
            Kind::Float => "f",
            Kind::Unorm => "unorm",
            Kind::Snorm => "snorm",
        };
        write!(f, "{prefix}{}", self.bits)
    }
}
