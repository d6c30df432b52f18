//! Computes what depends only on constants.
//!
//! ```text
//! %a = imul 6, 7        =>    store @out, 42
//! store @out, %a
//! ```
//!
//! [`eval::fold`] decides which arithmetic every device would compute alike. Specialisation
//! constants stay open, and no constant is made of a type that the module may only store.

use lapidary_ir::{Flags, Module, Op, Value, eval};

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
    eval::fold(module, trial, &cx.floats)
}

impl Sweep<'_, '_> {
    #[inline]
    pub fn fold_constants(&mut self, inst: Value) -> Option<Value> {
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
            _ => eval::fold(self.module, inst, &self.cx.floats)?,
        };
        self.spend(&PASS, "fold", inst).then_some(value)
    }
}
