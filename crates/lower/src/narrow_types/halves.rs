//! Conversions between floats and the bits of halves.

use lapidary_ir::grammar::ExecutionMode;
use lapidary_ir::{Flags, Module, Op, Type, TypeKind, Value, Values};

use super::words::source;
use crate::emit::Emitter;

const FLOAT: TypeKind = TypeKind::Float { bits: 32 };
const WORD: TypeKind = TypeKind::Int { bits: 32, signed: false };

/// The floats of the halves in the low bits of each lane.
pub fn unpack(e: &mut Emitter, halves: Value) -> Value {
    let float = e.module.types.intern(FLOAT);
    let pair = e.module.types.vector(float, 2);
    let lanes = e.members(halves).into_iter().map(|lane| {
        let (word, index) = match source(e.module, lane) {
            (word, 16) => (word, 1),
            _ => (lane, 0),
        };
        let pair = e.inst(Op::UnpackHalf2x16, pair, &[word]);
        e.member(pair, index)
    });
    let lanes: Values = lanes.collect();
    e.vector(&lanes)
}

/// The inverse of [`unpack`], which rounds as the machine does.
pub fn pack(e: &mut Emitter, floats: Value) -> Value {
    let mut halves = Values::new();
    for pair in e.members(floats).chunks(2) {
        let second = pair.get(1).copied().unwrap_or_else(|| e.number(pair[0], 0.0));
        let both = e.vector(&[pair[0], second]);
        let word = e.inst(Op::PackHalf2x16, Type::I32, &[both]);
        halves.extend((0..pair.len() as u32).map(|index| e.op_word(Op::UShr, word, 16 * index)));
    }
    e.vector(&halves)
}

/// The nearest floats that halves can hold, ties to even, so that any way of packing is exact.
///
/// Adding 2¹³ times a number's leading bit pushes the 13 bits that a half lacks out of the sum.
pub fn round(e: &mut Emitter, floats: Value) -> Value {
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;
    const OVERFLOW: f32 = 65536.0;
    let exact = allowing(e.module, Flags::empty());
    let outer = std::mem::replace(&mut e.flags, exact);
    let (ty, words) = (e.ty(floats), e.lanes_like(WORD, floats));
    let bits = e.convert(Op::Bitcast, words, floats);
    let leading = e.op_word(Op::IAnd, bits, f32::INFINITY.to_bits());
    let leading = e.op_word(Op::UMax, leading, LEAST_NORMAL.to_bits());
    let leading = e.op_word(Op::UMin, leading, OVERFLOW.to_bits());
    let bias = e.op_word(Op::IAdd, leading, 13 << 23);
    let (bias, magnitude) = (e.convert(Op::Bitcast, ty, bias), e.op(Op::FAbs, &[floats]));
    let sum = e.op(Op::FAdd, &[magnitude, bias]);
    let rounded = e.op(Op::FSub, &[sum, bias]);
    // This overflows just where a half does.
    let scale = 2f64.powi(128) / f64::from(OVERFLOW);
    let scaled = e.op_number(Op::FMul, rounded, scale);
    let rounded = e.op_number(Op::FMul, scaled, scale.recip());
    let (rounded, sign) =
        (e.convert(Op::Bitcast, words, rounded), e.op_word(Op::IAnd, bits, 1 << 31));
    let signed = e.op(Op::IOr, &[rounded, sign]);
    e.flags = outer;
    e.convert(Op::Bitcast, ty, signed)
}

/// Flags that give an instruction no more than these permissions, in the way that the module allows.
pub fn allowing(module: &Module, permissions: Flags) -> Flags {
    let mut modes = module.entry_points.iter().flat_map(|entry| &entry.modes);
    match modes.any(|mode| mode.kind == ExecutionMode::FPFastMathDefault) {
        true => Flags::FAST_MATH | permissions,
        false => Flags::EXACT,
    }
}

/// Whether an operation on halves gives a half with no rounding.
pub fn is_exact(op: Op) -> bool {
    use Op::*;
    op.rounds()
        || matches!(op, FNeg | FAbs | FSign | Step | Modf | Frexp | Transpose)
        || matches!(op, FMin | FMax | FClamp | NMin | NMax | NClamp | SubgroupFMin | SubgroupFMax)
}
