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

use lapidary_ir::{Op, Value, Values};

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "fold-constants",
    summary: "Compute operations on constants",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::FOLD_CONSTANTS);

impl Sweep<'_, '_> {
    #[inline]
    pub fn fold_arithmetic(&mut self, inst: Value) -> Option<Value> {
        self.define_operands(inst);
        let (module, operands) = (&*self.module, self.module.operands(inst));
        if !module[operands[0]].op.is_constant() {
            return None;
        }
        let value = match (module[inst].op, module.bits(operands[0])) {
            (Op::Select, Some(condition)) => operands[2 - condition as usize],
            _ if !self.is_foldable(inst) => return None,
            _ => self.cx.folder().fold(self.module, inst)?,
        };
        self.spend(&PASS, "fold", inst).then_some(value)
    }

    #[inline]
    pub fn fold_construct(&mut self, inst: Value) -> Option<Value> {
        let (ty, members) = (self.module[inst].ty, self.module.operands(inst));
        // A vector may be made of vectors, which is for `rebuild-vectors`.
        let is_whole = || self.module.member_count(ty) == Some(members.len() as u32);
        if members.is_empty() || !self.is_foldable(inst) || !is_whole() {
            return None;
        }
        let members = Values::from(members);
        let value = self.module.composite(ty, &members);
        self.spend(&PASS, "fold", inst).then_some(value)
    }

    fn is_foldable(&self, inst: Value) -> bool {
        self.module.operands(inst).iter().all(|&operand| self.module[operand].op.is_constant())
            && self.is_selectable(inst)
    }
}
