//! Arithmetic on words. The toolkit has written out all that has a definition in simpler terms.

use lapidary_ir::float::PERMISSIONS;
use lapidary_ir::{Op, Value};
use smallvec::SmallVec;

use super::vector::{Vector, Word, Words, float, int};
use super::{Result, Selector, refusals};
use crate::machine::Opcode::{self, *};

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0xff << 23;

/// The instruction that does just what an operation does, with its operands in the same order.
fn namesake(op: Op) -> Option<Opcode> {
    Some(match op {
        Op::FAdd => Add,
        Op::FMul => Mul,
        Op::FDiv => Div,
        Op::Fma => Mad,
        Op::FMin | Op::NMin => Min,
        Op::FMax | Op::NMax => Max,
        Op::Exp2 => Exp,
        Op::Log2 => Log,
        Op::Sqrt => Sqrt,
        Op::InverseSqrt => Rsq,
        Op::Sin => SinCos,
        Op::Fract => Frc,
        Op::Round | Op::RoundEven => RoundNe,
        Op::Floor => RoundNi,
        Op::Ceil => RoundPi,
        Op::Trunc => RoundZ,
        Op::Ddx | Op::DdxCoarse => DdxCoarse,
        Op::Ddy | Op::DdyCoarse => DdyCoarse,
        Op::DdxFine => DdxFine,
        Op::DdyFine => DdyFine,
        Op::FEq => Eq,
        Op::FNeU => Ne,
        Op::FLt => Lt,
        Op::FToS => FToI,
        Op::FToU => FToU,
        Op::SToF => IToF,
        Op::UToF => UToF,
        Op::IAdd => IAdd,
        Op::INeg => INeg,
        Op::UDiv => UDiv,
        Op::SMin => IMin,
        Op::SMax => IMax,
        Op::UMin => UMin,
        Op::UMax => UMax,
        Op::IEq => IEq,
        Op::INe => INe,
        Op::SLt => ILt,
        Op::ULt => ULt,
        Op::INot | Op::Not => Not,
        Op::IAnd | Op::And => And,
        Op::IOr | Op::Or => Or,
        Op::IXor | Op::Xor => Xor,
        Op::Shl => IShl,
        Op::SShr => IShr,
        Op::UShr => UShr,
        Op::BitCount => CountBits,
        Op::BitReverse => BfRev,
        Op::FindLsb => FirstBitLo,
        _ => return None,
    })
}

impl Selector<'_> {
    pub fn arithmetic(&mut self, inst: Value) -> Result<Vector> {
        let (module, op) = (self.module, self.module[inst].op);
        let sources = (0..module.operands(inst).len()).map(|position| self.operand(inst, position));
        let sources = sources.collect::<Result<SmallVec<[_; 4]>>>()?;
        let is_double = |&value: &Value| module.types.shape(module[value].ty).bits == 64;
        let [x, y, z, w] = [0, 1, 2, 3].map(|position| &sources[position.min(sources.len() - 1)]);
        Ok(match op {
            Op::Copy if !(x.neg || x.abs || self.folded.saturates(inst)) => x.clone(),
            Op::Select => self.choose(inst, y, z)?,
            _ if module.operands(inst).iter().chain([&inst]).any(is_double) => {
                self.double(inst, &sources)?
            }
            _ if let Some(opcode) = namesake(op) => self.op(opcode, &[x, y, z][..sources.len()]),
            Op::Copy => self.op(Mov, &[x]),
            Op::FNeg => self.op(Mov, &[&x.negated()]),
            Op::FAbs => self.op(Mov, &[&x.magnitude()]),
            Op::FSub => self.op(Add, &[x, &y.negated()]),
            Op::FLe => self.op(Ge, &[y, x]),
            Op::SLe => self.op(IGe, &[y, x]),
            Op::ULe => self.op(UGe, &[y, x]),
            Op::Cos => self.op_result(SinCos, 1, &[x]),
            Op::IMul => self.op_result(IMul, 1, &[x, y]),
            Op::ISub => self.op(IAdd, &[x, &y.negated()]),
            Op::FClamp | Op::NClamp => {
                let above = self.op(Max, &[x, y]);
                self.op(Min, &[&above, z])
            }
            // The machine defines what SPIR-V does not: the logarithm of 0 is minus infinity.
            Op::Pow => {
                let log = self.op(Log, &[x]);
                let exponent = self.op(Mul, &[&log, y]);
                self.op(Exp, &[&exponent])
            }
            Op::Dot => self.dot(inst, [x, y]),
            Op::BitFieldInsert => self.bit_field(Bfi, &[w, z, y, x]),
            Op::BitFieldUExtract => self.bit_field(UBfe, &[z, y, x]),
            Op::BitFieldSExtract => self.bit_field(IBfe, &[z, y, x]),
            // The machine counts from the top, and gives -1 for no bit.
            Op::FindUMsb | Op::FindSMsb => {
                let from_top =
                    self.op(if op == Op::FindUMsb { FirstBitHi } else { FirstBitShi }, &[x]);
                let found = if op == Op::FindUMsb { x.clone() } else { self.op(Not, &[&from_top]) };
                let from_bottom = self.op(IAdd, &[&from_top.negated(), &int(31)]);
                self.op(MovC, &[&found, &from_bottom, &int(!0)])
            }
            Op::PackHalf2x16 if x.words[1] == Word::Constant(0) => self.op(F32ToF16, &[&x.lane(0)]),
            Op::PackHalf2x16 => {
                let halves = self.op(F32ToF16, &[x]);
                self.op(IMad, &[&halves.lane(1), &int(1 << 16), &halves.lane(0)])
            }
            Op::UnpackHalf2x16 => {
                let high = self.op(UShr, &[x, &int(16)]);
                self.op(F16ToF32, &[&[x.words[0], high.words[0]][..].into()])
            }
            Op::QuantizeToF16 => self.quantize(x),
            Op::Ldexp => self.ldexp(x, y),
            Op::Frexp => self.frexp(x),
            _ => return Err(refusals::instruction(module, inst)),
        })
    }

    /// Words that are nonzero where a boolean is true, or else, as the flag says, where it is false.
    pub fn truth(&mut self, condition: Value) -> Result<(Vector, bool)> {
        let (module, words) = (self.module, self.words(condition)?);
        // A global's operands have no words.
        let op = self.values[condition].map(|_| module[condition].op);
        if op == Some(Op::Not) {
            return self.truth(module.operands(condition)[0]).map(|(words, sense)| (words, !sense));
        } else if let Some(op @ (Op::IEq | Op::INe)) = op
            && self.operand(condition, 1)?.words.iter().all(|&word| word == Word::Constant(0))
        {
            return Ok((self.operand(condition, 0)?, op == Op::INe));
        }
        Ok((words.into(), true))
    }

    fn choose(&mut self, inst: Value, yes: &Vector, no: &Vector) -> Result<Vector> {
        let source = self.folded.source(inst, 0);
        let (truth, sense) = self.truth(source.value)?;
        let (yes, no) = if sense { (yes, no) } else { (no, yes) };
        let (lanes, count) = (source.swizzle.lanes(), yes.words.len());
        let conditions: Words = (0..count)
            .map(|at| truth.words[usize::from(lanes[at * lanes.len() / count])])
            .collect();
        let is_plain = !(yes.neg || yes.abs || no.neg || no.abs || self.folded.saturates(inst));
        Ok(self.pick(&conditions.into(), yes, no, is_plain))
    }

    /// `yes` where a condition is nonzero, and `no` elsewhere. If the words are chosen as they are,
    /// those that agree need no instruction.
    pub fn pick(
        &mut self,
        conditions: &Vector,
        yes: &Vector,
        no: &Vector,
        is_plain: bool,
    ) -> Vector {
        let (mut words, mut differing) = (yes.words.clone(), Vec::new());
        for (at, (yes, &no)) in words.iter_mut().zip(&no.words).enumerate() {
            match is_plain {
                true if *yes == Word::Undefined => *yes = no,
                true if *yes == no || no == Word::Undefined => {}
                _ => differing.push(at),
            }
        }
        for places in differing.chunks(4) {
            let part = |all: &Vector| Vector {
                words: places.iter().map(|&at| all.word(at)).collect(),
                ..*all
            };
            let chosen = self.op(MovC, &[&part(conditions), &part(yes), &part(no)]);
            places.iter().zip(chosen.words).for_each(|(&at, word)| words[at] = word);
        }
        words.into()
    }

    /// Lanes with a factor of zero are left out where that is permitted, as for a direction with `w = 0`.
    fn dot(&mut self, inst: Value, factors: [&Vector; 2]) -> Vector {
        let may_drop = self.floats.permissions(self.module, inst) == PERMISSIONS;
        let counts =
            |&at: &usize| !may_drop || factors.iter().all(|it| it.words[at] != Word::Constant(0));
        let lanes: SmallVec<[_; 4]> = (0..factors[0].words.len()).filter(counts).collect();
        let [x, y] = factors.map(|all| match lanes[..] {
            [] => int(0),
            _ => Vector { words: lanes.iter().map(|&at| all.words[at]).collect(), ..*all },
        });
        let Some(wide) = lanes.len().checked_sub(2) else { return self.op(Mul, &[&x, &y]) };
        let operands = [self.whole(&x), self.whole(&y)];
        self.produce([Dp2, Dp3, Dp4][wide], 1, &operands)
    }

    /// The sources are the width, the offset, and then what a width of 32 gives. The machine takes
    /// that width for 0.
    fn bit_field(&mut self, opcode: Opcode, sources: &[&Vector]) -> Vector {
        match sources[0].words[0] {
            Word::Constant(32) => sources[2].clone(),
            Word::Constant(_) => self.op(opcode, sources),
            _ => {
                let (is_whole, part) =
                    (self.op(UGe, &[sources[0], &int(32)]), self.op(opcode, sources));
                self.op(MovC, &[&is_whole, sources[2], &part])
            }
        }
    }

    /// The machine's conversion keeps denormals, and stops short of infinity.
    fn quantize(&mut self, x: &Vector) -> Vector {
        let half = self.op(F32ToF16, &[x]);
        let mut result = self.op(F16ToF32, &[&half]);
        let zero = self.op(And, &[x, &int(SIGN)]);
        let infinity = self.op(Or, &[&zero, &int(EXPONENT)]);
        for (test, bound, limit) in [(Lt, 1.0 / 16384.0, zero), (Ge, 65520.0, infinity)] {
            let is_beyond = self.op(test, &[&x.magnitude(), &float(bound)]);
            result = self.op(MovC, &[&is_beyond, &limit, &result]);
        }
        result
    }

    /// In two steps, since the power of two need not be a float itself.
    fn ldexp(&mut self, x: &Vector, exponent: &Vector) -> Vector {
        let exponent = self.op(IMax, &[exponent, &int(-254i32 as u32)]);
        let first = self.op(IShr, &[&exponent, &int(1)]);
        let second = self.op(IAdd, &[&exponent, &first.negated()]);
        [first, second].iter().fold(x.clone(), |x, step| {
            let power = self.op(IMad, &[step, &int(1 << 23), &float(1.0)]);
            self.op(Mul, &[&x, &power])
        })
    }

    /// A denormal counts as zero, as in all of the machine's arithmetic.
    fn frexp(&mut self, x: &Vector) -> Vector {
        let biased = self.op(UBfe, &[&int(8), &int(23), x]);
        let (zero, rest) = (self.op(And, &[x, &int(SIGN)]), self.op(And, &[x, &int(!EXPONENT)]));
        let parts = [
            (self.op(Or, &[&rest, &float(0.5)]), zero),
            (self.op(IAdd, &[&biased, &int(-126i32 as u32)]), int(0)),
        ];
        parts
            .iter()
            .flat_map(|(normal, zero)| self.op(MovC, &[&biased, normal, zero]).words)
            .collect::<Words>()
            .into()
    }
}
