//! Replaces a constant operand for which an instruction is undefined by one for which it is not.
//!
//! Such code may never run, but naga and glslang refuse it once they can see the constant.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Op, Value};

use super::PASS;
use crate::sweep::Sweep;

impl Sweep<'_, '_> {
    #[inline]
    pub(super) fn define_operands(&mut self, inst: Value) {
        match self.module[inst].op {
            _ if !self.cx.foreign.constants => {}
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => {
                self.change_lanes(inst, 1, |divisor| divisor.max(1));
            }
            Op::Shl | Op::UShr | Op::SShr => {
                let width = self.module.types.shape(self.module[inst].ty).bits;
                self.change_lanes(inst, 1, |count| count % u64::from(width));
            }
            _ => {}
        }
    }

    /// Not in buffers, where shaders do index past the declared end of an array.
    #[inline]
    pub fn bound_indices(&mut self, access: Value) -> Option<Value> {
        use StorageClass as S;
        let class = self.module.types.storage_class(self.module[access].ty);
        if !self.cx.foreign.constants
            || !matches!(class, Some(S::Function | S::Private | S::Workgroup))
        {
            return None;
        }
        let mut whole = self.module.pointee(self.module.operands(access)[0]);
        for position in 1..self.module.operands(access).len() {
            let ty = whole?;
            let index = self.module.bits(self.module.operands(access)[position]).unwrap_or(0);
            if self.module.member_count(ty).is_some_and(|count| index >= count.into()) {
                self.change_lanes(access, position, |_| 0);
            }
            whole = self.module.types.member(ty, index as u32);
        }
        None
    }

    /// Changes each lane of an operand, if that is a constant.
    fn change_lanes(&mut self, inst: Value, position: usize, change: impl Fn(u64) -> u64) {
        let (module, operand) = (&*self.module, self.module.operands(inst)[position]);
        let lanes = match module[operand].op {
            Op::Scalar => std::slice::from_ref(&operand),
            Op::Composite => module.operands(operand),
            _ => return,
        };
        if lanes.iter().filter_map(|&lane| module.bits(lane)).all(|bits| change(bits) == bits) {
            return;
        }
        let (ty, mut lanes) = (module[operand].ty, lanes.to_vec());
        if self.spend(&PASS, "undefined-operand", inst) {
            for lane in &mut lanes {
                let bits = change(self.module.bits(*lane).unwrap_or(0));
                *lane = self.module.scalar(self.module[*lane].ty, bits);
            }
            self.module.operands_mut(inst)[position] = match lanes[..] {
                [scalar] => scalar,
                _ => self.module.composite(ty, &lanes),
            };
        }
    }
}
