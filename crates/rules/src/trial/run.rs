//! Runs a tree of instructions on the evaluator that the interpreter uses.

use lapidary_ir::eval::{self, Controls, Format, Operand};
use lapidary_ir::{Class, Family, Flags, Module, Op, Value};
use smallvec::SmallVec;

use super::instance::Input;
use crate::Kind;

/// Each lane's bits, and whether they come of something undefined.
pub(super) type Lanes = SmallVec<[(u64, bool); 4]>;

pub(super) struct Run<'a> {
    module: &'a Module,
    inputs: &'a [Input],
    /// The permissions whose promises an operand or a result broke.
    pub broken: Flags,
    /// The greatest float met.
    pub magnitude: f64,
    /// The error, relative to `magnitude`, that a change of rounding may bring.
    pub tolerance: f64,
    /// Whether such an error could have tipped a comparison or a rounding.
    pub fragile: bool,
}

impl<'a> Run<'a> {
    pub fn new(module: &'a Module, inputs: &'a [Input]) -> Self {
        Self {
            module,
            inputs,
            broken: Flags::empty(),
            magnitude: 0.0,
            tolerance: 0.0,
            fragile: false,
        }
    }

    pub fn kind(&self, value: Value) -> Kind {
        Kind::of(self.module.types.shape(self.module[value].ty)).expect("rules make only lanes")
    }

    /// The lanes of a value, unless computing it is undefined behaviour.
    pub fn value(&mut self, value: Value) -> Option<Lanes> {
        let module = self.module;
        let (op, operands) = (module[value].op, module.operands(value));
        let pick = |lanes: Lanes, words: &[Value]| {
            words.iter().map(|&word| Some(lanes[module.word(word)? as usize])).collect()
        };
        match op {
            Op::Scalar => Some([(module.bits(value)?, false)].into_iter().collect()),
            Op::Param => {
                let input = self.inputs.iter().find(|input| input.value == value)?;
                Some(
                    input.lanes[..input.len.into()]
                        .iter()
                        .map(|&lane| (lane, input.undefined))
                        .collect(),
                )
            }
            Op::Composite | Op::Construct => {
                operands.iter().map(|&part| Some(self.value(part)?[0])).collect()
            }
            Op::Extract => pick(self.value(operands[0])?, &operands[1..]),
            Op::Shuffle => pick(self.value(operands[0])?, &operands[2..]),
            _ => self.arithmetic(value),
        }
    }

    fn arithmetic(&mut self, inst: Value) -> Option<Lanes> {
        let module = self.module;
        let (op, values) = (module[inst].op, module.operands(inst));
        let shape = |value: Value| module.types.shape(module[value].ty);
        let args: SmallVec<[Lanes; 4]> =
            values.iter().map(|&value| self.value(value)).collect::<Option<_>>()?;
        let bits: SmallVec<[SmallVec<[u64; 4]>; 4]> =
            args.iter().map(|arg| arg.iter().map(|lane| lane.0).collect()).collect();
        let operands: SmallVec<[Operand; 4]> = values
            .iter()
            .zip(&bits)
            .map(|(&value, lanes)| Operand { shape: shape(value), lanes })
            .collect();
        let result =
            eval::evaluate(op, Flags::empty(), shape(inst), &operands, Controls::default()).ok()?;
        let whole = Operand { shape: shape(inst), lanes: &result };
        operands.iter().chain([&whole]).for_each(|operand| self.note(operand));
        self.fragile |= self.is_fragile(op, &operands);

        let at = |arg: usize, lane: usize| args[arg][lane.min(args[arg].len() - 1)];
        let is_undefined = |lane: usize| match op {
            Op::Select => at(0, lane).1 || at(if at(0, lane).0 == 1 { 1 } else { 2 }, lane).1,
            _ if op.is_lanewise() || op == Op::Bitcast => {
                (0..args.len()).any(|arg| at(arg, lane).1)
            }
            _ => args.iter().flatten().any(|lane| lane.1),
        };
        // An undefined divisor may be zero.
        if op.is_division() && args[1].iter().any(|lane| lane.1) {
            return None;
        }
        Some(
            (0..result.len())
                .map(|lane| (result[lane], result.undefined >> lane & 1 == 1 || is_undefined(lane)))
                .collect(),
        )
    }

    fn note(&mut self, operand: &Operand) {
        if operand.shape.class != Class::Float {
            return;
        }
        let format = Format::ieee(operand.shape.bits);
        self.tolerance = self.tolerance.max(1.0 / (1u64 << (format.fraction_bits() / 2)) as f64);
        for number in operand.lanes.iter().map(|&lane| format.decode(lane)) {
            self.magnitude = self.magnitude.max(number.abs());
            self.broken |= match number {
                _ if number.is_nan() => Flags::NOT_NAN,
                _ if number.is_infinite() => Flags::NOT_INF,
                _ => Flags::empty(),
            };
        }
    }

    fn is_fragile(&self, op: Op, operands: &[Operand]) -> bool {
        let number = |arg: usize, lane: usize| {
            Format::ieee(operands[arg].shape.bits).decode(operands[arg].lanes[lane])
        };
        let from_half = |x: f64| x - (x * 2.0).round() / 2.0;
        (0..operands[0].lanes.len()).any(|lane| {
            let distance = match op {
                _ if op.family() == Family::FloatCompare || op == Op::Step => {
                    number(0, lane) - number(1, lane)
                }
                _ if op.rounds() || matches!(op, Op::FSign | Op::Fract | Op::FToU | Op::FToS) => {
                    from_half(number(0, lane))
                }
                Op::FMod | Op::FRem => from_half(number(0, lane) / number(1, lane)),
                _ => return false,
            };
            distance.abs() <= self.tolerance * self.magnitude
        })
    }
}
