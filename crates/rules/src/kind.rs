//! The types that rules speak of. A rule names lane types only, and holds for any number of lanes.

use std::fmt;
use std::ops::RangeInclusive;

use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Class, Constraint, Family, Op, Shape, Type, TypeKind, Types};

/// The most lanes that a matched vector may have.
pub(crate) const MAX_LANES: usize = 4;

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "they are named as in the text form")]
pub enum Kind {
    Bool,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Kind {
    /// Every kind, in the order of their discriminants.
    pub const ALL: [Self; 8] =
        [Self::Bool, Self::I8, Self::I16, Self::I32, Self::I64, Self::F16, Self::F32, Self::F64];

    /// The kind of the lanes of a scalar or vector.
    #[inline]
    pub fn of(shape: Shape) -> Option<Self> {
        Some(match (shape.bits, shape.class) {
            (32, Class::Float) => Self::F32,
            (32, Class::Int) => Self::I32,
            (_, Class::Bool) => Self::Bool,
            (8, Class::Int) => Self::I8,
            (16, Class::Int) => Self::I16,
            (64, Class::Int) => Self::I64,
            (16, Class::Float) => Self::F16,
            (64, Class::Float) => Self::F64,
            _ => return None,
        })
    }

    /// Whether it is a boolean, an integer or a float.
    #[inline]
    pub fn class(self) -> Class {
        match self {
            Self::Bool => Class::Bool,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Class::Int,
            Self::F16 | Self::F32 | Self::F64 => Class::Float,
        }
    }

    /// Its width: 1 for a boolean.
    #[inline]
    pub fn bits(self) -> u8 {
        [1, 8, 16, 32, 64, 16, 32, 64][self as usize]
    }

    /// Its name in a rule.
    pub fn name(self) -> &'static str {
        ["bool", "i8", "i16", "i32", "i64", "f16", "f32", "f64"][self as usize]
    }

    /// So many lanes of it.
    #[inline]
    pub fn shape(self, lanes: u8) -> Shape {
        Shape { class: self.class(), bits: self.bits(), lanes }
    }

    /// The IR's type for so many lanes of it.
    pub fn ty(self, types: &mut Types, lanes: u8) -> Type {
        let lane = match self {
            Self::Bool => Type::BOOL,
            Self::I32 => Type::I32,
            _ if self.class() == Class::Float => {
                types.intern(TypeKind::Float { bits: self.bits() })
            }
            _ => types.intern(TypeKind::Int { bits: self.bits(), signed: false }),
        };
        types.vector(lane, lanes)
    }

    /// One lane, as a person would read it.
    pub fn show(self, lane: u64) -> String {
        match self.class() {
            Class::Float if self == Self::F64 => format!("{:?}", f64::from_bits(lane)),
            Class::Float => format!("{:?}", Format::ieee(self.bits()).decode(lane) as f32),
            Class::Int => eval::signed(lane, self.bits()).to_string(),
            _ => (lane != 0).to_string(),
        }
    }
}

bitflags::bitflags! {
    /// A set of [`Kind`]s.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Kinds: u8 {
        /// Booleans.
        const BOOL = 0b1;
        /// Integers of every width.
        const INTS = 0b1_1110;
        /// Floats of every width.
        const FLOATS = 0b1110_0000;
    }
}

impl From<Kind> for Kinds {
    #[inline]
    fn from(kind: Kind) -> Self {
        Self::from_bits_retain(1 << kind as u8)
    }
}

impl Kinds {
    /// Whether `kind` is among them.
    #[inline]
    pub fn has(self, kind: Kind) -> bool {
        self.contains(kind.into())
    }

    /// Each of them, narrowest first within a class.
    pub fn kinds(self) -> impl Iterator<Item = Kind> + Clone {
        Kind::ALL.into_iter().filter(move |&kind| self.has(kind))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "int" => Some(Self::INTS),
            "float" => Some(Self::FLOATS),
            _ => Kind::ALL.into_iter().find(|kind| kind.name() == name).map(Self::from),
        }
    }

    /// The kind, if there is only one.
    #[inline]
    pub(crate) fn only(self) -> Option<Kind> {
        self.bits().is_power_of_two().then(|| Kind::ALL[self.bits().trailing_zeros() as usize])
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::INTS => f.write_str("int"),
            Self::FLOATS => f.write_str("float"),
            _ => f.write_str(&self.kinds().map(Kind::name).collect::<Vec<_>>().join("|")),
        }
    }
}

/// Which lanes of an operand or result take part in one lane of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneUse {
    /// The lane in the same place.
    Each,
    /// All of them. Every such vector in one match has the same number of lanes.
    Whole,
    /// It is a scalar, which stands for any number of equal lanes.
    One,
}

impl LaneUse {
    /// How many lanes that is, where the operation computes `each` and whole vectors have `whole`.
    #[inline]
    pub fn lanes(self, each: u8, whole: u8) -> u8 {
        match self {
            Self::Each => each,
            Self::Whole => whole,
            Self::One => 1,
        }
    }
}

/// Which lanes `op` uses of the operand or result that `constraint` describes.
#[inline]
pub fn lane_use(op: Op, constraint: Constraint) -> LaneUse {
    match constraint {
        Constraint::Bool
        | Constraint::Int
        | Constraint::Float
        | Constraint::F64
        | Constraint::I32(1)
        | Constraint::FirstLane => LaneUse::One,
        _ if op.is_lanewise() || op == Op::Bitcast => LaneUse::Each,
        _ => LaneUse::Whole,
    }
}

/// How many lanes the [whole](LaneUse::Whole) vectors of `op` may have.
pub fn lane_counts(op: Op) -> RangeInclusive<u8> {
    match (op, op.typing()) {
        (Op::Cross, _) => 3..=3,
        (Op::Dot | Op::AnyTrue | Op::AllTrue, _) => 2..=MAX_LANES as u8,
        (_, (Constraint::F32(count) | Constraint::I32(count @ 2..), _))
        | (_, (_, &[Constraint::F32(count) | Constraint::I32(count)])) => count..=count,
        _ => 1..=MAX_LANES as u8,
    }
}

/// Whether a rule may name `op`.
pub(crate) fn is_allowed(op: Op) -> bool {
    op.is_arithmetic() && !op.gives_pair() && !op.is_matrix() && op != Op::VectorTimesScalar
}

/// The kinds at which Vulkan has an instruction for `op`, as those of its first operand.
pub(crate) fn supported(op: Op) -> Kinds {
    match op {
        Op::QuantizeToF16 => Kind::F32.into(),
        _ if op.family() == Family::BitField => Kind::I32.into(),
        _ if op.family() == Family::Transcendental => Kinds::FLOATS - Kind::F64.into(),
        _ => Kinds::all(),
    }
}

/// Whether `op` changes the width and nothing else, so that it needs two different kinds.
pub(crate) fn is_resize(op: Op) -> bool {
    matches!(op, Op::UConvert | Op::SConvert | Op::FConvert)
}
