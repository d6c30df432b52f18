//! Which passes of the forward sweep see which instructions, and in what order.

use lapidary_ir::{Effect, Family, Flags, Op, Value};

use super::Sweep;
use super::part::Parts;

/// How deep the instructions that passes build may lead to more of them.
const MAX_DEPTH: u32 = 16;

/// Offers an instruction to each of these passes that may run, until one has a value for it.
macro_rules! offer {
    ($sweep:ident, $inst:ident, $($part:ident => $visit:ident),+) => {
        $(
            if $sweep.parts.contains(Parts::$part) && let Some(value) = $sweep.$visit($inst) {
                return Some(value);
            }
        )+
    };
}

impl Sweep<'_, '_> {
    /// A value that can stand for an instruction. If there is none, it may have been rewritten.
    #[inline]
    pub(super) fn simplify(&mut self, inst: Value) -> Option<Value> {
        let op = self.module[inst].op;
        if self.module[inst].flags.contains(Flags::DECORATED) || self.depth > MAX_DEPTH {
            return self.access_memory(inst);
        }
        match op {
            _ if op.is_arithmetic() => {
                if matches!(op, Op::Select | Op::And | Op::Or | Op::Not) {
                    offer!(self, inst, FOLD_BRANCHES => use_known_conditions);
                }
                if self.is_new(inst) {
                    offer!(self, inst, FOLD_CONSTANTS => fold_arithmetic, APPLY_RULES => apply_rules);
                }
            }
            Op::Access => {
                offer!(self, inst, FOLD_CONSTANTS => bound_indices);
                offer!(self, inst, FORWARD_COMPOSITES => forward_composites);
            }
            _ if op == Op::ImageOf || matches!(op.family(), Family::Composite | Family::Copy) => {
                if self.is_new(inst) {
                    if op == Op::Construct {
                        offer!(self, inst, FOLD_CONSTANTS => fold_construct);
                    }
                    offer!(self, inst, FORWARD_COMPOSITES => forward_composites);
                    // That may have changed the operation.
                    if matches!(self.module[inst].op, Op::Construct | Op::Insert | Op::Shuffle) {
                        offer!(self, inst, REBUILD_VECTORS => rebuild_vector);
                    }
                }
                if self.module[inst].op == Op::Construct {
                    offer!(self, inst, VECTORISE => vectorise);
                }
            }
            Op::Load | Op::Fetch if self.cx.memory.accessed(self.module, inst).is_constant() => {
                if op == Op::Load {
                    offer!(self, inst, WIDEN_LOADS => widen_load);
                }
            }
            _ if matches!(op.effect(), Effect::Pure | Effect::Partial | Effect::Derivative) => {}
            _ => return self.access_memory(inst),
        }
        offer!(self, inst, NUMBER_VALUES => number_value);
        None
    }
}
