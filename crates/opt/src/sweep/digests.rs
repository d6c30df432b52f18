//! Remembers what each instruction was made of when it was last simplified.
//!
//! Half of all sweeping is of functions that were swept before, and of which only a part is new. The
//! passes that look at nothing but an instruction and what it is made of need not see the rest again.

use lapidary_ir::{Inst, Table, Value};

use super::Sweep;

/// A digest covers an instruction, and through those of its operands all that it is made of. A
/// collision costs a rewrite, and so size, but never correctness.
pub struct Digests(pub Table<u32>);

impl Sweep<'_, '_> {
    /// Whether these passes have not seen the instruction as it is now. They are taken to see it next.
    #[inline]
    pub(super) fn is_new(&mut self, inst: Value) -> bool {
        let (Inst { op, flags, .. }, digests) = (self.module[inst], &mut self.digests.0);
        let mix = |digest: u32, more: u32| (digest.rotate_left(5) ^ more).wrapping_mul(0x9e37_79b9);
        let own = mix(self.parts.bits().into(), (op as u32) << 16 | u32::from(flags.bits()));
        let digest = self.module.operands(inst).iter().fold(own, |digest, &operand| {
            let is_shared = self.info.uses(operand) > 1;
            mix(digest, digests[operand] ^ (operand.index() as u32 * 2 + u32::from(is_shared)))
        });
        std::mem::replace(&mut digests[inst], digest) != digest
    }
}
