//! The wide instruction for each narrow one.

use lapidary_ir::grammar::Capability;
use lapidary_ir::{Class, Family, Flags, Holds, Module, Op, Shape, Value, Values};

use super::integers::{self, passes_on};
use super::types::Half;
use super::values::Widener;
use super::{halves, words};
use crate::emit::Emitter;

impl Widener<'_> {
    /// An operand as the widened operation needs it.
    pub fn operand(&mut self, e: &mut Emitter, inst: Value, position: usize) -> Value {
        let (op, old) = (e.module[inst].op, e.module.operands(inst)[position]);
        let (wide, ty) = (self.value(e, old), e.ty(old));
        let new = match self.narrow_shape(e.module, old) {
            Some(Shape { class: Class::Int, bits, .. }) => integers::extension(op, position)
                .map_or(wide, |is_signed| words::extend(e, wide, bits.into(), is_signed)),
            _ if passes_on(op) || e.module.types.pointee(ty).is_some() => wide,
            _ if let Some(floats) = self.unrounded[old].filter(|_| contracts(e, inst)) => floats,
            _ => {
                let computed = self.types.of(e.module, ty, Half::Float);
                self.export(e, wide, ty, computed)
            }
        };
        e.module.stand_for(old, new);
        new
    }

    fn operands(&mut self, e: &mut Emitter, inst: Value) -> Values {
        (0..e.module.operands(inst).len()).map(|position| self.operand(e, inst, position)).collect()
    }

    /// An instruction like `inst`, less what it says of its old width.
    pub fn widened(
        &mut self,
        e: &mut Emitter,
        inst: Value,
        half: Half,
        operands: &[Value],
    ) -> Value {
        let ty = self.type_of(e.module, inst, half);
        let new = e.clone_with(inst, ty, operands);
        if ty != e.ty(inst) {
            e.module[new].flags -= Flags::PRECISION | Flags::NO_WRAP;
        }
        new
    }

    pub fn pass_on(&mut self, e: &mut Emitter, inst: Value, old: &[Value]) -> Value {
        let (operands, ty) = (self.operands(e, inst), self.type_of(e.module, inst, Half::Bits));
        match (e.module[inst].op, old) {
            // The lanes of a cast stay in view, for whatever packs or extends them.
            (Op::Extract, &[_, index]) if let Some(index) = e.module.word(index) => {
                e.member(operands[0], index)
            }
            (Op::CopyLogical, _) if e.ty(operands[0]) == ty => operands[0],
            _ => self.widened(e, inst, Half::Bits, &operands),
        }
    }

    /// Whether an instruction works on numbers of any width.
    pub fn is_computed(&self, module: &Module, inst: Value) -> bool {
        let op = module[inst].op;
        let pointer = || module[module.operands(inst)[0]].ty;
        op.is_arithmetic()
            || op.is_subgroup()
            || op.is_derivative()
            || (op.interpolates() && self.types.of_memory(module, pointer()).is_some())
            || matches!(
                op,
                Op::PointerAccess | Op::PointerToInt | Op::IntToPointer | Op::ArrayLength
            )
    }

    pub fn compute(&mut self, e: &mut Emitter, inst: Value, old: &[Value]) -> Value {
        let (op, ty, operands) = (e.module[inst].op, e.ty(inst), self.operands(e, inst));
        if op.gives_pair() && op.family() == Family::Integer {
            let parts =
                integers::pair(e, op, &operands, e.module.types.shape(e.ty(old[0])).bits.into());
            let ty = self.types.of(e.module, ty, Half::Bits);
            return e.construct(ty, &parts);
        }
        let new = self.widened(e, inst, Half::Float, &operands);
        // A module may permit less for halves than for floats.
        let [before, after] = [inst, new].map(|it| e.job.floats.permissions(e.module, it));
        if op.is_arithmetic() && !before.contains(after) {
            let flags = halves::allowing(e.module, before);
            e.module[new].flags |= flags;
        }
        if let Some(Shape { class: Class::Int, bits, .. }) = self.narrow_shape(e.module, inst) {
            return integers::correct(e, new, bits.into());
        } else if rounds_halves(e.module, inst) {
            self.unrounded[inst] = Some(new);
        }
        self.import(e, new, ty, halves::is_exact(op))
    }

    pub fn convert(&mut self, e: &mut Emitter, inst: Value, old: Value) -> Value {
        let (op, ty) = (e.module[inst].op, e.ty(inst));
        let [from, to] = [e.ty(old), ty].map(|ty| e.module.types.shape(ty));
        let truncates = from.class == Class::Int && to.bits < from.bits;
        let source = if truncates { self.value(e, old) } else { self.operand(e, inst, 0) };
        let computed = self.types.of(e.module, ty, Half::Float);
        let new = e.convert(op, computed, source);
        self.import(e, new, ty, false)
    }

    pub fn bitcast(&mut self, e: &mut Emitter, inst: Value, old: Value) -> Value {
        let (value, to) = (self.value(e, old), self.narrow_shape(e.module, inst));
        let words = match self.narrow_shape(e.module, old) {
            Some(from) if to.is_some_and(|to| to.bits == from.bits) => return value,
            Some(from) => words::pack(e, value, from.bits.into()),
            None => words::of_native(e, value),
        };
        match to {
            Some(to) => words::unpack(e, &words, to),
            None => words::to_native(e, &words, e.ty(inst)),
        }
    }

    /// A vector of bytes becomes a packed word.
    pub fn dot(&mut self, e: &mut Emitter, inst: Value, old: &[Value]) -> Value {
        let op = e.module[inst].op;
        let is_unsigned = matches!(op, Op::UDot | Op::UDotAccSat);
        let is_mixed = matches!(op, Op::SUDot | Op::SUDotAccSat);
        let operands = old.iter().enumerate().map(|(position, &old)| {
            let (wide, is_signed) =
                (self.value(e, old), !(is_unsigned || is_mixed && position == 1));
            match self.narrow_shape(e.module, old) {
                None => wide,
                Some(Shape { bits, lanes: 1, .. }) => {
                    words::extend(e, wide, bits.into(), is_signed)
                }
                Some(Shape { bits: 8, .. }) => {
                    require(e.module, Capability::DotProductInput4x8BitPacked);
                    words::pack(e, wide, 8)[0]
                }
                Some(Shape { bits, .. }) => {
                    require(e.module, Capability::DotProductInputAll);
                    words::extend(e, wide, bits.into(), is_signed)
                }
            }
        });
        let operands: Values = operands.collect();
        let new = self.widened(e, inst, Half::Bits, &operands);
        self.narrow_shape(e.module, inst)
            .map_or(new, |it| integers::correct(e, new, it.bits.into()))
    }
}

/// Whether it is arithmetic whose result is rounded to halves.
fn rounds_halves(module: &Module, inst: Value) -> bool {
    let op = module[inst].op;
    module.types.holds(module[inst].ty).contains(Holds::FLOAT16)
        && matches!(
            op.family(),
            Family::Float | Family::Geometric | Family::Matrix | Family::Transcendental
        )
        && !halves::is_exact(op)
}

/// Whether an instruction may take its operands before they are rounded, as `AllowContract` has it.
fn contracts(e: &Emitter, inst: Value) -> bool {
    rounds_halves(e.module, inst) && !e.job.floats.is_exact(e.module, inst)
}

fn require(module: &mut Module, capability: Capability) {
    if !module.header.capabilities.contains(&capability) {
        module.header.capabilities.push(capability);
    }
}
