//! What arithmetic computes, to the bit and on every platform alike.
//!
//! [`evaluate`] works on raw lanes, knows no module and allocates nothing. The interpreter runs it
//! on every instruction, and [`fold`] on those whose operands are constants.
//!
//! Where Vulkan leaves the precision open, a function is computed in double precision and rounded
//! once, and an operation that is "inherited from" a formula follows that formula step by step.
//! Arithmetic gives one NaN only, the positive quiet one with no payload.

mod convert;
mod fold;
mod format;
mod integer;
mod linear;
mod real;

use std::ops::Deref;

pub use fold::fold;
pub use format::Format;

pub use crate::float::{Controls, Widths};
pub use crate::types::operand_shape as shape;
use crate::{Class, Family, Flags, Op, Shape};

/// The most lanes that an operand or a result may have: those of a 4×4 matrix.
pub const MAX_LANES: usize = 16;

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// Its [`shape`]: for a matrix, that of one column.
    pub shape: Shape,
    /// The bits of each lane, extended with zeros. A matrix goes column by column.
    pub lanes: &'a [u64],
}

impl Operand<'_> {
    /// A lane. A scalar stands for as many as are asked of it.
    #[inline]
    fn lane(&self, index: usize) -> u64 {
        self.lanes[index.min(self.lanes.len() - 1)]
    }
}

/// The lanes of a result, laid out as those of an [`Operand`]. A pair has all of its first member,
/// then all of its second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lanes {
    bits: [u64; MAX_LANES],
    len: u8,
    /// A bit for each lane that SPIR-V leaves undefined. Such a lane still holds a likely value.
    pub undefined: u16,
}

impl Lanes {
    #[inline]
    fn push(&mut self, (bits, defined): Lane) {
        self.bits[usize::from(self.len)] = bits;
        self.undefined |= u16::from(!defined) << self.len;
        self.len += 1;
    }
}

impl Deref for Lanes {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.bits[..usize::from(self.len)]
    }
}

/// The bits of one lane, and whether they are defined.
type Lane = (u64, bool);

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// To run it is undefined behaviour, for this reason.
    #[error("{0}")]
    UndefinedBehaviour(&'static str),
    /// The operation is not arithmetic, or not on these types.
    #[error("not an arithmetic operation")]
    NotArithmetic,
}

/// Computes `op`, whose result has the [`shape`] `result`. Of `flags` it reads those that forbid
/// wrapping.
///
/// ```
/// use lapidary_ir::eval::{Controls, Operand, evaluate};
/// use lapidary_ir::{Class, Flags, Op, Shape};
///
/// let shape = Shape { class: Class::Int, bits: 8, lanes: 2 };
/// let operands = [Operand { shape, lanes: &[0x81, 1] }, Operand { shape, lanes: &[1, 8] }];
/// let shifted = evaluate(Op::Shl, Flags::empty(), shape, &operands, Controls::default())?;
/// assert_eq!((shifted[0], shifted.undefined), (2, 0b10));
/// # Ok::<(), lapidary_ir::eval::Refusal>(())
/// ```
///
/// # Panics
/// It may, on operands that the [verifier](crate::verify) would refuse.
pub fn evaluate(
    op: Op,
    flags: Flags,
    result: Shape,
    operands: &[Operand],
    controls: Controls,
) -> Result<Lanes, Refusal> {
    let most = if op.gives_pair() { MAX_LANES / 2 } else { MAX_LANES };
    let fits = |operand: &Operand| (1..=most).contains(&operand.lanes.len());
    if !op.is_arithmetic() || usize::from(result.lanes) > most || !operands.iter().all(fits) {
        return Err(Refusal::NotArithmetic);
    }
    // Repeating the last operand lets all arities share one loop.
    let [a, b, c, d] = [0, 1, 2, 3].map(|position| &operands[position.min(operands.len() - 1)]);
    let (width, count) = (a.shape.bits, a.lanes.len());
    let format = |bits| Format::new(bits, controls);
    let mut out = Lanes::default();
    match op.family() {
        Family::Select => (0..b.lanes.len())
            .for_each(|i| out.push((if a.lane(i) != 0 { b.lanes[i] } else { c.lanes[i] }, true))),
        Family::Logical if op == Op::AnyTrue => out.push((a.lanes.contains(&1).into(), true)),
        Family::Logical if op == Op::AllTrue => out.push(((!a.lanes.contains(&0)).into(), true)),
        Family::Bitcast => convert::bitcast(a, result, &mut out),
        Family::Convert => {
            for &lane in a.lanes {
                out.push(convert::lane(op, lane, format(width), format(result.bits)));
            }
        }
        Family::Integer | Family::Float if op.gives_pair() => {
            let pair = |i| match a.shape.class {
                Class::Float => real::pair(op, format(width), a.lanes[i], result.bits),
                _ => integer::pair(op, width, a.lanes[i], b.lanes[i]),
            };
            (0..2).for_each(|member| (0..count).for_each(|i| out.push(pair(i)[member])));
        }
        Family::Integer
        | Family::Bitwise
        | Family::BitField
        | Family::Logical
        | Family::IntCompare => {
            for i in 0..count {
                let lanes = [a.lanes[i], b.lane(i), c.lane(i), d.lane(i)];
                let (bits, defined) = integer::lane(op, flags, width, lanes)?;
                out.push((bits & mask(result.bits), defined));
            }
        }
        Family::Float if op == Op::Ldexp => (0..count).for_each(|i| {
            out.push(real::ldexp(format(width), a.lanes[i], signed(b.lanes[i], b.shape.bits)));
        }),
        Family::FloatCompare | Family::FloatTest | Family::Float | Family::Transcendental => {
            (0..count).for_each(|i| {
                out.push(real::lane(op, format(width), [a.lanes[i], b.lane(i), c.lane(i)]))
            })
        }
        Family::Pack | Family::Unpack
            if matches!(op, Op::PackDouble2x32 | Op::UnpackDouble2x32) =>
        {
            convert::bitcast(a, result, &mut out);
        }
        Family::Pack => out.push(convert::pack(op, a.lanes, controls)),
        Family::Unpack => convert::unpack(op, a.lanes[0], result.lanes, controls, &mut out),
        Family::Geometric | Family::Matrix => linear::evaluate(op, [a, b, c], controls, &mut out)?,
        _ => return Err(Refusal::NotArithmetic),
    }
    Ok(out)
}

/// The low `bits` bits, for 0 to 64 of them.
#[inline]
pub fn mask(bits: u8) -> u64 {
    u64::MAX.unbounded_shr(64 - u32::from(bits))
}

/// A lane of this width, read as a signed integer.
#[inline]
pub fn signed(lane: u64, bits: u8) -> i64 {
    ((lane << (64 - bits)) as i64) >> (64 - bits)
}
