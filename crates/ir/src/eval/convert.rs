//! Conversions, casts and packing.

use super::real::{max, min};
use super::{Controls, Format, Lane, Lanes, Operand, mask, signed};
use crate::{Op, Shape};

/// Converts one lane. Of an integer's format only the width counts.
pub(super) fn lane(op: Op, lane: u64, from: Format, to: Format) -> Lane {
    let bits = match op {
        Op::FToU | Op::FToS => {
            let value = from.decode(lane);
            let least = if op == Op::FToS { -1 << (to.bits - 1) } else { 0 };
            let whole = (value as i128).clamp(least, least + i128::from(mask(to.bits)));
            return (whole as u64 & mask(to.bits), !value.is_nan() && whole == value as i128);
        }
        Op::UToF => from_integer(lane.into(), to),
        Op::SToF => from_integer(signed(lane, from.bits).into(), to),
        Op::UConvert => lane & mask(to.bits),
        Op::SConvert => signed(lane, from.bits) as u64 & mask(to.bits),
        Op::FConvert => to.encode(from.decode(lane)),
        _ => {
            // `QuantizeToF16` ignores the rounding mode, and has no denormals.
            let (half, value) = (Format::ieee(16), from.decode(lane));
            let is_tiny = value.abs() < f64::from(half::f16::MIN_POSITIVE);
            to.encode(if is_tiny { 0f64.copysign(value) } else { half.round(value) })
        }
    };
    (bits, true)
}

fn from_integer(value: i128, to: Format) -> u64 {
    // Through a double, 64 bits would be rounded twice.
    let nearest = if to.bits == 32 { f64::from(value as f32) } else { value as f64 };
    to.encode_near(nearest, || (nearest as i128).abs() > value.abs())
}

/// Lower lanes take the lower bits.
pub(super) fn bitcast(from: &Operand, to: Shape, out: &mut Lanes) {
    let (old, new) = (usize::from(from.shape.bits), usize::from(to.bits));
    for start in (0..usize::from(to.lanes)).map(|lane| lane * new) {
        let piece = |at| (from.lanes[(start + at) / old] >> ((start + at) % old)) << at;
        let bits = (0..new).step_by(old).map(piece).fold(0, |all, piece| all | piece);
        out.push((bits & mask(to.bits), true));
    }
}

/// The least value that a normalised field holds, and what 1.0 is stored as.
fn normalised(op: Op, width: u8) -> (f64, f64) {
    match op {
        Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16 => {
            (-1.0, mask(width - 1) as f64)
        }
        _ => (0.0, mask(width) as f64),
    }
}

pub(super) fn pack(op: Op, lanes: &[u64], controls: Controls) -> Lane {
    let (single, width) = (Format::new(32, controls), 32 / lanes.len() as u8);
    let (least, scale) = normalised(op, width);
    lanes.iter().rev().fold((0, true), |(word, defined), &lane| {
        let value = single.decode(lane);
        if op == Op::PackHalf2x16 {
            return (word << 16 | Format::new(16, controls).encode(value), defined);
        }
        let field = libm::roundeven(single.mul(min(max(value, least), 1.0), scale)) as i64;
        (word << width | field as u64 & mask(width), defined && !value.is_nan())
    })
}

pub(super) fn unpack(op: Op, word: u64, count: u8, controls: Controls, out: &mut Lanes) {
    let width = 32 / count;
    let (least, scale) = normalised(op, width);
    for field in (0..count).map(|lane| word >> (lane * width) & mask(width)) {
        let value = match op {
            Op::UnpackHalf2x16 => Format::new(16, controls).decode(field),
            _ if least < 0.0 => max(signed(field, width) as f64 / scale, least),
            _ => field as f64 / scale,
        };
        out.push((Format::new(32, controls).encode(value), true));
    }
}
