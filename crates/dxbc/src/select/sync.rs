//! Barriers and fences.

use lapidary_backend::Error;
use lapidary_direct3d::fences::{Fence, is_scope};
use lapidary_ir::Value;
use lapidary_ir::grammar::Scope;

use super::{Result, Selector, refusals};
use crate::machine::Opcode::Sync;
use crate::machine::{Instruction, control};

/// The flag of a `sync` for each of a fence.
const FLAGS: [(Fence, u32); 4] = [
    (Fence::THREADS, control::SYNC_THREADS),
    (Fence::VIEWS, control::SYNC_VIEWS),
    (Fence::VIEWS_IN_GROUP, control::SYNC_VIEWS_IN_GROUP),
    (Fence::SHARED, control::SYNC_SHARED),
];

impl Selector<'_> {
    /// Emits the fence that an access or a loop implies.
    pub fn implied_fence(&mut self, inst: Value) {
        self.sync(self.fences.implied(inst));
    }

    pub fn barrier(&mut self, inst: Value) -> Result {
        match *self.module.operands(inst) {
            [execution, _, _] if !is_scope(self.module, execution, Scope::Workgroup) => {
                return Err(Error::lacks(refusals::SUBGROUPS));
            }
            _ => self.sync(self.fences.of_barrier(self.module, inst)),
        }
        Ok(())
    }

    /// Two in a row become one, unless both wait for the group.
    pub fn sync(&mut self, fence: Fence) {
        if fence.is_empty() {
            return;
        }
        let joins = |last: &mut Instruction| {
            last.opcode == Sync && last.control & control::SYNC_THREADS == 0
        };
        let before = self.out.code.pop_if(joins).map_or(0, |last| last.control);
        let fence =
            fence.joined(FLAGS.iter().filter(|it| before & it.1 != 0).map(|it| it.0).collect());
        self.emit(Sync, &[]).control =
            FLAGS.iter().filter(|it| fence.contains(it.0)).map(|it| it.1).sum();
    }
}
