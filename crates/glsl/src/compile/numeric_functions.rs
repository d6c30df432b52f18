//! The built-in functions on numbers that take more than one instruction, or any shape of matrix.

use lapidary_ir::{Flags, Op, Type, Value, Values};

use super::built_in_functions::Call;
use super::calls::Argument;
use super::constants::{Operand, Phase};
use super::qualifiers::Precision;
use super::types::{Numeric, Scalar, Ty};
use super::{Compiler, Result};
use crate::ast::Name;

impl Compiler<'_, '_> {
    /// The struct that an instruction with two results gives.
    pub fn pair_type(&mut self, members: [Ty; 2]) -> Type {
        let members = members.map(|it| self.ir_type(it));
        *self.s.pairs.entry(members).or_insert_with(|| self.b.module.types.tuple(&members))
    }

    /// An operation with two results, of which the last or both leave through `out` parameters.
    pub fn pair(&mut self, op: Op, call: &Call) -> Result<Operand> {
        let (inputs, first) = (call.operands.len(), call.operands[0]);
        let mut types = [first.ty, call.parameters[inputs].ty];
        // Only an extension of AMD's has exponents of another width.
        if let (Op::Frexp, Some(shape)) = (op, first.ty.numeric()) {
            types[1] = shape.of(Scalar::INT);
        }
        let (ty, values) = (self.pair_type(types), call.operands.iter().map(|it| it.value));
        let pair = self.b.inst(op, ty, &Values::from_iter(values));
        let precision = if op == Op::Modf { first.precision } else { Precision::High };
        let [low, mut high] = [0, 1]
            .map(|at| Operand::runtime(self.b.member(pair, at), types[at as usize], precision));
        if let Some(shape) = call.parameters[inputs].ty.numeric() {
            high = self.cast(high, shape.scalar);
        }
        for (argument, part) in call.arguments[inputs..].iter().zip([high, low]) {
            self.write_argument(argument, part)?;
        }
        Ok(Operand { ty: call.result, ..low })
    }

    /// Counts, finds or reverses bits. Vulkan does that only in integers of 32.
    pub fn bit_function(&mut self, op: Op, call: &Call) -> Operand {
        let (value, bits) = (call.operands[0].value, call.scalar.bytes() * 8);
        let (ty, lanes) = (self.b.ty(value), self.b.lane_count(value));
        let words = self.ir_type(Ty::vector(Scalar::UINT, lanes));
        self.compute(call.result, &call.operands, |this| match bits {
            32 => this.b.op(op, &[value]),
            64 => {
                let found = this.by_halves(op, value, words);
                this.b.convert(Op::SConvert, ty, found)
            }
            _ => {
                let extend = if op == Op::FindSMsb { Op::SConvert } else { Op::UConvert };
                let wide = this.b.convert(extend, words, value);
                let found = this.b.op(op, &[wide]);
                let padding = if op == Op::BitReverse { 32 - bits } else { 0 };
                let found = this.b.op_word(Op::UShr, found, padding);
                this.b.convert(Op::SConvert, ty, found)
            }
        })
    }

    /// Counts or finds bits in the two `words` of an integer of 64.
    fn by_halves(&mut self, mut op: Op, mut value: Value, words: Type) -> Value {
        let b = &mut self.b;
        if op == Op::FindSMsb {
            let sign = b.op_word(Op::SShr, value, 63);
            (op, value) = (Op::FindUMsb, b.op(Op::IXor, &[value, sign]));
        }
        let [low, high] = [0, 32].map(|shift| {
            let shifted = b.op_word(Op::UShr, value, shift);
            let half = b.convert(Op::UConvert, words, shifted);
            b.op(op, &[half])
        });
        if op == Op::BitCount {
            return b.op(Op::IAdd, &[low, high]);
        }
        // A half with no such bit gives -1, which this leaves alone, and which loses either choice.
        let high = b.op_word(Op::IOr, high, 32);
        b.op(if op == Op::FindLsb { Op::UMin } else { Op::SMax }, &[low, high])
    }

    /// Vulkan has derivatives only of floats of 32 bits.
    pub fn derivative(&mut self, op: Op, call: &Call) -> Result<Operand> {
        let is_constant = call.operands[0].phase == Phase::Constant;
        if !self.need_derivatives(call.name.location, "a derivative")? || is_constant {
            let zero = self.b.number(call.operands[0].value, 0.0);
            return Ok(Operand { value: zero, ..call.operands[0] });
        }
        let wide = self.cast(call.operands[0], Scalar::FLOAT);
        let value = self.b.same(op, &[wide.value]);
        self.b.module[value].flags.set(Flags::RELAXED, wide.precision == Precision::Relaxed);
        Ok(self.cast(Operand::runtime(value, wide.ty, wide.precision), call.scalar))
    }

    pub fn matrix(&mut self, op: Op, arguments: &[Argument], name: Name) -> Result<Operand> {
        let shapes = Vec::from_iter(arguments.iter().map_while(|it| it.term.ty().numeric()));
        let first = shapes.iter().map(|it| it.scalar).find(|it| it.is_float());
        let scalar = shapes
            .iter()
            .try_fold(first.unwrap_or(Scalar::FLOAT), |a, b| self.common_scalar(a, b.scalar));
        let (rows, columns) = match (op, &shapes[..]) {
            _ if shapes.len() != arguments.len() => return self.wrong_arguments(name),
            (Op::FMul, [a, b]) if a.is_matrix() && a.of(b.scalar) == Ty::Numeric(*b) => {
                (a.rows, a.columns)
            }
            (Op::OuterProduct, [a, b])
                if [a, b].iter().all(|it| it.columns == 1 && (2..=4).contains(&it.rows)) =>
            {
                (a.rows, b.rows)
            }
            (Op::Transpose, [a]) if a.is_matrix() => (a.columns, a.rows),
            (Op::Determinant, [a]) if a.is_matrix() && a.rows == a.columns => (1, 1),
            (Op::MatrixInverse, [a]) if a.is_matrix() && a.rows == a.columns => (a.rows, a.rows),
            _ => return self.wrong_arguments(name),
        };
        let Some(scalar) = scalar else { return self.wrong_arguments(name) };
        let read = |(argument, shape): (_, Numeric)| self.read_as(argument, shape.of(scalar));
        let operands = arguments.iter().zip(shapes).map(read).collect::<Result<Vec<_>>>()?;
        let ty = Ty::Numeric(Numeric { scalar, rows, columns });
        let (ir, values) =
            (self.ir_type(ty), Values::from_iter(operands.iter().map(|it| it.value)));
        Ok(self.compute(ty, &operands, |this| match op {
            Op::FMul => this.b.lanewise(op, &values),
            _ => this.b.typed(op, ir, &values),
        }))
    }
}
