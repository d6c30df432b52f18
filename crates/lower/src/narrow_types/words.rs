//! Narrow numbers that share words: taking them out, putting them in, and extending them.

use lapidary_ir::{Class, Module, Op, Shape, Type, Value, Values};

use crate::emit::Emitter;

/// A word whose low `bits` are set.
pub fn low_mask(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

/// The word that a lane was shifted out of, and by how much.
pub fn source(module: &Module, lane: Value) -> (Value, u32) {
    match (module[lane].op, module.operands(lane)) {
        (Op::UShr, &[word, shift]) if let Some(shift @ ..32) = module.bits(shift) => {
            (word, shift as u32)
        }
        _ => (lane, 0),
    }
}

/// Fills what lies above the low `bits` of each lane with zeros, or with their sign.
pub fn extend(e: &mut Emitter, value: Value, bits: u32, is_signed: bool) -> Value {
    let spare = 32 - bits;
    if let Some(word) = e.module.bits(value) {
        let top = (word as u32) << spare;
        return e.module.int(if is_signed { (top as i32 >> spare) as u32 } else { top >> spare });
    } else if !is_signed {
        return e.op_word(Op::IAnd, value, low_mask(bits));
    } else if e.module[value].op == Op::Construct {
        let lanes = e.members(value);
        let lanes: Values = lanes.into_iter().map(|lane| extend(e, lane, bits, true)).collect();
        return e.vector(&lanes);
    }
    let top = match source(e.module, value) {
        (word, shift) if shift <= spare => e.op_word(Op::Shl, word, spare - shift),
        _ => e.op_word(Op::Shl, value, spare),
    };
    e.op_word(Op::SShr, top, spare)
}

/// The words that the lanes of a value fill, the first lane lowest. Zeros pad the last word.
pub fn pack(e: &mut Emitter, value: Value, bits: u32) -> Values {
    let lanes = e.members(value);
    lanes.chunks(32 / bits as usize).map(|lanes| pack_word(e, lanes, bits)).collect()
}

/// Lanes that were neighbours in one word move together.
fn pack_word(e: &mut Emitter, lanes: &[Value], bits: u32) -> Value {
    let sources: Vec<_> = lanes.iter().map(|&lane| source(e.module, lane)).collect();
    let (mut parts, mut to) = (Values::new(), 0);
    for run in sources.chunk_by(|a, b| (a.0, a.1 + bits) == *b) {
        let ((word, from), width) = (run[0], run.len() as u32 * bits);
        if e.module.bits(word) != Some(0) {
            let (op, distance) = (if from < to { Op::Shl } else { Op::UShr }, from.abs_diff(to));
            let (moved, mask) = (e.op_word(op, word, distance), low_mask(width) << to);
            parts.push(if width == 32 { moved } else { e.op_word(Op::IAnd, moved, mask) });
        }
        to += width;
    }
    if parts.is_empty() { e.module.int(0) } else { e.reduce(Op::IOr, &parts) }
}

/// The inverse of [`pack`].
pub fn unpack(e: &mut Emitter, words: &[Value], shape: Shape) -> Value {
    let starts = (0..u32::from(shape.lanes)).map(|lane| lane * u32::from(shape.bits));
    let lanes: Values =
        starts.map(|at| e.op_word(Op::UShr, words[at as usize / 32], at % 32)).collect();
    e.vector(&lanes)
}

/// The words of a value whose type the machine has.
pub fn of_native(e: &mut Emitter, value: Value) -> Values {
    let ty = e.ty(value);
    let (shape, (padded, count)) = (e.module.types.shape(ty), in_words(e.module, ty));
    let words = e.module.types.vector(Type::I32, count);
    let words = match (padded == ty, shape.class, shape.lanes) {
        (true, ..) => e.convert(Op::Bitcast, words, value),
        (_, Class::Int, 1) => e.convert(Op::UConvert, words, value),
        _ => {
            let mut lanes = e.members(value);
            let zero = e.number(lanes[0], 0.0);
            lanes.resize(e.module.types.shape(padded).lanes.into(), zero);
            let padded = e.vector(&lanes);
            e.convert(Op::Bitcast, words, padded)
        }
    };
    e.members(words)
}

/// The inverse of [`of_native`].
pub fn to_native(e: &mut Emitter, words: &[Value], ty: Type) -> Value {
    let (shape, (padded, _)) = (e.module.types.shape(ty), in_words(e.module, ty));
    let words = e.vector(words);
    match (padded == ty, shape.class, shape.lanes) {
        (true, ..) => e.convert(Op::Bitcast, ty, words),
        (_, Class::Int, 1) => e.convert(Op::UConvert, ty, words),
        _ => {
            let padded = e.convert(Op::Bitcast, padded, words);
            e.swizzle(padded, 0..shape.lanes)
        }
    }
}

/// A type with as many more lanes as fill its last word, and how many words that has.
fn in_words(module: &mut Module, ty: Type) -> (Type, u8) {
    match module.types.shape(ty) {
        Shape { class: Class::Other, .. } => (ty, 2), // A physical pointer.
        Shape { bits: bits @ 32.., lanes, .. } => (ty, bits / 32 * lanes),
        Shape { bits, lanes, .. } => {
            let count = (bits * lanes).div_ceil(32);
            (module.types.vector(module.types.lane(ty), count * (32 / bits)), count)
        }
    }
}
