//! Computes what depends only on constants.
//!
//! ```text
//! %a = imul 6, 7        =>    store @out, 42
//! store @out, %a
//! ```
//!
//! [`eval::fold`] decides which arithmetic every device would compute alike. Specialisation
//! constants stay open, and no constant is made of a type that the module may only store.

mod undefined;

use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Class, Flags, Module, Op, Value};

use crate::context::Context;
use crate::runner::{Pass, Run};
use crate::sweep::{Concerns, Sweep};

pub static PASS: Pass = Pass {
    name: "fold-constants",
    summary: "Compute operations on constants",
    run: Run::Forward(Concerns::FOLD_CONSTANTS),
};

/// The constant that an arithmetic instruction would give for these constant operands.
pub fn fold_with(
    module: &mut Module,
    cx: &Context,
    inst: Value,
    constants: &[Value],
) -> Option<Value> {
    if module[inst].flags.contains(Flags::DECORATED) || !cx.is_ordinary(module, module[inst].ty) {
        return None;
    }
    let trial = module.duplicate(inst);
    module.set_operands(trial, constants);
    fold(module, cx, trial)
}

fn fold(module: &mut Module, cx: &Context, inst: Value) -> Option<Value> {
    let constant = eval::fold(module, inst, &cx.floats)?;
    let is_foreign = cx.foreign.constants
        && !is_finite(module, constant)
        && module.operands(inst).iter().all(|&operand| is_finite(module, operand));
    (!is_foreign).then_some(constant)
}

fn is_finite(module: &Module, constant: Value) -> bool {
    let shape = module.types.shape(module[constant].ty);
    match module.bits(constant) {
        Some(bits) => {
            shape.class != Class::Float || Format::ieee(shape.bits).decode(bits).is_finite()
        }
        None => module.operands(constant).iter().all(|&member| is_finite(module, member)),
    }
}

impl Sweep<'_, '_> {
    #[inline]
    pub fn fold_constants(&mut self, inst: Value) -> Option<Value> {
        self.define_operands(inst);
        let (module, op) = (&*self.module, self.module[inst].op);
        let operands = module.operands(inst);
        if !operands.first().is_some_and(|&first| module[first].op.is_constant()) {
            return None;
        }
        let value = match (op, module.bits(operands[0])) {
            (Op::Select, Some(condition)) => operands[2 - condition as usize],
            _ if !self.is_ordinary(inst) => return None,
            // A vector may be made of vectors, which is for `rebuild-vectors`.
            (Op::Construct, _) => {
                let is_whole = module.member_count(module[inst].ty) == Some(operands.len() as u32);
                if !is_whole || !operands.iter().all(|&member| module[member].op.is_constant()) {
                    return None;
                }
                let (ty, members) = (module[inst].ty, operands.to_vec());
                self.module.composite(ty, &members)
            }
            _ => fold(self.module, self.cx, inst)?,
        };
        self.spend(&PASS, "fold", inst).then_some(value)
    }
}
