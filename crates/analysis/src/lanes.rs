//! Follows the lanes of vectors: back to where each was computed, and on to whether it is read.

use lapidary_ir::{Effect, Flags, Module, Op, Table, Value};

/// How many instructions one lane is traced through.
const MAX_STEPS: usize = 8;

/// Where the value of a lane can be had. An undefined lane has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lane {
    pub scalar: Option<Value>,
    pub of: Option<(Value, u32)>,
}

impl Lane {
    /// Traces a lane of a vector, or a scalar.
    pub fn trace(module: &Module, mut value: Value, mut lane: u32) -> Self {
        let mut scalar = None;
        for step in 0..MAX_STEPS {
            value = module.resolved(value);
            let operands = module.operands(value);
            let is_vector = |value: Value| module.types.shape(module[value].ty).lanes > 1;
            (value, lane) = match module[value].op {
                Op::Undef => return Self::default(),
                // The mark would be lost with it.
                _ if step > 0 && module.is_non_uniform(value) => break,
                Op::Extract if operands.len() == 2 && is_vector(operands[0]) => {
                    scalar = scalar.or(Some(value));
                    (operands[0], module.word(operands[1]).unwrap_or(0))
                }
                _ if !is_vector(value) => return Self { scalar: Some(value), of: None },
                Op::Composite => (operands[lane as usize], 0),
                Op::Insert if module.word(operands[2]) == Some(lane) => (operands[0], 0),
                Op::Insert => (operands[1], lane),
                Op::Construct | Op::Shuffle => match lane_source(module, value, lane) {
                    Some((part, _)) if module.hides(value, part) => break,
                    Some((part, lane)) => (part, lane.unwrap_or(0)),
                    None => return Self::default(),
                },
                _ => break,
            };
        }
        let value = module.resolved(value);
        match module.types.shape(module[value].ty).lanes {
            1 => Self { scalar: Some(value), of: None },
            _ => Self { scalar, of: Some((value, lane)) },
        }
    }

    pub fn is_undefined(self) -> bool {
        self == Self::default()
    }

    pub fn is(self, vector: Value, lane: usize) -> bool {
        self.is_undefined() || self.of == Some((vector, lane as u32))
    }
}

/// The operand of a vector's construct or shuffle that gives `lane`, and its own lane if it is a
/// vector. There is none for a lane that a shuffle leaves undefined.
pub fn lane_source(module: &Module, vector: Value, lane: u32) -> Option<(Value, Option<u32>)> {
    let (parts, mut lane) = match (module[vector].op, module.operands(vector)) {
        (Op::Shuffle, operands) => (&operands[..2], module.word(operands[2 + lane as usize])?),
        (_, parts) => (parts, lane),
    };
    for &part in parts {
        match module.member_count(module[module.resolved(part)].ty) {
            None if lane == 0 => return Some((part, None)),
            Some(lanes) if lane < lanes => return Some((part, Some(lane))),
            lanes => lane -= lanes.unwrap_or(1),
        }
    }
    None
}

/// A bit for each lane of a vector that is read.
pub type Mask = u16;

#[inline]
pub fn lane_count(module: &Module, value: Value) -> u32 {
    module.types.shape(module[value].ty).lanes.into()
}

/// Marks the lanes of its operands that an instruction reads, once its users have marked its own.
#[inline]
pub fn mark_read(module: &Module, read: &mut Table<Mask>, inst: Value) {
    let mask = read[inst];
    let (op, operands, count) = (module[inst].op, module.operands(inst), lane_count(module, inst));
    let wraps = !module[inst].flags.intersects(Flags::NO_WRAP);
    match (op, operands) {
        (Op::Extract, &[vector, lane]) if lane_count(module, vector) > 1 => {
            read[vector] |=
                module.word(lane).and_then(|lane| Mask::checked_shl(1, lane)).unwrap_or(Mask::MAX);
        }
        (Op::Insert, &[_, vector, lane]) if count > 1 => {
            read[vector] |=
                mask & !module.word(lane).and_then(|lane| Mask::checked_shl(1, lane)).unwrap_or(0);
        }
        (Op::Construct | Op::Shuffle, _) if count > 1 => {
            for (part, lane) in (0..count)
                .filter(|lane| mask >> lane & 1 == 1)
                .filter_map(|lane| lane_source(module, inst, lane))
            {
                read[part] |= 1 << lane.unwrap_or(0);
            }
        }
        _ if count > 1 && op.is_lanewise() && op.effect() == Effect::Pure && wraps => {
            operands.iter().for_each(|&it| read[it] |= mask);
        }
        _ => operands.iter().for_each(|&it| read[it] = Mask::MAX),
    }
}
