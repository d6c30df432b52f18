//! The arithmetic on floats that is more than one of LLVM's instructions.

use lapidary_backend::Error;
use lapidary_direct3d::refusals;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::grammar::{Decoration, ExecutionMode, FPRoundingMode};
use lapidary_ir::{Op, Value};

use super::lanes::Lanes;
use super::{Result, Selector};
use crate::llvm::{Binary, Cast, Predicate, Ty, Val};
use crate::ops::Dx;

const SIGN: u64 = 1 << 31;
const EXPONENT: u64 = 0xff << 23;

/// The operation of one operand, for halves and floats alone, that does just what this one does.
fn namesake(op: Op) -> Option<Dx> {
    Some(match op {
        Op::Sin => Dx::Sin,
        Op::Cos => Dx::Cos,
        Op::Tan => Dx::Tan,
        Op::Asin => Dx::Asin,
        Op::Acos => Dx::Acos,
        Op::Atan => Dx::Atan,
        Op::Sinh => Dx::Sinh,
        Op::Cosh => Dx::Cosh,
        Op::Exp2 => Dx::Exp2,
        Op::Log2 => Dx::Log2,
        Op::Sqrt => Dx::Sqrt,
        Op::InverseSqrt => Dx::InverseSqrt,
        Op::Fract => Dx::Fract,
        Op::Round | Op::RoundEven => Dx::RoundEven,
        Op::Floor => Dx::Floor,
        Op::Ceil => Dx::Ceil,
        Op::Trunc => Dx::Trunc,
        Op::Ddx | Op::DdxCoarse => Dx::DdxCoarse,
        Op::Ddy | Op::DdyCoarse => Dx::DdyCoarse,
        Op::DdxFine => Dx::DdxFine,
        Op::DdyFine => Dx::DdyFine,
        _ => return None,
    })
}

fn lacks_for_doubles() -> Error {
    Error::lacks("roots, rounding and exponents of doubles")
}

impl Selector<'_> {
    /// One lane of the result, which has the type `to`.
    pub fn float(&mut self, inst: Value, to: Ty, operands: &[Val]) -> Result<Val> {
        let (op, x, from) = (self.module[inst].op, operands[0], self.b[operands[0]].ty);
        let b = &mut self.b;
        Ok(match op {
            Op::FNeg => b.negate(x),
            Op::FConvert => return self.convert(inst, x, to),
            Op::Fma => self.mad(x, operands[1], operands[2]),
            Op::FClamp | Op::NClamp
                if [1, 2].map(|it| b.bits(operands[it])) == [Some(0), Some(to.one())] =>
            {
                b.op(Dx::Saturate, &[x])
            }
            Op::FClamp | Op::NClamp => self.clamp(x, [operands[1], operands[2]]),
            Op::IsNan | Op::IsInf => self.classify(op, x),
            _ if from == Ty::F64 => return Err(lacks_for_doubles()),
            _ if let Some(op) = namesake(op) => self.unary(op, x)?,
            // The machine defines what SPIR-V does not: the logarithm of 0 is minus infinity.
            Op::Pow => {
                let log = self.unary(Dx::Log2, x)?;
                let exponent = self.b.binary(Binary::Mul, log, operands[1]);
                self.unary(Dx::Exp2, exponent)?
            }
            Op::QuantizeToF16 => self.quantize(x),
            Op::Ldexp => self.ldexp(x, operands[1]),
            _ => return Err(refusals::instruction(self.module, inst)),
        })
    }

    /// The validator refuses some functions of a constant infinity, even where they never run.
    fn unary(&mut self, op: Dx, x: Val) -> Result<Val> {
        let ty = self.b[x].ty;
        if op.takes_derivatives() {
            self.check_derivatives()?;
        }
        Ok(match (op, self.b.bits(x)) {
            (_, Some(_)) if op.takes_derivatives() => self.b.binary(Binary::Sub, x, x),
            (Dx::Log2, Some(bits)) if bits == ty.infinity() => x,
            (Dx::Log2 | Dx::Asin | Dx::Acos, Some(bits)) if bits & !ty.sign() == ty.infinity() => {
                self.b.scalar(ty, !ty.sign())
            }
            _ => self.b.op(op, &[x]),
        })
    }

    pub fn check_derivatives(&self) -> Result {
        let groups =
            [ExecutionMode::DerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupQuadsKHR];
        let has_quads = groups.iter().any(|&it| self.interface.has_mode(it));
        self.only_in(if has_quads { Stage::Compute } else { Stage::Pixel }, "derivatives")
    }

    /// A device may round to halves in either way, and rounds to floats to nearest.
    fn convert(&mut self, inst: Value, x: Val, to: Ty) -> Result<Val> {
        let (module, from) = (self.module, self.b[x].ty);
        let rounds_halves = self.interface.modes.iter().any(|it| {
            it.kind == ExecutionMode::RoundingModeRTE
                && it.operands.first().and_then(|&width| module.word(width)) == Some(16)
        });
        let own = module.annotation_word(module.decorations(inst), Decoration::FPRoundingMode);
        let mode = own.map(FPRoundingMode).or(rounds_halves.then_some(FPRoundingMode::RTE));
        let x = match (mode, from, to) {
            (None, ..) | (Some(FPRoundingMode::RTE), _, Ty::F32 | Ty::F64) => x,
            (Some(FPRoundingMode::RTE), Ty::F32, _) => self.nearest_half(x),
            (Some(FPRoundingMode::RTZ), Ty::F32, Ty::F16) => {
                let word = self.b.call(Dx::FloatToHalf, Ty::VOID, Ty::I32, &[x]);
                self.b.repack(&[word], to)[0]
            }
            (Some(mode), ..) => {
                let (from, to) = (from.bits(), to.bits());
                let feature = format!("conversions from {from} to {to} bits that round by {mode}");
                return Err(Error::lacks(feature));
            }
        };
        Ok(self.b.resize(x, to, true))
    }

    /// The nearest float that a half can hold: a whole number of the half's last places.
    fn nearest_half(&mut self, x: Val) -> Val {
        let b = &mut self.b;
        b.is_exact = true;
        let power = |exponent: i32| ((127 + exponent) as u32) << 23;
        let (bits, [least, most]) = (b.bitcast(x, Ty::I32), [-14, 16].map(|it| b.int(power(it))));
        let leading = b.binary_with(Binary::And, bits, EXPONENT);
        let leading = b.op(Dx::UMax, &[leading, least]);
        let leading = b.op(Dx::UMin, &[leading, most]);
        // The last place is 10 below the leading one. Scaled by 2¹¹², a float overflows where a
        // half does.
        let both = b.int(power(0) + power(10));
        let [inverse, raised, lowering] = [
            b.binary(Binary::Sub, both, leading),
            b.binary_with(Binary::Add, leading, (112 - 10) << 23),
            b.int(power(-112)),
        ]
        .map(|it| b.bitcast(it, Ty::F32));
        let places = b.binary(Binary::Mul, x, inverse);
        let whole = b.op(Dx::RoundEven, &[places]);
        [raised, lowering].into_iter().fold(whole, |x, factor| b.binary(Binary::Mul, x, factor))
    }

    /// A true `fma` of doubles asks more of the device than most shaders do.
    fn mad(&mut self, x: Val, y: Val, z: Val) -> Val {
        let is_fused = self.b[x].ty == Ty::F64 && self.b.is_exact;
        self.b.op(if is_fused { Dx::Fma } else { Dx::FMad }, &[x, y, z])
    }

    pub fn clamp(&mut self, x: Val, [low, high]: [Val; 2]) -> Val {
        let above = self.b.op(Dx::FMax, &[x, low]);
        self.b.op(Dx::FMin, &[above, high])
    }

    pub fn dot(&mut self, x: &[Val], y: &[Val]) -> Val {
        if self.b[x[0]].ty != Ty::F64 && x.len() > 1 {
            return self.b.op([Dx::Dot2, Dx::Dot3, Dx::Dot4][x.len() - 2], &[x, y].concat());
        }
        self.b.sum_of_products(x, y)
    }

    /// The machine tests only floats.
    fn classify(&mut self, op: Op, x: Val) -> Val {
        let b = &mut self.b;
        b.is_exact = true;
        match (op, b[x].ty) {
            (Op::IsNan, Ty::F64) => b.compare(Predicate::FNeU, x, x),
            (_, Ty::F64) => {
                let magnitude = b.op(Dx::FAbs, &[x]);
                b.compare_with(Predicate::FEq, magnitude, Ty::F64.infinity())
            }
            _ => {
                let x = b.resize(x, Ty::F32, true);
                b.call(if op == Op::IsNan { Dx::IsNan } else { Dx::IsInf }, Ty::F32, Ty::I1, &[x])
            }
        }
    }

    pub fn pack_halves(&mut self, pair: &[Val]) -> Val {
        let [low, high] =
            [0, 1].map(|it| self.b.call(Dx::FloatToHalf, Ty::VOID, Ty::I32, &[pair[it]]));
        let high = self.b.binary_with(Binary::Shl, high, 16);
        self.b.binary(Binary::Or, high, low)
    }

    pub fn unpack_halves(&mut self, word: Val) -> Lanes {
        let halves = [word, self.b.binary_with(Binary::LShr, word, 16)];
        halves.iter().map(|&it| self.b.call(Dx::HalfToFloat, Ty::VOID, Ty::F32, &[it])).collect()
    }

    /// The machine's conversion keeps denormals, and stops short of infinity.
    fn quantize(&mut self, x: Val) -> Val {
        let b = &mut self.b;
        b.is_exact = true;
        let half = b.call(Dx::FloatToHalf, Ty::VOID, Ty::I32, &[x]);
        let rounded = b.call(Dx::HalfToFloat, Ty::VOID, Ty::F32, &[half]);
        let (bits, magnitude) = (b.bitcast(x, Ty::I32), b.op(Dx::FAbs, &[x]));
        let zero = b.binary_with(Binary::And, bits, SIGN);
        let [zero, infinity] =
            [zero, b.binary_with(Binary::Or, zero, EXPONENT)].map(|it| b.bitcast(it, Ty::F32));
        let [least, greatest] = [1.0 / 16384.0, 65520.0].map(|it| b.float(it));
        let (is_tiny, is_huge) = (
            b.compare(Predicate::FLt, magnitude, least),
            b.compare(Predicate::FLe, greatest, magnitude),
        );
        let finite = b.select(is_tiny, zero, rounded);
        b.select(is_huge, infinity, finite)
    }

    /// In two steps, since the power of two need not be a float itself.
    fn ldexp(&mut self, x: Val, exponent: Val) -> Val {
        let (ty, b) = (self.b[x].ty, &mut self.b);
        b.is_exact = true;
        let (exponent, least) = (b.resize(exponent, Ty::I32, true), b.int(-254i32 as u32));
        let exponent = b.op(Dx::SMax, &[exponent, least]);
        let first = b.binary_with(Binary::AShr, exponent, 1);
        let steps = [first, b.binary(Binary::Sub, exponent, first)];
        let scaled = steps.iter().fold(b.resize(x, Ty::F32, true), |x, &step| {
            let bits = b.affine(step, 1 << 23, 1f32.to_bits());
            let power = b.bitcast(bits, Ty::F32);
            b.binary(Binary::Mul, x, power)
        });
        b.resize(scaled, ty, true)
    }

    /// The significands, and then the exponents. A denormal float counts as zero.
    pub fn frexp(&mut self, inst: Value, lanes: &[Val]) -> Result<Lanes> {
        let ints = self.module.types.member(self.module[inst].ty, 1).expect("it is a pair");
        let (to, from) = (self.ty(ints)?, self.b[lanes[0]].ty);
        if from == Ty::F64 {
            return Err(lacks_for_doubles());
        }
        let b = &mut self.b;
        let parts = lanes.iter().map(|&x| {
            let x = b.cast(Cast::FExt, x, Ty::F32);
            let bits = b.bitcast(x, Ty::I32);
            let [biased, zero, rest] =
                [EXPONENT, SIGN, !EXPONENT].map(|it| b.binary_with(Binary::And, bits, it));
            let is_normal = b.compare_with(Predicate::Ne, biased, 0);
            let normal = b.binary_with(Binary::Or, rest, 0.5f32.to_bits().into());
            let significand = b.select(is_normal, normal, zero);
            let significand = b.bitcast(significand, Ty::F32);
            let biased = b.binary_with(Binary::LShr, biased, 23);
            let (exponent, none) = (b.binary_with(Binary::Sub, biased, 126), b.int(0));
            let exponent = b.select(is_normal, exponent, none);
            (b.resize(significand, from, true), b.resize(exponent, to, true))
        });
        let (mut significands, exponents): (Lanes, Lanes) = parts.unzip();
        significands.extend(exponents);
        Ok(significands)
    }
}
