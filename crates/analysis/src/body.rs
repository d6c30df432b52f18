//! Where a function's constructs lie, and how often its values are used.

use lapidary_ir::{Control, Effect, Module, Table, Value};

use crate::regions::Nesting;

/// How far the loss of a value's last use is passed on.
const MAX_RELEASES: u32 = 6;

pub struct BodyInfo {
    /// For a marker, the position of the next of its construct. For any other value, its uses.
    numbers: Table<u32>,
    /// Whether a conditional exit leads to a label.
    is_conditional: Table<bool>,
    /// Whether a value has lost its last use, so that its operands no longer count it.
    is_released: Table<bool>,
    nesting: Nesting,
}

impl BodyInfo {
    pub fn new(module: &Module) -> Self {
        let (is_conditional, is_released) = (Table::new(), Table::new());
        Self { numbers: module.table(), is_conditional, is_released, nesting: Nesting::default() }
    }

    /// Takes in one more body.
    pub fn add(&mut self, module: &Module, body: &[Value]) {
        for (position, &inst) in body.iter().enumerate() {
            module.operands(inst).iter().for_each(|&operand| self.numbers[operand] += 1);
            let op = module[inst].op;
            if !op.is_control() {
                continue;
            }
            if let Some(marker) = self.nesting.pass(op, inst) {
                self.numbers[marker] = position as u32;
            } else if let Some(Control::ExitIf { label, .. }) = module.control(inst) {
                self.is_conditional[label] = true;
            }
        }
    }

    /// The position of the marker that ends the region which `marker` starts.
    #[inline]
    pub fn next_marker(&self, marker: Value) -> usize {
        self.numbers[marker] as usize
    }

    pub fn has_conditional_exit(&self, label: Value) -> bool {
        self.is_conditional[label]
    }

    #[inline]
    pub fn uses(&self, value: Value) -> u32 {
        self.numbers[value]
    }

    /// Counts or discounts an instruction as a user of its operands.
    #[inline]
    pub fn count_operands(&mut self, module: &Module, inst: Value, more: i32) {
        module.operands(inst).iter().for_each(|&it| self.count(module, it, more, 0));
    }

    /// Like [`Self::add_uses`], but a pure value is a user only while it has uses of its own.
    #[inline]
    pub fn count(&mut self, module: &Module, value: Value, more: i32, depth: u32) {
        self.add_uses(value, more);
        if (self.uses(value) == 0) != self.is_released[value] && depth < MAX_RELEASES {
            self.toggle(module, value, depth);
        }
    }

    fn toggle(&mut self, module: &Module, value: Value, depth: u32) {
        if module[value].op.effect() == Effect::Pure || module[value].op.is_arithmetic() {
            let is_released = &mut self.is_released[value];
            let more = if std::mem::replace(is_released, !*is_released) { 1 } else { -1 };
            for &operand in module.operands(value) {
                self.count(module, operand, more, depth + 1);
            }
        }
    }

    /// Keeps the count of a value's uses up to date, for a pass that adds or drops some.
    #[inline]
    pub fn add_uses(&mut self, value: Value, more: i32) {
        let uses = &mut self.numbers[value];
        *uses = uses.saturating_add_signed(more);
    }
}
