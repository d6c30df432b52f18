//! Integer and boolean operations on one lane.

use super::{Lane, Refusal, mask, signed};
use crate::{Flags, Op};

/// The result may have stray bits above its width.
#[inline]
pub(super) fn lane(op: Op, flags: Flags, width: u8, lanes: [u64; 4]) -> Result<Lane, Refusal> {
    let [a, b, c, d] = lanes;
    let [sa, sb, sc, _] = lanes.map(|lane| signed(lane, width));
    if flags.intersects(Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP) {
        forbid_wrapping(op, flags, width, a, b)?;
    }
    if op.is_division() {
        if b == 0 {
            return Err(Refusal::UndefinedBehaviour("division by zero"));
        }
        if !matches!(op, Op::UDiv | Op::UMod) && a == 1 << (width - 1) && sb == -1 {
            return Err(Refusal::UndefinedBehaviour("division of the least integer by -1"));
        }
    }
    let shift = |shifted: u64| Ok((shifted, b < width.into()));
    let amount = (b % u64::from(width)) as u32;
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    let bits = match op {
        Op::INeg => a.wrapping_neg(),
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a / b,
        Op::SDiv => (sa / sb) as u64,
        Op::UMod => a % b,
        Op::SRem => (sa % sb) as u64,
        Op::SMod => match sa % sb {
            rest if rest != 0 && (rest < 0) != (sb < 0) => (rest + sb) as u64,
            rest => rest as u64,
        },
        Op::SAbs => sa.unsigned_abs(),
        Op::SSign => sa.signum() as u64,
        Op::UMin => a.min(b),
        Op::SMin => sa.min(sb) as u64,
        Op::UMax => a.max(b),
        Op::SMax => sa.max(sb) as u64,
        Op::UClamp => return Ok((a.max(b).min(c), b <= c)),
        Op::SClamp => return Ok((sa.max(sb).min(sc) as u64, sb <= sc)),

        Op::INot | Op::Not => !a,
        Op::IAnd | Op::And => a & b,
        Op::IOr | Op::Or => a | b,
        Op::IXor | Op::Xor => a ^ b,
        Op::Shl => return shift(a << amount),
        Op::UShr => return shift(a >> amount),
        Op::SShr => return shift((sa >> amount) as u64),
        Op::BitFieldInsert => {
            let Some((offset, count)) = field(width, c, d) else { return Ok((a, false)) };
            let place = mask(count).unbounded_shl(offset);
            (a & !place) | (b.unbounded_shl(offset) & place)
        }
        Op::BitFieldUExtract | Op::BitFieldSExtract => match field(width, b, c) {
            None => return Ok((0, false)),
            Some((_, 0)) => 0,
            Some((offset, count)) if op == Op::BitFieldUExtract => (a >> offset) & mask(count),
            Some((offset, count)) => signed(a >> offset, count) as u64,
        },
        Op::BitReverse => a.reverse_bits() >> (64 - width),
        Op::BitCount => a.count_ones().into(),
        Op::FindLsb => highest(a & a.wrapping_neg()),
        Op::FindUMsb => highest(a),
        Op::FindSMsb => highest((sa ^ (sa >> 63)) as u64),

        Op::IEq | Op::Xnor => (a == b).into(),
        Op::INe => (a != b).into(),
        Op::ULt => (a < b).into(),
        Op::ULe => (a <= b).into(),
        Op::SLt => (sa < sb).into(),
        Op::SLe => (sa <= sb).into(),
        _ => return Err(Refusal::NotArithmetic),
    };
    Ok((bits, true))
}

/// The offset and count of a bit field, if it lies within the width.
fn field(width: u8, offset: u64, count: u64) -> Option<(u32, u8)> {
    (offset.saturating_add(count) <= width.into()).then_some((offset as u32, count as u8))
}

#[cold]
fn forbid_wrapping(op: Op, flags: Flags, width: u8, a: u64, b: u64) -> Result<(), Refusal> {
    let exact = |x: i128, y: i128| match op {
        Op::IAdd => x + y,
        Op::ISub => x - y,
        Op::IMul => x.saturating_mul(y),
        Op::INeg => -x,
        Op::SAbs => x.abs(),
        Op::Shl if b < width.into() => x << b,
        _ => 0,
    };
    let half = 1 << (width - 1);
    let as_signed = exact(signed(a, width).into(), signed(b, width).into());
    if flags.contains(Flags::NO_SIGNED_WRAP) && !(-half..half).contains(&as_signed) {
        return Err(Refusal::UndefinedBehaviour("signed overflow under NoSignedWrap"));
    }
    let as_unsigned = exact(a.into(), b.into());
    if flags.contains(Flags::NO_UNSIGNED_WRAP) && !(0..2 * half).contains(&as_unsigned) {
        return Err(Refusal::UndefinedBehaviour("unsigned overflow under NoUnsignedWrap"));
    }
    Ok(())
}

/// The low and the high half of a result of twice the width.
pub(super) fn pair(op: Op, width: u8, a: u64, b: u64) -> [Lane; 2] {
    let halves = |wide: u128| [wide as u64, (wide >> width) as u64];
    let halves = match op {
        Op::IAddCarry => halves(u128::from(a) + u128::from(b)),
        Op::ISubBorrow => [a.wrapping_sub(b), (a < b).into()],
        Op::UMulExtended => halves(u128::from(a) * u128::from(b)),
        _ => halves((i128::from(signed(a, width)) * i128::from(signed(b, width))) as u128),
    };
    halves.map(|half| (half & mask(width), true))
}
