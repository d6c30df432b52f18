//! Discards, as [`Discards`] plans them.

use lapidary_direct3d::discards::{Discards, Then};
use lapidary_ir::{Op, Value};

use super::Selector;
use super::vector::Word;
use crate::allocate::Temp;
use crate::machine::Opcode;

impl Selector<'_> {
    /// Before the body starts.
    pub fn plan_discards(&mut self) {
        self.discards = Discards::new(self.module, self.interface, self.body, false);
        self.discarded = self.discards.has_flag().then(|| self.temp(Temp::Variable));
        self.set_discarded(0);
    }

    fn set_discarded(&mut self, bits: u32) {
        if let Some(flag) = self.discarded {
            self.copy(flag, 0, &[Word::Constant(bits)]);
        }
    }

    /// A discard, a demotion or a return.
    pub fn leave(&mut self, inst: Value) {
        if self.module[inst].op != Op::Return {
            self.emit_test(Opcode::Discard, Some((Word::Constant(!0), true)));
        }
        match self.discards.then(self.module, inst) {
            Then::RunOn => {}
            Then::Return => _ = self.emit(Opcode::Ret, &[]),
            Then::SetFlag => self.set_discarded(!0),
        }
    }

    /// At the head of a loop.
    pub fn break_if_discarded(&mut self, inst: Value) {
        if let Some(flag) = self.discarded.filter(|_| self.discards.guards(inst)) {
            self.emit_test(Opcode::BreakC, Some((Word::In(flag, 0), true)));
        }
    }
}
