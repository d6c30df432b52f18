//! Computes what depends only on constants.
//!
//! ```text
//! %a = imul 6, 7        =>    store @out, 42
//! store @out, %a
//! ```
//!
//! [`lapidary_ir::eval::fold`] decides which arithmetic every device would compute alike. Specialisation
//! constants stay open, and no constant is made of a type that the module may only store.

mod undefined;

use lapidary_ir::{Op, Value};

use super::Sweep;
use super::part::{Part, alone, ops};
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "fold-constants",
    summary: "Compute operations on constants",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part::on_instructions(
    &PASS,
    ops!(|op| !matches!(op, Op::Load | Op::Store | Op::Local | Op::Call)),
    |sweep, inst| sweep.fold_constants(inst),
);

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
            _ if !self.is_selectable(inst) => return None,
            // A vector may be made of vectors, which is for `rebuild-vectors`.
            (Op::Construct, _) => {
                let is_whole = module.member_count(module[inst].ty) == Some(operands.len() as u32);
                if !is_whole || !operands.iter().all(|&member| module[member].op.is_constant()) {
                    return None;
                }
                let (ty, members) = (module[inst].ty, operands.to_vec());
                self.module.composite(ty, &members)
            }
            _ => self.cx.folder().fold(self.module, inst)?,
        };
        self.spend(&PASS, "fold", inst).then_some(value)
    }
}
