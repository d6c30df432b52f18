//! The words for flags and exits. They are part of the format, so none derives from a Rust name.

use crate::{Flags, Op, TexFlags, Value};

/// The newest version of the format. A text that has no `lir` line is of version 1.
pub const VERSION: u32 = 1;

pub const FLAGS: [(Flags, &str); 14] = [
    (Flags::RELAXED, "relaxed"),
    (Flags::NON_UNIFORM, "non_uniform"),
    (Flags::NO_SIGNED_WRAP, "no_signed_wrap"),
    (Flags::NO_UNSIGNED_WRAP, "no_unsigned_wrap"),
    (Flags::SIGNED, "signed"),
    (Flags::EXACT, "exact"),
    (Flags::FAST_MATH, "fast_math"),
    (Flags::NOT_NAN, "not_nan"),
    (Flags::NOT_INF, "not_inf"),
    (Flags::NO_SIGNED_ZERO, "no_signed_zero"),
    (Flags::RECIPROCAL, "reciprocal"),
    (Flags::CONTRACT, "contract"),
    (Flags::REASSOCIATE, "reassociate"),
    (Flags::TRANSFORM, "transform"),
];

pub const TEX_FLAGS: [(TexFlags, &str); 6] = [
    (TexFlags::SPARSE, "sparse"),
    (TexFlags::NON_PRIVATE, "non_private"),
    (TexFlags::VOLATILE, "volatile"),
    (TexFlags::SIGN_EXTEND, "sign_extend"),
    (TexFlags::ZERO_EXTEND, "zero_extend"),
    (TexFlags::NONTEMPORAL, "nontemporal"),
];

/// Where an exit leads. The places are so few that a keyword can stand for each, and labels need
/// no names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    IfEnd,
    SwitchOrBlockEnd,
    LoopEnd,
    Continuing,
    Head,
    NextCase,
}

pub const EXITS: [(Target, &str); 6] = [
    (Target::IfEnd, "yield"),
    (Target::SwitchOrBlockEnd, "leave"),
    (Target::LoopEnd, "break"),
    (Target::Continuing, "continue"),
    (Target::Head, "repeat"),
    (Target::NextCase, "fallthrough"),
];

/// What `word` stands for in one of these tables.
pub fn meaning<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.1 == word).map(|entry| entry.0)
}

/// An open construct, with the labels that keywords reach.
#[derive(Clone, Copy, Debug)]
pub struct Open {
    pub op: Op,
    /// The operation that began the current region.
    pub region: Op,
    pub end: Value,
    pub continuing: Option<Value>,
    pub head: Option<Value>,
    pub next_case: Option<Value>,
}

impl Open {
    pub fn new(op: Op, end: Value) -> Self {
        Self { op, region: op, end, continuing: None, head: None, next_case: None }
    }

    /// Where a region leads that ends with no terminator.
    pub fn natural_exit(&self) -> Value {
        match self.region {
            Op::Loop => self.continuing,
            Op::Continuing => self.head,
            _ => None,
        }
        .unwrap_or(self.end)
    }
}

impl Target {
    /// Its label in the innermost of the `open` constructs that has such a place.
    pub fn label(self, open: &[Open]) -> Option<Value> {
        let innermost = |ops: &[Op]| open.iter().rfind(|open| ops.contains(&open.op));
        match self {
            Self::IfEnd => Some(innermost(&[Op::If])?.end),
            Self::SwitchOrBlockEnd => Some(innermost(&[Op::Switch, Op::Block])?.end),
            Self::LoopEnd => Some(innermost(&[Op::Loop])?.end),
            Self::Continuing => innermost(&[Op::Loop])?.continuing,
            Self::Head => innermost(&[Op::Loop])?.head,
            Self::NextCase => innermost(&[Op::Switch])?.next_case,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_has_a_word() {
        assert_eq!(Flags::from_iter(FLAGS.map(|entry| entry.0)), !Flags::DECORATED);
        assert_eq!(TexFlags::from_iter(TEX_FLAGS.map(|entry| entry.0)), TexFlags::all());
    }
}
