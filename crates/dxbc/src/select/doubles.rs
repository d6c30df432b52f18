//! Arithmetic on doubles, one at a time. Everywhere else a double is just two words.

use lapidary_ir::{Op, Value};

use super::vector::{Vector, Word, Words, words_of};
use super::{Result, Selector};
use crate::allocate::Temp;
use crate::machine::Opcode::{self, *};
use crate::machine::{File, Lanes, Operand, Role};
use lapidary_backend::Error;

impl Selector<'_> {
    pub fn double(&mut self, inst: Value, sources: &[Vector]) -> Result<Vector> {
        let (module, op) = (self.module, self.module[inst].op);
        let is_widening = module.types.shape(module[module.operands(inst)[0]].ty).bits == 32;
        let (mut words, size) = (Words::new(), if is_widening { 1 } else { 2 });
        for start in (0..sources[0].words.len()).step_by(size) {
            let [x, y, z] = [0, 1, 2].map(|position| {
                let source = &sources[position.min(sources.len() - 1)];
                Vector {
                    words: source.words.iter().copied().skip(start).take(size).collect(),
                    ..*source
                }
            });
            let result = match op {
                Op::FNeg => self.pairs(DMov, &[&x.negated()]),
                Op::FAbs => self.pairs(DMov, &[&x.magnitude()]),
                Op::FAdd => self.pairs(DAdd, &[&x, &y]),
                Op::FSub => self.pairs(DAdd, &[&x, &y.negated()]),
                Op::FMul => self.pairs(DMul, &[&x, &y]),
                Op::FDiv => self.pairs(DDiv, &[&x, &y]),
                Op::FMin | Op::NMin => self.pairs(DMin, &[&x, &y]),
                Op::FMax | Op::NMax => self.pairs(DMax, &[&x, &y]),
                Op::FClamp | Op::NClamp => {
                    let above = self.pairs(DMax, &[&x, &y]);
                    self.pairs(DMin, &[&above, &z])
                }
                Op::Fma if self.floats.is_exact(module, inst) => self.pairs(DFma, &[&x, &y, &z]),
                // `dfma` would ask more of the device than the shader does.
                Op::Fma | Op::Dot => {
                    let product = self.pairs(DMul, &[&x, &y]);
                    let addend = if op == Op::Fma { z } else { std::mem::take(&mut words).into() };
                    if addend.words.is_empty() {
                        product
                    } else {
                        self.pairs(DAdd, &[&product, &addend])
                    }
                }
                Op::FEq => self.pairs(DEq, &[&x, &y]),
                Op::FNeU => self.pairs(DNe, &[&x, &y]),
                Op::FLt => self.pairs(DLt, &[&x, &y]),
                Op::FLe => self.pairs(DGe, &[&y, &x]),
                Op::FConvert => self.pairs(if is_widening { FToD } else { DToF }, &[&x]),
                Op::FToS => self.pairs(DToI, &[&x]),
                Op::FToU => self.pairs(DToU, &[&x]),
                Op::SToF if x.neg => {
                    let negated = self.op(INeg, &[&x.negated()]);
                    self.pairs(IToD, &[&negated])
                }
                Op::SToF => self.pairs(IToD, &[&x]),
                Op::UToF => self.pairs(UToD, &[&x]),
                _ => return Err(Error::lacks("roots, rounding and exponents of doubles")),
            };
            words.extend(result.words);
        }
        Ok(words.into())
    }

    /// An instruction that takes or gives one double.
    fn pairs(&mut self, opcode: Opcode, sources: &[&Vector]) -> Vector {
        let operand = |source: &&Vector| match source.words[..] {
            [word] => word.into(),
            _ => Operand { neg: source.neg, abs: source.abs, ..self.pair(&source.words) },
        };
        let operands: Vec<_> = sources.iter().map(operand).collect();
        if opcode.roles()[0] == Role::Out {
            return self.produce(opcode, 1, &operands);
        }
        let result = self.temp(Temp::Double);
        self.emit(opcode, &[result.with(Lanes::Mask(0b11))]).operands.extend(operands);
        words_of(result, 2).into()
    }

    /// Two words, where they are sure to lie in `xy` or in `zw`.
    fn pair(&mut self, words: &[Word]) -> Operand {
        match *words {
            [Word::Constant(low), Word::Constant(high)] => Operand {
                values: [low, high, low, high],
                ..File::Immediate64.at(0).with(Lanes::XYZW)
            },
            [Word::In(register, low @ (0 | 2)), high]
                if high == Word::In(register, low + 1)
                    && (register.file != File::Temp
                        || self.out.temps[register.number as usize] == Temp::Double) =>
            {
                register.with(Lanes::Swizzle([low, low + 1, low, low + 1]))
            }
            _ => {
                let temp = self.temp(Temp::Double);
                self.copy(temp, 0, words);
                self.pair(&words_of(temp, 2))
            }
        }
    }
}
