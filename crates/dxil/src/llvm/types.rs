//! Interned types. Each comes after its parts, as the bitcode's table wants them.

use std::ops::Index;

/// A type, by its place in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(pub(super) u32);

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Private = 0,
    Shared = 3,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Metadata,
    Int(u8),
    Float(u8),
    Pointer(Ty, Space),
    Array(Ty, u32),
    /// Only for describing a resource. No value may have it.
    Vector(Ty, u32),
    /// One with an empty name is identified by its members.
    Struct(String, Vec<Ty>),
    /// The result, and then the parameters.
    Function(Vec<Ty>),
}

/// The types that every module starts with, in the order of the constants of [`Ty`].
const PRIMITIVES: [TypeKind; 10] = {
    use TypeKind::*;
    [Void, Metadata, Int(1), Int(8), Int(16), Int(32), Int(64), Float(16), Float(32), Float(64)]
};

impl Ty {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(2);
    pub const I8: Self = Self(3);
    pub const I16: Self = Self(4);
    pub const I32: Self = Self(5);
    pub const I64: Self = Self(6);
    pub const F16: Self = Self(7);
    pub const F32: Self = Self(8);
    pub const F64: Self = Self(9);

    /// The width of a scalar. Any other type has 0.
    pub fn bits(self) -> u32 {
        [0, 0, 1, 8, 16, 32, 64, 16, 32, 64].get(self.0 as usize).copied().unwrap_or(0)
    }

    /// A bit of its own for each scalar, for sets of those. Any other type has none.
    pub fn flag(self) -> u32 {
        if self <= Self::F64 { 1 << self.0 } else { 0 }
    }

    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// The integer that is as wide as a scalar.
    pub fn as_int(self) -> Self {
        match self {
            Self::F16 => Self::I16,
            Self::F32 => Self::I32,
            Self::F64 => Self::I64,
            _ => self,
        }
    }

    /// The type of 32 bits that is a float if this one is.
    pub fn as_word(self) -> Self {
        if self.is_float() { Self::F32 } else { Self::I32 }
    }

    /// The bits of 1.
    pub fn one(self) -> u64 {
        // A float's exponent is then its bias: all but its top bit.
        if self.is_float() { self.infinity() >> 1 & self.infinity() } else { 1 }
    }

    /// The bits of a float's infinity.
    pub fn infinity(self) -> u64 {
        match self {
            Self::F16 => 0x7c00,
            Self::F32 => f32::INFINITY.to_bits().into(),
            _ => f64::INFINITY.to_bits(),
        }
    }

    /// The top bit of a scalar.
    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// All the bits of a scalar.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The number that these bits are, in two's complement.
    pub fn signed(self, bits: u64) -> i64 {
        let spare = 64 - self.bits();
        (bits << spare) as i64 >> spare
    }

    /// How the name of an overload spells a scalar.
    pub fn suffix(self) -> &'static str {
        ["", "", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"][self.0 as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Types(pub(super) Vec<TypeKind>);

impl Default for Types {
    fn default() -> Self {
        let mut all = Vec::with_capacity(64);
        all.extend(PRIMITIVES);
        Self(all)
    }
}

impl Types {
    /// A module has few types, so a search is faster than a hash.
    pub fn intern(&mut self, kind: TypeKind) -> Ty {
        let known = self.0.iter().position(|it| *it == kind);
        Ty(known.unwrap_or_else(|| {
            self.0.push(kind);
            self.0.len() - 1
        }) as u32)
    }

    /// A struct whose name is made of these pieces.
    pub fn named(&mut self, pieces: &[&str], members: &[Ty]) -> Ty {
        let is_it = |kind: &TypeKind| {
            let TypeKind::Struct(name, own) = kind else { return false };
            own == members
                && pieces.iter().try_fold(&name[..], |rest, &it| rest.strip_prefix(it)) == Some("")
        };
        match self.0.iter().position(is_it) {
            Some(known) => Ty(known as u32),
            None => self.intern(TypeKind::Struct(pieces.concat(), members.into())),
        }
    }

    /// What a pointer points to, an array's element, or a member of a struct.
    pub fn part(&self, ty: Ty, index: usize) -> Ty {
        match self[ty] {
            TypeKind::Pointer(part, _) | TypeKind::Array(part, _) => part,
            TypeKind::Struct(_, ref parts) | TypeKind::Function(ref parts) => parts[index],
            _ => panic!("a scalar has no parts"),
        }
    }
}

impl Index<Ty> for Types {
    type Output = TypeKind;

    fn index(&self, ty: Ty) -> &TypeKind {
        &self.0[ty.0 as usize]
    }
}
