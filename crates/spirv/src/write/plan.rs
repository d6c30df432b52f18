//! Looks through a function before it is written.

use lapidary_ir::{Flags, Function, Holds, Module, Op, Table, Value};

use super::sign_rules::{self, Need, has_sign, is_int};
use super::signs::Signs;

/// What the edges that lead to a label give one of its parameters.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Incoming {
    #[default]
    Nothing,
    /// One value, which then dominates the label and needs no phi.
    Always(Value),
    Phi,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Of a parameter.
    incoming: Incoming,
    /// How many edges lead to a label, or where the marker after this one stands.
    number: u32,
}

pub struct Plan {
    entries: Table<Entry>,
    pub signs: Signs,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    /// The variables, and whether each stands outside all constructs.
    pub locals: Vec<(Value, bool)>,
    /// The last marker of each open construct.
    open: Vec<Value>,
}

impl Plan {
    pub fn new(module: &Module) -> Self {
        let mut plan = Self {
            entries: module.table(),
            signs: Signs::new(module),
            storage_only: module.storage_only(),
            locals: Vec::new(),
            open: Vec::new(),
        };
        for &global in module.globals.iter().filter(|&&global| is_int(module, global)) {
            plan.declare(module, global);
        }
        plan
    }

    /// Enters a value that has the sign which it was declared with.
    fn declare(&mut self, module: &Module, value: Value) {
        self.signs.define(value, Some(module[value].flags.contains(Flags::SIGNED)), 1);
    }

    #[inline]
    fn define(&mut self, module: &Module, value: Value) {
        let is_narrow = module.types.holds(module[value].ty).intersects(self.storage_only);
        self.signs.define(value, sign_rules::fixed(module, value), if is_narrow { 3 } else { 1 });
    }

    #[inline]
    pub fn incoming(&self, param: Value) -> Incoming {
        self.entries[param].incoming
    }

    pub fn edge_count(&self, label: Value) -> u32 {
        self.entries[label].number
    }

    /// Where the next region, or the end, of the construct that `marker` opens or divides is.
    pub fn next_marker(&self, marker: Value) -> usize {
        self.entries[marker].number as usize
    }

    /// The value that is written where `value` is used.
    #[inline]
    pub fn source(&self, module: &Module, value: Value) -> Value {
        match module[value].op {
            Op::Signed | Op::Param => self.indirect_source(module, value),
            _ => value,
        }
    }

    fn indirect_source(&self, module: &Module, value: Value) -> Value {
        match (module[value].op, self.incoming(value)) {
            (Op::Signed, _) => self.source(module, module.operands(value)[0]),
            (_, Incoming::Always(source)) => source,
            _ => value,
        }
    }

    pub fn make(&mut self, module: &Module, function: &Function) {
        self.locals.clear();
        for &param in module.params(function.entry) {
            self.entries[param].incoming = Incoming::Phi;
            if is_int(module, param) {
                self.declare(module, param);
            }
        }
        for (position, &inst) in function.body.iter().enumerate() {
            let op = module[inst].op;
            if op == Op::Return {
                for &result in module.operands(inst) {
                    let result = self.source(module, result);
                    self.signs.need(result, module.types.is_signed(function.result));
                }
            } else if (Op::Block..=Op::Exit).contains(&op) {
                self.control(module, position, inst);
            } else {
                self.instruction(module, inst);
            }
        }
        self.signs.settle();
    }

    #[inline]
    fn instruction(&mut self, module: &Module, inst: Value) {
        if module[inst].op == Op::Local {
            self.locals.push((inst, self.open.is_empty()));
        } else if has_sign(module, inst) {
            self.define(module, inst);
        }
        for (position, &operand) in module.operands(inst).iter().enumerate() {
            if self.signs.is_free(operand) || !is_int(module, operand) {
                continue;
            }
            match sign_rules::need(module, inst, position) {
                Need::Either => {}
                Need::Same => self.signs.link(inst, self.source(module, operand)),
                Need::Signed(signed) => self.signs.need(self.source(module, operand), signed),
            }
        }
    }

    fn control(&mut self, module: &Module, position: usize, inst: Value) {
        let op = module[inst].op;
        if op.divides() || op == Op::End {
            let before = self.open.pop().expect("the body verifies");
            self.entries[before].number = position as u32;
        }
        if op.opens() || op.divides() {
            self.open.push(inst);
        }
        let Some((label, args)) = module.edge(inst) else { return };
        self.entries[label].number += 1;
        for (&param, &arg) in module.params(label).iter().zip(args) {
            let arg = self.source(module, arg);
            let before = self.incoming(param);
            // Only a phi can carry a mark that the argument lacks.
            let is_marked = module.is_non_uniform(param) && !module.is_non_uniform(arg);
            self.entries[param].incoming = match before {
                // The back edge comes after the uses of a loop's parameters.
                Incoming::Nothing if op != Op::Loop && !is_marked => Incoming::Always(arg),
                Incoming::Always(same) if same == arg => before,
                _ => Incoming::Phi,
            };
            if !is_int(module, param) {
                continue;
            } else if before == Incoming::Nothing {
                self.define(module, param);
            }
            if self.incoming(param) == Incoming::Phi {
                if let Incoming::Always(first) = before {
                    self.signs.link(param, first);
                }
                self.signs.link(param, arg);
            }
        }
    }
}
