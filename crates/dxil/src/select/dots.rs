//! Dot products of integers.

use lapidary_ir::{Op, Value};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Binary, Predicate, Ty, Val};
use crate::model::ShaderModel;
use crate::ops::Dx;

impl Selector<'_> {
    pub fn integer_dot(&mut self, inst: Value) -> Result<Lanes> {
        let (operands, to) = (self.module.operands(inst), self.ty_of(inst)?);
        let signs = match self.module[inst].op {
            Op::SDot | Op::SDotAccSat => [true, true],
            Op::UDot | Op::UDotAccSat => [false, false],
            _ => [true, false],
        };
        let factors = [self.lanes(operands[0])?, self.lanes(operands[1])?];
        let dot = match factors.each_ref().map(|it| &it[..]) {
            [&[x], &[y]] if self.cap >= ShaderModel::DOTS => {
                let dot = self.packed_dot([x, y], signs);
                self.b.resize(dot, to, signs[0])
            }
            factors => {
                let [x, y] = [0, 1].map(|it| self.widened(factors[it], to, signs[it]));
                self.b.sum_of_products(&x, &y)
            }
        };
        let Some(&accumulator) = operands.get(2) else { return Ok(one(dot)) };
        self.scalar(accumulator).map(|it| one(self.saturating_add(dot, it, signs[0])))
    }

    fn packed_dot(&mut self, [x, y]: [Val; 2], signs: [bool; 2]) -> Val {
        let b = &mut self.b;
        let zero = b.int(0);
        match signs {
            [false, _] => b.op(Dx::UDotPacked, &[zero, x, y]),
            [true, true] => b.op(Dx::SDotPacked, &[zero, x, y]),
            // An unsigned byte is 128 more than the signed one with its top bit flipped.
            [true, false] => {
                let (ones, flipped) =
                    (b.int(0x0101_0101), b.binary_with(Binary::Xor, y, 0x8080_8080));
                let sum = b.op(Dx::SDotPacked, &[zero, x, ones]);
                let excess = b.binary_with(Binary::Mul, sum, 128);
                b.op(Dx::SDotPacked, &[excess, x, flipped])
            }
        }
    }

    /// The lanes of a factor, or the bytes of a packed one, at the width of the result.
    fn widened(&mut self, factor: &[Val], to: Ty, is_signed: bool) -> Lanes {
        let b = &mut self.b;
        let extract = if is_signed { Dx::SExtractField } else { Dx::UExtractField };
        let lanes = match *factor {
            [word] => Lanes::from([0, 8, 16, 24].map(|offset| {
                let [width, offset] = [8, offset].map(|it| b.int(it));
                b.op(extract, &[width, offset, word])
            })),
            _ => Lanes::from_slice(factor),
        };
        lanes.into_iter().map(|it| b.resize(it, to, is_signed)).collect()
    }

    fn saturating_add(&mut self, x: Val, y: Val, is_signed: bool) -> Val {
        let (ty, b) = (self.b[x].ty, &mut self.b);
        let sum = b.binary(Binary::Add, x, y);
        let (overflows, limit) = if is_signed {
            let (fell, is_negative) =
                (b.compare(Predicate::SLt, sum, x), b.compare_with(Predicate::SLt, y, 0));
            let signs = b.binary_with(Binary::AShr, y, (ty.bits() - 1).into());
            (
                b.binary(Binary::Xor, fell, is_negative),
                b.binary_with(Binary::Xor, signs, !ty.sign()),
            )
        } else {
            (b.compare(Predicate::ULt, sum, x), b.scalar(ty, u64::MAX))
        };
        b.select(overflows, limit, sum)
    }
}
