//! Arithmetic, lane by lane. The toolkit has written out all that has a definition in simpler terms.

use lapidary_backend::Error;
use lapidary_direct3d::refusals;
use lapidary_ir::{Family, Op, Value};
use smallvec::SmallVec;

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Binary, Cast, Kind, Predicate, Ty, Val};
use crate::ops::Dx;

/// The instruction that does just what an operation does.
enum Namesake {
    Binary(Binary),
    Compare(Predicate),
    Cast(Cast),
    Call(Dx),
}

fn namesake(op: Op) -> Option<Namesake> {
    use Namesake as N;
    Some(match op {
        Op::IAdd | Op::FAdd => N::Binary(Binary::Add),
        Op::ISub | Op::FSub => N::Binary(Binary::Sub),
        Op::IMul | Op::FMul => N::Binary(Binary::Mul),
        Op::SDiv | Op::FDiv => N::Binary(Binary::SDiv),
        Op::UDiv => N::Binary(Binary::UDiv),
        Op::UMod => N::Binary(Binary::URem),
        Op::SRem => N::Binary(Binary::SRem),
        Op::IAnd | Op::And => N::Binary(Binary::And),
        Op::IOr | Op::Or => N::Binary(Binary::Or),
        Op::IXor | Op::Xor => N::Binary(Binary::Xor),
        Op::IEq => N::Compare(Predicate::Eq),
        Op::INe => N::Compare(Predicate::Ne),
        Op::ULt => N::Compare(Predicate::ULt),
        Op::ULe => N::Compare(Predicate::ULe),
        Op::SLt => N::Compare(Predicate::SLt),
        Op::SLe => N::Compare(Predicate::SLe),
        Op::FEq => N::Compare(Predicate::FEq),
        Op::FNe => N::Compare(Predicate::FNe),
        Op::FLt => N::Compare(Predicate::FLt),
        Op::FLe => N::Compare(Predicate::FLe),
        Op::FEqU => N::Compare(Predicate::FEqU),
        Op::FNeU => N::Compare(Predicate::FNeU),
        Op::FLtU => N::Compare(Predicate::FLtU),
        Op::FLeU => N::Compare(Predicate::FLeU),
        Op::FToU => N::Cast(Cast::FToU),
        Op::FToS => N::Cast(Cast::FToS),
        Op::UToF => N::Cast(Cast::UToF),
        Op::SToF => N::Cast(Cast::SToF),
        Op::SMin => N::Call(Dx::SMin),
        Op::SMax => N::Call(Dx::SMax),
        Op::UMin => N::Call(Dx::UMin),
        Op::UMax => N::Call(Dx::UMax),
        Op::FMin | Op::NMin => N::Call(Dx::FMin),
        Op::FMax | Op::NMax => N::Call(Dx::FMax),
        Op::FAbs => N::Call(Dx::FAbs),
        Op::BitReverse => N::Call(Dx::BitReverse),
        _ => return None,
    })
}

impl Selector<'_> {
    pub fn arithmetic(&mut self, inst: Value) -> Result<Lanes> {
        let (module, op) = (self.module, self.module[inst].op);
        let mut sources = SmallVec::<[Lanes; 4]>::new();
        for &operand in module.operands(inst) {
            sources.push(self.lanes(operand)?);
        }
        Ok(match op {
            Op::Select => {
                let lanes = sources[1].iter().zip(&sources[2]).zip(sources[0].iter().cycle());
                lanes.map(|((&yes, &no), &condition)| self.b.select(condition, yes, no)).collect()
            }
            Op::Bitcast | Op::PackDouble2x32 | Op::UnpackDouble2x32 => {
                self.ty_of(inst).map(|to| self.b.repack(&sources[0], to))?
            }
            Op::Dot => one(self.dot(&sources[0], &sources[1])),
            Op::PackHalf2x16 => one(self.pack_halves(&sources[0])),
            Op::UnpackHalf2x16 => self.unpack_halves(sources[0][0]),
            Op::Frexp => self.frexp(inst, &sources[0])?,
            _ if !op.is_lanewise() && !op.is_derivative() => {
                return Err(refusals::instruction(module, inst));
            }
            _ => {
                let (to, mut result, mut operands) =
                    (self.ty_of(inst)?, Lanes::new(), [sources[0][0]; 4]);
                for lane in 0..sources[0].len() {
                    // A scalar stands for every lane.
                    operands
                        .iter_mut()
                        .zip(&sources)
                        .for_each(|(own, all)| *own = all[lane.min(all.len() - 1)]);
                    result.push(self.lane(inst, to, &operands[..sources.len()])?);
                }
                result
            }
        })
    }

    /// One lane of the result, which has the type `to`.
    fn lane(&mut self, inst: Value, to: Ty, operands: &[Val]) -> Result<Val> {
        let (b, op, x) = (&mut self.b, self.module[inst].op, operands[0]);
        Ok(match (namesake(op), op) {
            (Some(Namesake::Binary(op)), _) => b.binary(op, x, operands[1]),
            (Some(Namesake::Compare(op)), _) => b.compare(op, x, operands[1]),
            (Some(Namesake::Cast(op)), _) => b.cast(op, x, to),
            (Some(Namesake::Call(op)), _) => b.op(op, operands),
            (_, Op::Not | Op::INot) => b.not(x),
            (_, Op::INeg) => b.negate(x),
            (_, Op::UConvert | Op::SConvert) => b.resize(x, to, op == Op::SConvert),
            (_, Op::Shl) => self.shift(Binary::Shl, x, operands[1]),
            (_, Op::UShr) => self.shift(Binary::LShr, x, operands[1]),
            (_, Op::SShr) => self.shift(Binary::AShr, x, operands[1]),
            _ if op.family() == Family::BitField => self.bits(op, to, operands)?,
            _ => self.float(inst, to, operands)?,
        })
    }

    /// Too large a count gives some value in SPIR-V, but to a driver's LLVM it is poison.
    fn shift(&mut self, op: Binary, x: Val, count: Val) -> Val {
        let (ty, b) = (self.b[x].ty, &mut self.b);
        let most = u64::from(ty.bits() - 1);
        let is_small = |&it: &Val| b.bits(it).is_some_and(|it| it <= most);
        let is_masked =
            b[count].kind == Kind::Binary(Binary::And) && b.operands(count).iter().any(is_small);
        let count = b.resize(count, ty, false);
        let count = if is_masked { count } else { b.binary_with(Binary::And, count, most) };
        b.binary(op, x, count)
    }

    fn bits(&mut self, op: Op, to: Ty, operands: &[Val]) -> Result<Val> {
        let (x, from) = (operands[0], self.b[operands[0]].ty);
        let found = match op {
            Op::BitCount => self.b.call(Dx::CountBits, from, Ty::I32, &[x]),
            Op::FindLsb => self.b.call(Dx::FirstBitLow, from, Ty::I32, &[x]),
            Op::FindUMsb => self.highest_bit(Dx::FirstBitHigh, x),
            Op::FindSMsb => self.highest_bit(Dx::FirstBitSignedHigh, x),
            _ if to != Ty::I32 => return Err(Error::lacks("bit fields in integers of this width")),
            Op::BitFieldInsert => self.field(Dx::InsertField, &[operands[1], x], &operands[2..]),
            Op::BitFieldUExtract => self.field(Dx::UExtractField, &[x], &operands[1..]),
            _ => self.field(Dx::SExtractField, &[x], &operands[1..]),
        };
        Ok(self.b.resize(found, to, true))
    }

    /// The machine counts from the top, and gives -1 for no bit.
    pub fn highest_bit(&mut self, op: Dx, x: Val) -> Val {
        let (ty, b) = (self.b[x].ty, &mut self.b);
        let from_top = b.call(op, ty, Ty::I32, &[x]);
        let from_bottom = b.binary_with(Binary::Xor, from_top, (ty.bits() - 1).into());
        // Without a bit, that is less than -1.
        let none = b.int(!0);
        b.op(Dx::SMax, &[from_bottom, none])
    }

    /// The first of `values` is what a width of 32 gives. The machine takes that width for 0.
    fn field(&mut self, op: Dx, values: &[Val], offset_and_width: &[Val]) -> Val {
        let b = &mut self.b;
        let [offset, width] = [0, 1].map(|it| b.resize(offset_and_width[it], Ty::I32, false));
        let part = b.op(op, &[&[width, offset], values].concat());
        let is_part = match b.bits(width) {
            Some(width) => b.boolean(width < 32),
            None => b.compare_with(Predicate::ULt, width, 32),
        };
        b.select(is_part, part, values[0])
    }
}
