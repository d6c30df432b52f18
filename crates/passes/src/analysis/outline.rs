//! Where a function's constructs lie, and how often its values are used.

use lapidary_ir::{Control, Module, Op, Table, Value};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// For a marker, the position of the next of its construct. For any other value, its uses.
    number: u32,
    /// Whether a conditional exit leads to this label.
    is_conditional: bool,
}

pub struct Outline {
    entries: Table<Entry>,
    open: Vec<Value>,
}

impl Outline {
    pub fn new(module: &Module) -> Self {
        Self { entries: module.table(), open: Vec::new() }
    }

    /// Takes in one more body.
    pub fn add(&mut self, module: &Module, body: &[Value]) {
        for (position, &inst) in body.iter().enumerate() {
            module.operands(inst).iter().for_each(|&operand| self.entries[operand].number += 1);
            let op = module[inst].op;
            if !(Op::Block..=Op::ExitUnless).contains(&op) {
                continue;
            }
            if op.divides() || op == Op::End {
                let before = self.open.pop().expect("the body verifies");
                self.entries[before].number = position as u32;
            }
            if op.opens() || op.divides() {
                self.open.push(inst);
            } else if let Some(Control::ExitIf { label, .. }) = module.control(inst) {
                self.entries[label].is_conditional = true;
            }
        }
    }

    /// The position of the marker that ends the region which `marker` starts.
    #[inline]
    pub fn next_marker(&self, marker: Value) -> usize {
        self.entries[marker].number as usize
    }

    pub fn has_conditional_exit(&self, label: Value) -> bool {
        self.entries[label].is_conditional
    }

    #[inline]
    pub fn uses(&self, value: Value) -> u32 {
        self.entries[value].number
    }

    /// Keeps the count of a value's uses up to date, for a pass that adds or drops some.
    #[inline]
    pub fn add_uses(&mut self, value: Value, more: i32) {
        let uses = &mut self.entries[value].number;
        *uses = uses.saturating_add_signed(more);
    }
}
