//! Known bits and bounds of integers.

use lapidary_ir::eval::{self, mask};
use lapidary_ir::{Family, Module, Op, Value};

use super::Facts;

/// Known bits and bounds of an integer. Bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntFacts {
    /// The bits that are clear, within the width.
    pub zeros: u64,
    /// The bits that are set.
    pub ones: u64,
    /// Its bounds if read as unsigned.
    pub unsigned: (u64, u64),
    /// Its bounds if read as signed.
    pub signed: (i64, i64),
}

impl IntFacts {
    /// What is true of every integer of this width.
    pub fn unknown(bits: u8) -> Self {
        let most = mask(bits - 1) as i64;
        Self { zeros: 0, ones: 0, unsigned: (0, mask(bits)), signed: (!most, most) }
    }

    /// All about one integer.
    pub fn exactly(lane: u64, bits: u8) -> Self {
        let signed = eval::signed(lane, bits);
        Self {
            zeros: !lane & mask(bits),
            ones: lane,
            unsigned: (lane, lane),
            signed: (signed, signed),
        }
    }

    /// What is true of both.
    pub fn join(self, other: Self) -> Self {
        Self {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            unsigned: (
                self.unsigned.0.min(other.unsigned.0),
                self.unsigned.1.max(other.unsigned.1),
            ),
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
        }
    }

    /// What follows from bounds on the true result, if no value between them wraps.
    pub(super) fn between(low: i128, high: i128, bits: u8) -> Option<Self> {
        let (mut facts, all) = (Self::unknown(bits), i128::from(mask(bits)));
        if low >= 0 && high <= all {
            facts.unsigned = (low as u64, high as u64);
        } else if low >= facts.signed.0.into() && high <= facts.signed.1.into() {
            facts.signed = (low as i64, high as i64);
        } else {
            return None;
        }
        Some(facts.sharpened(bits))
    }

    fn with_bits(self, zeros: u64, ones: u64, bits: u8) -> Self {
        Self { zeros: self.zeros | zeros & mask(bits), ones: self.ones | ones & mask(bits), ..self }
            .sharpened(bits)
    }

    /// Lets the bits and the two ranges tell each other what they know.
    fn sharpened(mut self, bits: u8) -> Self {
        let (all, sign) = (mask(bits), 1 << (bits - 1));
        let (mut low, mut high) =
            (self.unsigned.0.max(self.ones), self.unsigned.1.min(!self.zeros & all));
        if (self.signed.0 < 0) == (self.signed.1 < 0) {
            (low, high) =
                (low.max(self.signed.0 as u64 & all), high.min(self.signed.1 as u64 & all));
        }
        if (low ^ high) & sign == 0 {
            self.signed = (eval::signed(low, bits), eval::signed(high, bits));
        }
        let shared = all & !u64::MAX.unbounded_shr((low ^ high).leading_zeros());
        Self {
            zeros: self.zeros | shared & !low,
            ones: self.ones | shared & low,
            unsigned: (low, high),
            ..self
        }
    }

    fn as_unsigned(self) -> Range {
        (self.unsigned.0.into(), self.unsigned.1.into())
    }

    fn as_signed(self) -> Range {
        (self.signed.0.into(), self.signed.1.into())
    }

    fn constant(self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.ones)
    }
}

type Range = (i128, i128);

/// The bounds of a function that is monotonic in each argument.
fn corners(a: Range, b: Range, f: fn(i128, i128) -> i128) -> Range {
    let mut values = [f(a.0, b.0), f(a.0, b.1), f(a.1, b.0), f(a.1, b.1)];
    values.sort_unstable();
    (values[0], values[3])
}

impl Facts {
    pub(super) fn derive_int(
        &mut self,
        module: &Module,
        inst: Value,
        bits: u8,
    ) -> Option<IntFacts> {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let within = |(low, high): Range| IntFacts::between(low, high, bits);
        let from = module.types.shape(module[*operands.first()?].ty);
        match op {
            Op::FToU | Op::FToS => {
                let x = self.float(module, operands[0]);
                let (least, most) = if op == Op::FToU {
                    IntFacts::unknown(bits).as_unsigned()
                } else {
                    IntFacts::unknown(bits).as_signed()
                };
                let (low, high) = (x.low as i128, x.high as i128);
                within((low, high)).filter(|_| x.is_finite() && least <= low && high <= most)
            }
            Op::BitCount => within((0, from.bits.into())),
            Op::FindLsb | Op::FindUMsb | Op::FindSMsb => within((-1, (bits - 1).into())),
            Op::SSign => within((-1, 1)),
            _ if matches!(
                op,
                Op::UConvert | Op::SConvert | Op::BitFieldInsert | Op::BitFieldUExtract
            ) || matches!(op.family(), Family::Integer | Family::Bitwise) =>
            {
                let mut args = [IntFacts::unknown(bits); 3];
                for (arg, &operand) in args.iter_mut().zip(operands) {
                    *arg = self.int(module, operand);
                }
                arithmetic(op, args, bits)
            }
            _ => None,
        }
    }
}

fn arithmetic(op: Op, [a, b, c]: [IntFacts; 3], bits: u8) -> Option<IntFacts> {
    let unknown = IntFacts::unknown(bits);
    let within = |(low, high): Range| IntFacts::between(low, high, bits);
    let unsigned = |f| within(corners(a.as_unsigned(), b.as_unsigned(), f));
    let signed = |f| within(corners(a.as_signed(), b.as_signed(), f));
    // A wrapping operation reads its operands either way, and keeps low zeros even if it wraps.
    let wrapping = |f, low_zeros: u32| {
        let facts = unsigned(f).or_else(|| signed(f)).unwrap_or(unknown);
        facts.with_bits(mask(low_zeros.min(64) as u8), 0, bits)
    };
    let clamp = |read: fn(IntFacts) -> Range| {
        within(corners(corners(read(a), read(b), i128::max), read(c), i128::min))
    };
    let (a_zeros, b_zeros) = (a.zeros.trailing_ones(), b.zeros.trailing_ones());
    let shift = b.constant().filter(|&count| count < bits.into());
    let is_shift = b.unsigned.1 < bits.into();
    Some(match op {
        Op::UConvert => within(a.as_unsigned()).unwrap_or(unknown).with_bits(a.zeros, a.ones, bits),
        Op::SConvert => within(a.as_signed()).unwrap_or(unknown).with_bits(a.zeros, a.ones, bits),
        Op::INeg => within(corners(a.as_signed(), (0, 0), |x, _| -x))?,
        Op::IAdd => wrapping(|x, y| x + y, a_zeros.min(b_zeros)),
        Op::ISub => wrapping(|x, y| x - y, a_zeros.min(b_zeros)),
        Op::IMul => wrapping(i128::saturating_mul, a_zeros + b_zeros),
        Op::UDiv if b.unsigned.0 > 0 => unsigned(|x, y| x / y)?,
        Op::SDiv if b.signed.0 > 0 => signed(|x, y| x / y)?,
        Op::UMod if b.unsigned.0 > 0 => within((0, a.unsigned.1.min(b.unsigned.1 - 1).into()))?,
        // Vulkan leaves a remainder of negative operands undefined, and devices differ on its sign.
        Op::SRem | Op::SMod if b.signed.0 > 0 => {
            let most = i128::from(b.signed.1 - 1);
            within((if a.signed.0 < 0 { -most } else { 0 }, most))?
        }
        Op::SAbs => within((0, a.as_signed().0.abs().max(a.as_signed().1.abs())))?,
        Op::UMin => unsigned(i128::min)?,
        Op::UMax => unsigned(i128::max)?,
        Op::SMin => signed(i128::min)?,
        Op::SMax => signed(i128::max)?,
        Op::UClamp if b.unsigned.1 <= c.unsigned.0 => clamp(IntFacts::as_unsigned)?,
        Op::SClamp if b.signed.1 <= c.signed.0 => clamp(IntFacts::as_signed)?,
        Op::INot => unknown.with_bits(a.ones, a.zeros, bits),
        Op::IAnd => within((0, a.unsigned.1.min(b.unsigned.1).into()))?.with_bits(
            a.zeros | b.zeros,
            a.ones & b.ones,
            bits,
        ),
        Op::IOr => unknown.with_bits(a.zeros & b.zeros, a.ones | b.ones, bits),
        Op::IXor => unknown.with_bits(
            a.zeros & b.zeros | a.ones & b.ones,
            a.zeros & b.ones | a.ones & b.zeros,
            bits,
        ),
        Op::Shl if is_shift => {
            let facts = unsigned(|x, n| x << n).unwrap_or(unknown);
            let (zeros, ones) = shift.map_or((0, 0), |n| (a.zeros << n, a.ones << n));
            facts.with_bits(zeros | mask(b.unsigned.0 as u8), ones, bits)
        }
        Op::UShr if is_shift => {
            let (zeros, ones) = shift.map_or((0, 0), |n| (a.zeros >> n, a.ones >> n));
            unsigned(|x, n| x >> n)?.with_bits(zeros, ones, bits)
        }
        Op::UShr => within((0, a.unsigned.1.into()))?,
        Op::SShr if is_shift => within(corners(a.as_signed(), b.as_unsigned(), |x, n| x >> n))?,
        Op::BitFieldUExtract if c.unsigned.1 < bits.into() => {
            within((0, mask(c.unsigned.1 as u8).into()))?
        }
        _ => return None,
    })
}
