//! Writes operations out by their definitions in SPIR-V and `GLSL.std.450`.
//!
//! These are no rules, because they must apply to exact instructions too, and many look across
//! lanes. Where Vulkan derives an operation's precision from a formula, that formula is used.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use lapidary_ir::grammar::Capability;
use lapidary_ir::{Builder, Family, Flags, Module, Op, Type, TypeKind, Value, Values};

use super::emit::{Emitter, Job, rewrite_where};
use lapidary_options::lower::LateRules;

pub fn run(module: &mut Module, options: &LateRules, job: &mut Job) {
    let lacks = options.lacked();
    let mut lower = |e: &mut Emitter, inst: Value| {
        lacks[e.module[inst].op as usize].then(|| definition(e, inst))?
    };
    while rewrite_where(module, job, |module, inst| lacks[module[inst].op as usize], &mut lower) {}
}

/// Emits what an instruction means, if it is one of [`LateRules::definable`].
pub fn definition(e: &mut Builder, inst: Value) -> Option<Value> {
    let (op, ty, operands) = (e.module[inst].op, e.ty(inst), e.module.operands(inst));
    LateRules::definable().contains(&op).then_some(())?;
    let [x, y, z] = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)]);
    Some(match op.family() {
        Family::Integer | Family::Logical => integer(e, op, ty, [x, y, z]),
        Family::FloatCompare | Family::FloatTest => comparison(e, op, x, y),
        Family::Transcendental if !matches!(op, Op::Radians | Op::Degrees) => {
            transcendental(e, op, x, y)
        }
        Family::Float | Family::Transcendental => real(e, op, ty, [x, y, z]),
        Family::Pack => pack(e, x, matches!(op, Op::PackSnorm4x8 | Op::PackSnorm2x16)),
        Family::Unpack => unpack(e, ty, x, matches!(op, Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16)),
        Family::Geometric => geometric(e, op, [x, y, z]),
        _ => {
            let derivatives = match op {
                Op::Fwidth => [Op::Ddx, Op::Ddy],
                Op::FwidthFine => [Op::DdxFine, Op::DdyFine],
                _ => [Op::DdxCoarse, Op::DdyCoarse],
            };
            let widths = derivatives.map(|op| chain(e, x, &[op, Op::FAbs]));
            e.op(Op::FAdd, &widths)
        }
    })
}

/// Takes all permissions from what follows. A module that has masks for them may have no `exact`.
fn forbid_rewrites(e: &mut Builder) {
    let has_masks = e.module.header.capabilities.contains(&Capability::FloatControls2);
    e.flags = if has_masks { Flags::FAST_MATH } else { Flags::EXACT };
}

/// Applies operations of one operand in turn.
fn chain(e: &mut Builder, x: Value, ops: &[Op]) -> Value {
    ops.iter().fold(x, |x, &op| e.op(op, &[x]))
}

/// Arithmetic on a number and a value.
fn from(e: &mut Builder, op: Op, number: f64, x: Value) -> Value {
    let number = e.number(x, number);
    e.op(op, &[number, x])
}

/// `a` where `x` is less than zero, and `b` elsewhere.
fn by_sign(e: &mut Builder, less: Op, x: Value, a: Value, b: Value) -> Value {
    let zero = e.number(x, 0.0);
    let is_negative = e.compare(less, x, zero);
    e.select(is_negative, a, b)
}

/// `x - y * quotient`
fn remainder(
    e: &mut Builder,
    [subtract, multiply]: [Op; 2],
    x: Value,
    y: Value,
    quotient: Value,
) -> Value {
    let product = e.op(multiply, &[y, quotient]);
    e.op(subtract, &[x, product])
}

fn clamp(e: &mut Builder, [max, min]: [Op; 2], [x, low, high]: [Value; 3]) -> Value {
    let above = e.op(max, &[x, low]);
    e.op(min, &[above, high])
}

fn between(e: &mut Builder, op: Op, x: Value, low: f64, high: f64) -> Value {
    let operands = [x, e.number(x, low), e.number(x, high)];
    e.op(op, &operands)
}

fn integer(e: &mut Builder, op: Op, ty: Type, [x, y, z]: [Value; 3]) -> Value {
    match op {
        Op::SDiv => {
            let magnitudes = [x, y].map(|it| e.op(Op::SAbs, &[it]));
            let (quotient, signs) = (e.op(Op::UDiv, &magnitudes), e.op(Op::IXor, &[x, y]));
            let negated = e.op(Op::INeg, &[quotient]);
            by_sign(e, Op::SLt, signs, negated, quotient)
        }
        Op::UMod => {
            let quotient = e.op(Op::UDiv, &[x, y]);
            remainder(e, [Op::ISub, Op::IMul], x, y, quotient)
        }
        Op::SRem => {
            let magnitudes = [x, y].map(|it| e.op(Op::SAbs, &[it]));
            let rest = e.op(Op::UMod, &magnitudes);
            let negated = e.op(Op::INeg, &[rest]);
            by_sign(e, Op::SLt, x, negated, rest)
        }
        Op::SMod => {
            let (rest, zero) = (e.op(Op::SRem, &[x, y]), e.number(x, 0.0));
            let (signs, wrapped) = (e.op(Op::IXor, &[x, y]), e.op(Op::IAdd, &[rest, y]));
            let (is_zero, other) =
                (e.compare(Op::IEq, rest, zero), by_sign(e, Op::SLt, signs, wrapped, rest));
            e.select(is_zero, zero, other)
        }
        Op::SAbs => {
            let negated = e.op(Op::INeg, &[x]);
            e.op(Op::SMax, &[x, negated])
        }
        Op::SSign => between(e, Op::SClamp, x, -1.0, 1.0),
        Op::UClamp => clamp(e, [Op::UMax, Op::UMin], [x, y, z]),
        Op::SClamp => clamp(e, [Op::SMax, Op::SMin], [x, y, z]),
        Op::IAddCarry | Op::ISubBorrow => {
            let result = e.op(if op == Op::IAddCarry { Op::IAdd } else { Op::ISub }, &[x, y]);
            let wraps = e.compare(Op::ULt, if op == Op::IAddCarry { result } else { x }, y);
            let [one, zero] = [1.0, 0.0].map(|number| e.number(x, number));
            let carry = e.select(wraps, one, zero);
            e.construct(ty, &[result, carry])
        }
        Op::UMulExtended | Op::SMulExtended => {
            let halves = [e.op(Op::IMul, &[x, y]), upper_half(e, x, y, op == Op::SMulExtended)];
            e.construct(ty, &halves)
        }
        Op::Xnor => {
            let differ = e.op(Op::Xor, &[x, y]);
            e.op(Op::Not, &[differ])
        }
        _ => {
            let lanes = e.members(x);
            e.reduce(if op == Op::AnyTrue { Op::Or } else { Op::And }, &lanes)
        }
    }
}

/// The upper half of a product, from pieces of half the width.
fn upper_half(e: &mut Builder, x: Value, y: Value, is_signed: bool) -> Value {
    let bits = u32::from(e.module.types.shape(e.ty(x)).bits);
    let low = |e: &mut Builder, word| e.op_word(Op::IAnd, word, u32::MAX >> (32 - bits / 2));
    let high = |e: &mut Builder, word| e.op_word(Op::UShr, word, bits / 2);
    let mad = |e: &mut Builder, a, b, term| {
        let product = e.op(Op::IMul, &[a, b]);
        e.op(Op::IAdd, &[product, term])
    };
    let [(x0, x1), (y0, y1)] = [x, y].map(|word| (low(e, word), high(e, word)));
    let least = e.op(Op::IMul, &[x0, y0]);
    let carry = high(e, least);
    let first = mad(e, x1, y0, carry);
    let (kept, carry) = (low(e, first), high(e, first));
    let second = mad(e, x0, y1, kept);
    let (most, carry) = (mad(e, x1, y1, carry), high(e, second));
    let unsigned = e.op(Op::IAdd, &[most, carry]);
    // Read as unsigned, a negative factor is too large by one whole word.
    [(x, y), (y, x)].into_iter().filter(|_| is_signed).fold(unsigned, |sum, (factor, other)| {
        let sign = e.op_word(Op::SShr, factor, bits - 1);
        mad(e, sign, other, sum)
    })
}

/// These are all about NaNs and infinities, so no later rule may assume that there are none.
fn comparison(e: &mut Builder, op: Op, x: Value, y: Value) -> Value {
    forbid_rewrites(e);
    let opposite = match op {
        Op::IsNan => return e.compare(Op::FNeU, x, x),
        Op::IsInf => {
            let (magnitude, infinity) = (e.op(Op::FAbs, &[x]), e.number(x, f64::INFINITY));
            return e.compare(Op::FEq, magnitude, infinity);
        }
        Op::FNe => {
            let sides = [e.compare(Op::FLt, x, y), e.compare(Op::FLt, y, x)];
            return e.op(Op::Or, &sides);
        }
        Op::FEqU => Op::FNe,
        Op::FLtU => Op::FLe,
        _ => Op::FLt,
    };
    let holds = e.compare(opposite, y, x);
    e.op(Op::Not, &[holds])
}

fn real(e: &mut Builder, op: Op, ty: Type, [x, y, z]: [Value; 3]) -> Value {
    match op {
        Op::FRem | Op::FMod => {
            let quotient = e.op(Op::FDiv, &[x, y]);
            let whole = e.op(if op == Op::FRem { Op::Trunc } else { Op::Floor }, &[quotient]);
            // Fused, a large quotient would leave its rounding error for a remainder.
            forbid_rewrites(e);
            remainder(e, [Op::FSub, Op::FMul], x, y, whole)
        }
        Op::Fma => {
            let product = e.op(Op::FMul, &[x, y]);
            e.op(Op::FAdd, &[product, z])
        }
        Op::FSign => {
            let [minus, zero, one] = [-1.0, 0.0, 1.0].map(|number| e.number(x, number));
            let (is_positive, rest) =
                (e.compare(Op::FLt, zero, x), by_sign(e, Op::FLt, x, minus, zero));
            e.select(is_positive, one, rest)
        }
        Op::Round => e.op(Op::RoundEven, &[x]),
        Op::Ceil => chain(e, x, &[Op::FNeg, Op::Floor, Op::FNeg]),
        Op::Fract | Op::Modf => {
            let whole = e.op(if op == Op::Fract { Op::Floor } else { Op::Trunc }, &[x]);
            let fraction = e.op(Op::FSub, &[x, whole]);
            if op == Op::Fract { fraction } else { e.construct(ty, &[fraction, whole]) }
        }
        Op::FClamp => clamp(e, [Op::FMax, Op::FMin], [x, y, z]),
        Op::NClamp => clamp(e, [Op::NMax, Op::NMin], [x, y, z]),
        Op::Mix => {
            let rest = from(e, Op::FSub, 1.0, z);
            let terms = [e.op(Op::FMul, &[x, rest]), e.op(Op::FMul, &[y, z])];
            e.op(Op::FAdd, &terms)
        }
        Op::Step => {
            let (is_below, [zero, one]) =
                (e.compare(Op::FLt, y, x), [0.0, 1.0].map(|it| e.number(x, it)));
            e.select(is_below, zero, one)
        }
        Op::SmoothStep => {
            let spans = [z, y].map(|end| e.op(Op::FSub, &[end, x]));
            let share = e.op(Op::FDiv, &spans);
            let t = between(e, Op::FClamp, share, 0.0, 1.0);
            let twice = from(e, Op::FMul, 2.0, t);
            let factors = [e.op(Op::FMul, &[t, t]), from(e, Op::FSub, 3.0, twice)];
            e.op(Op::FMul, &factors)
        }
        _ => e.op_number(Op::FMul, x, if op == Op::Radians { PI / 180.0 } else { 180.0 / PI }),
    }
}

fn transcendental(e: &mut Builder, op: Op, x: Value, y: Value) -> Value {
    match op {
        Op::Tan | Op::Tanh => {
            // Beyond 20 the result is 1, and the parts would overflow. Halves do so beyond 10.
            let limit = if e.module.types.shape(e.ty(x)).bits == 16 { 10.0 } else { 20.0 };
            let (x, parts) = match op {
                Op::Tan => (x, [Op::Sin, Op::Cos]),
                _ => (between(e, Op::FClamp, x, -limit, limit), [Op::Sinh, Op::Cosh]),
            };
            let parts = parts.map(|op| e.op(op, &[x]));
            e.op(Op::FDiv, &parts)
        }
        Op::Asin | Op::Acos => {
            let square = e.op(Op::FMul, &[x, x]);
            let rest = from(e, Op::FSub, 1.0, square);
            let other = e.op(Op::Sqrt, &[rest]);
            e.op(Op::Atan2, &if op == Op::Asin { [x, other] } else { [other, x] })
        }
        Op::Atan => {
            let one = e.number(x, 1.0);
            e.op(Op::Atan2, &[x, one])
        }
        Op::Atan2 => angle(e, x, y),
        Op::Sinh | Op::Cosh => {
            let powers = [e.op(Op::Exp, &[x]), chain(e, x, &[Op::FNeg, Op::Exp])];
            let twice = e.op(if op == Op::Sinh { Op::FSub } else { Op::FAdd }, &powers);
            e.op_number(Op::FMul, twice, 0.5)
        }
        Op::Asinh | Op::Acosh => {
            let (magnitude, square) = (e.op(Op::FAbs, &[x]), e.op(Op::FMul, &[x, x]));
            let radicand = e.op_number(Op::FAdd, square, if op == Op::Asinh { 1.0 } else { -1.0 });
            let root = e.op(Op::Sqrt, &[radicand]);
            let sum = e.op(Op::FAdd, &[magnitude, root]);
            let log = e.op(Op::Log, &[sum]);
            if op == Op::Asinh { with_sign_of(e, x, log) } else { log }
        }
        Op::Atanh => {
            let sides = [Op::FAdd, Op::FSub].map(|op| from(e, op, 1.0, x));
            let ratio = e.op(Op::FDiv, &sides);
            let log = e.op(Op::Log, &[ratio]);
            e.op_number(Op::FMul, log, 0.5)
        }
        // The logarithm of 0 is undefined, and its power is not.
        Op::Pow => {
            let (log, zero) = (e.op(Op::Log2, &[x]), e.number(x, 0.0));
            let exponent = e.op(Op::FMul, &[y, log]);
            let (is_zero, power) = (e.compare(Op::FEq, x, zero), e.op(Op::Exp2, &[exponent]));
            e.select(is_zero, zero, power)
        }
        Op::Exp => {
            let exponent = e.op_number(Op::FMul, x, LOG2_E);
            e.op(Op::Exp2, &[exponent])
        }
        _ => {
            let log = e.op(Op::Log2, &[x]);
            e.op_number(Op::FMul, log, LN_2)
        }
    }
}

fn with_sign_of(e: &mut Builder, x: Value, magnitude: Value) -> Value {
    let negated = e.op(Op::FNeg, &[magnitude]);
    by_sign(e, Op::FLt, x, negated, magnitude)
}

/// `atan2`, from the first octant.
fn angle(e: &mut Builder, y: Value, x: Value) -> Value {
    /// Of `atan(t) / t` in powers of t², highest first: Abramowitz and Stegun, 4.4.49.
    const COEFFICIENTS: [f64; 9] = [
        0.0028662257,
        -0.0161657367,
        0.0429096138,
        -0.0752896400,
        0.1065626393,
        -0.1420889944,
        0.1999355085,
        -0.3333314528,
        1.0,
    ];
    let sides = [y, x].map(|side| e.op(Op::FAbs, &[side]));
    let ordered = [Op::FMin, Op::FMax].map(|op| e.op(op, &sides));
    let t = e.op(Op::FDiv, &ordered);
    let (square, highest) = (e.op(Op::FMul, &[t, t]), e.number(t, COEFFICIENTS[0]));
    let sum = COEFFICIENTS[1..].iter().fold(highest, |sum, &coefficient| {
        let product = e.op(Op::FMul, &[sum, square]);
        e.op_number(Op::FAdd, product, coefficient)
    });
    let octant = e.op(Op::FMul, &[sum, t]);
    let (is_steep, mirrored) =
        (e.compare(Op::FLt, sides[1], sides[0]), from(e, Op::FSub, FRAC_PI_2, octant));
    let quadrant = e.select(is_steep, mirrored, octant);
    let mirrored = from(e, Op::FSub, PI, quadrant);
    let half = by_sign(e, Op::FLt, x, mirrored, quadrant);
    // The sign of a zero decides between π and -π, so the bit is copied where integers can.
    if e.module.types.shape(e.ty(y)).bits != 32 {
        return with_sign_of(e, y, half);
    }
    let ints = e.lanes_like(TypeKind::Int { bits: 32, signed: false }, y);
    let (bits, negated) = (e.inst(Op::Bitcast, ints, &[y]), e.op(Op::FNeg, &[half]));
    by_sign(e, Op::SLt, bits, negated, half)
}

/// The width of each of so many fields of a word, and the integer that stands for 1.
fn field(lanes: u8, is_signed: bool) -> (u32, f64) {
    let bits = 32 / u32::from(lanes);
    (bits, f64::from((1u32 << (bits - u32::from(is_signed))) - 1))
}

fn pack(e: &mut Builder, x: Value, is_signed: bool) -> Value {
    e.flags -= Flags::RELAXED;
    let (bits, one) = field(e.lane_count(x), is_signed);
    let clamped = between(e, Op::FClamp, x, if is_signed { -1.0 } else { 0.0 }, 1.0);
    let scaled = e.op_number(Op::FMul, clamped, one);
    let (rounded, ints) =
        (e.op(Op::RoundEven, &[scaled]), e.lanes_like(e.module.types[Type::I32], x));
    let ints = e.inst(Op::FToS, ints, &[rounded]);
    let ints = if is_signed { e.op_word(Op::IAnd, ints, (1 << bits) - 1) } else { ints };
    let fields = (0..).zip(e.members(ints)).map(|(lane, int)| e.op_word(Op::Shl, int, lane * bits));
    let fields: Values = fields.collect();
    e.reduce(Op::IOr, &fields)
}

fn unpack(e: &mut Builder, ty: Type, word: Value, is_signed: bool) -> Value {
    let lanes = e.module.types.shape(ty).lanes;
    let (bits, one) = field(lanes, is_signed);
    let tops = (1..=u32::from(lanes)).map(|lane| e.op_word(Op::Shl, word, 32 - lane * bits));
    let tops: Values = tops.collect();
    let tops = e.vector(&tops);
    let ints = e.op_word(if is_signed { Op::SShr } else { Op::UShr }, tops, 32 - bits);
    let floats = e.inst(Op::SToF, ty, &[ints]);
    let scaled = e.op_number(Op::FDiv, floats, one);
    if is_signed { e.op_number(Op::FMax, scaled, -1.0) } else { scaled }
}

fn geometric(e: &mut Builder, op: Op, [x, y, z]: [Value; 3]) -> Value {
    match op {
        Op::Dot => {
            let products = e.op(Op::FMul, &[x, y]);
            let lanes = e.members(products);
            e.reduce(Op::FAdd, &lanes)
        }
        Op::Length if e.lane_count(x) == 1 => e.op(Op::FAbs, &[x]),
        Op::Length | Op::Normalize => {
            let square = e.dot(x, x);
            let root = e.op(if op == Op::Length { Op::Sqrt } else { Op::InverseSqrt }, &[square]);
            match op {
                Op::Length => root,
                _ if e.lane_count(x) == 1 => e.op(Op::FSign, &[x]),
                _ => e.scale(x, root),
            }
        }
        Op::Distance => {
            let difference = e.op(Op::FSub, &[x, y]);
            e.typed(Op::Length, e.module.types.lane(e.ty(x)), &[difference])
        }
        Op::Cross => {
            let products = [(x, y), (y, x)].map(|(a, b)| {
                let factors = [e.swizzle(a, [1, 2, 0]), e.swizzle(b, [2, 0, 1])];
                e.op(Op::FMul, &factors)
            });
            e.op(Op::FSub, &products)
        }
        Op::FaceForward => {
            let (facing, negated) = (e.dot(z, y), e.op(Op::FNeg, &[x]));
            by_sign(e, Op::FLt, facing, x, negated)
        }
        Op::Reflect => {
            let cosine = e.dot(y, x);
            let twice = from(e, Op::FMul, 2.0, cosine);
            let along = e.scale(y, twice);
            e.op(Op::FSub, &[x, along])
        }
        Op::Refract => {
            let cosine = e.dot(y, x);
            let eta = e.convert(Op::FConvert, e.ty(cosine), z);
            let [eta_squared, cosine_squared] = [eta, cosine].map(|it| e.op(Op::FMul, &[it, it]));
            let sine_squared = from(e, Op::FSub, 1.0, cosine_squared);
            let bent = e.op(Op::FMul, &[eta_squared, sine_squared]);
            let k = from(e, Op::FSub, 1.0, bent);
            let terms = [e.op(Op::FMul, &[eta, cosine]), e.op(Op::Sqrt, &[k])];
            let along = e.op(Op::FAdd, &terms);
            let parts = [e.scale(x, eta), e.scale(y, along)];
            let (refracted, zero) = (e.op(Op::FSub, &parts), e.number(x, 0.0));
            by_sign(e, Op::FLt, k, zero, refracted)
        }
        _ => {
            let factor = e.splat(y, e.lane_count(x));
            e.op(Op::FMul, &[x, factor])
        }
    }
}
