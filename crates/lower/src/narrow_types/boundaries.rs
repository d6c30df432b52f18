//! Where a widened value meets what holds it in another way: memory, inputs and outputs, and the
//! instructions that must stay narrow.

use lapidary_ir::{Class, Op, Type, Value, Values};

use super::types::Half;
use super::values::Widener;
use super::{halves, words};
use crate::emit::Emitter;
use crate::uses::target;

impl Widener<'_> {
    /// Makes what stands for a value of type `old`, from one of that type or with floats for halves.
    pub fn import(&mut self, e: &mut Emitter, value: Value, old: Type, is_exact: bool) -> Value {
        let [ty, computed] = [Half::Bits, Half::Float].map(|half| {
            let wide = self.types.of(e.module, old, half);
            e.module.types.signless(wide)
        });
        match e.module.types.shape(old).class {
            _ if e.ty(value) == ty => value,
            Class::Other => e.each_member(ty, None, |e, index, _| {
                let (member, old) = (e.member(value, index), e.module.types.member(old, index));
                self.import(e, member, old.expect("it is in range"), is_exact)
            }),
            Class::Float => {
                let floats = e.convert(Op::FConvert, computed, value);
                let must_round = self.options.packing_truncates && !is_exact;
                let floats = if must_round { halves::round(e, floats) } else { floats };
                halves::pack(e, floats)
            }
            _ => e.convert(Op::UConvert, ty, value),
        }
    }

    /// The inverse of [`Self::import`]. Integers are extended as the declared type `to` says.
    pub fn export(&mut self, e: &mut Emitter, wide: Value, old: Type, to: Type) -> Value {
        let (shape, signless) = (e.module.types.shape(old), e.module.types.signless(to));
        match shape.class {
            _ if !self.types.changes(e.module, old) => wide,
            Class::Other => e.each_member(to, None, |e, index, _| {
                let [old, to] =
                    [old, to].map(|ty| e.module.types.member(ty, index).expect("it is in range"));
                let member = e.member(wide, index);
                self.export(e, member, old, to)
            }),
            Class::Float => {
                let floats = halves::unpack(e, wide);
                e.convert(Op::FConvert, signless, floats)
            }
            _ if e.ty(wide) != signless => e.convert(Op::UConvert, signless, wide),
            _ => words::extend(e, wide, shape.bits.into(), e.module.types.is_signed(to)),
        }
    }

    pub fn transfer(&mut self, e: &mut Emitter, inst: Value, old: &[Value]) -> Value {
        let Some(half) = self.types.of_memory(e.module, e.ty(old[0])) else {
            if self.options.accesses {
                e.keep::<()>(inst, "its memory must keep its type, and has no byte addresses");
            }
            return self.stay(e, inst, old);
        };
        let mut operands: Values = old.iter().map(|&it| self.value(e, it)).collect();
        if (e.module[inst].op, half) == (Op::Store, Half::Float) {
            let declared = target(e.module, operands[0]).1;
            operands[1] = self.export(e, operands[1], e.ty(old[1]), declared);
        }
        let new = self.widened(e, inst, half, &operands);
        self.import(e, new, e.ty(inst), false)
    }

    /// Keeps the types of an instruction.
    pub fn stay(&mut self, e: &mut Emitter, inst: Value, old: &[Value]) -> Value {
        let operands = old.iter().map(|&old| match self.successor(e.module, old) {
            Some(wide) => {
                let (ty, signless) = (e.ty(old), e.module.types.signless(e.ty(old)));
                let narrow = self.export(e, wide, signless, signless);
                if ty == signless {
                    return narrow;
                }
                let signed = e.inst(Op::Signed, ty, &[narrow]);
                e.module[signed].ty = ty;
                signed
            }
            _ => old,
        });
        let (operands, ty): (Values, _) = (operands.collect(), e.ty(inst));
        let new = e.clone_with(inst, ty, &operands);
        self.import(e, new, ty, true)
    }
}
