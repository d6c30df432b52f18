//! The forward sweep, in which several passes share one walk over each function.
//!
//! Each instruction is offered to them in turn, with its operands already simplified, and is
//! written to a new body unless one of them has a value that can stand for it. What they build goes
//! the same way, so one pass sees the work of another at once. [`flow`] walks the constructs.

mod accesses;
pub mod flow;

use lapidary_ir::{Flags, Func, Module, Op, Table, Type, Value};

use crate::Pass;
use crate::context::Context;
use crate::opt::{apply_rules, fold_branches, number_values};
use lapidary_analysis::history::History;
use lapidary_analysis::outline::Outline;
use lapidary_analysis::scopes::{Scopes, Stretch};

bitflags::bitflags! {
    /// The passes that take part in a sweep.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Concerns: u16 {
        const FOLD_CONSTANTS = 1 << 0;
        const FORWARD_COMPOSITES = 1 << 1;
        const REBUILD_VECTORS = 1 << 2;
        const NUMBER_VALUES = 1 << 3;
        const FOLD_BRANCHES = 1 << 4;
        const SIMPLIFY_BRANCHES = 1 << 5;
        const APPLY_RULES = 1 << 6;
        const VECTORISE = 1 << 7;
        const COMBINE_LOADS = 1 << 8;
        const FORWARD_STORES = 1 << 9;
        const COMBINE_STORES = 1 << 10;
        const REMOVE_DEAD_STORES = 1 << 11;
        /// Those that need the history of memory.
        const MEMORY = 0b1111 << 8;
    }
}

/// How deep the instructions that passes build may lead to more of them.
const MAX_DEPTH: u32 = 16;

pub struct Sweep<'a, 'c> {
    pub module: &'a mut Module,
    pub cx: &'a mut Context<'c>,
    pub concerns: Concerns,
    pub func: Func,
    /// The new body. What is taken out of it again is left in place as [`Op::Removed`].
    pub out: Vec<Value>,
    /// Whether `out` has such a gap, or a use of a value that was replaced after that use was met.
    pub is_stale: bool,
    /// Of the old body. Its counts of uses are kept roughly right, and only guide choices.
    pub outline: Outline,
    pub scopes: Scopes,
    pub defined_in: Table<Stretch>,
    pub flow: flow::Flow,
    pub numbers: number_values::Numbers,
    pub conditions: fold_branches::Conditions,
    pub rules: apply_rules::Rules<'c>,
    pub history: History,
    depth: u32,
}

pub fn run(module: &mut Module, cx: &mut Context, concerns: Concerns) {
    let functions = cx.functions(module);
    let Some(&func) = functions.first() else { return };
    cx.memory.summarise_calls(module);
    let mut sweep = Sweep {
        concerns,
        func,
        out: Vec::new(),
        is_stale: false,
        outline: Outline::new(module),
        scopes: Scopes::default(),
        defined_in: module.table(),
        flow: flow::Flow::default(),
        numbers: number_values::Numbers::default(),
        conditions: fold_branches::Conditions::default(),
        rules: apply_rules::Rules::new(module, cx),
        history: History::default(),
        depth: 0,
        module,
        cx,
    };
    functions.into_iter().for_each(|func| sweep.function(func));
}

impl Sweep<'_, '_> {
    fn function(&mut self, func: Func) {
        let body = std::mem::take(&mut self.module.functions[func].body);
        (self.func, self.out) = (func, Vec::with_capacity(body.len()));
        self.outline.add(self.module, &body);
        self.scopes.start_function();
        self.numbers.start_function(body.len());
        self.history.start_function(body.len());
        self.walk(&body);
        if std::mem::take(&mut self.is_stale) {
            self.out.retain(|&inst| self.module[inst].op != Op::Removed);
            self.out.iter().for_each(|&inst| self.module.resolve(inst));
        }
        self.module.functions[func].body = std::mem::take(&mut self.out);
    }

    /// Simplifies an instruction that is not control, and gives the value that stands for it.
    #[inline]
    pub fn emit(&mut self, inst: Value) -> Value {
        match self.simplify(inst).or_else(|| self.access_memory(inst)) {
            Some(value) => {
                self.count_operands(inst, -1);
                self.replace(inst, value);
                value
            }
            None => {
                self.define(inst);
                self.out.push(inst);
                inst
            }
        }
    }

    #[inline]
    fn simplify(&mut self, inst: Value) -> Option<Value> {
        if self.module[inst].flags.contains(Flags::DECORATED) || self.depth > MAX_DEPTH {
            return None;
        }
        let concerns = self.concerns;
        let mut offer = |concern, pass: fn(&mut Self, Value) -> Option<Value>| {
            if concerns.contains(concern) { pass(self, inst) } else { None }
        };
        offer(Concerns::FOLD_BRANCHES, Self::use_known_conditions)
            .or_else(|| offer(Concerns::FOLD_CONSTANTS, Self::fold_constants))
            .or_else(|| offer(Concerns::FORWARD_COMPOSITES, Self::forward_composites))
            .or_else(|| offer(Concerns::REBUILD_VECTORS, Self::rebuild_vector))
            .or_else(|| offer(Concerns::VECTORISE, Self::vectorise))
            .or_else(|| offer(Concerns::APPLY_RULES, Self::apply_rules))
            .or_else(|| offer(Concerns::NUMBER_VALUES, Self::number_value))
    }

    /// Emits an instruction that a pass has made to serve in place of `origin`.
    pub fn emit_new(&mut self, inst: Value, origin: Value) -> Value {
        self.module.resolve(inst);
        self.module.copy_line(origin, inst);
        self.count_operands(inst, 1);
        self.depth += 1;
        let value = self.emit(inst);
        self.depth -= 1;
        value
    }

    /// Makes and emits an instruction that only moves data, with the marks of `origin`.
    pub fn build(&mut self, op: Op, ty: Type, operands: &[Value], origin: Value) -> Value {
        let inst = self.module.add(op, self.module.types.signless(ty), operands);
        self.module.inherit(origin, inst);
        self.emit_new(inst, origin)
    }

    /// Turns the instruction at hand into another of the same type and value.
    pub fn rewrite(&mut self, inst: Value, op: Op, operands: &[Value]) {
        self.count_operands(inst, -1);
        self.module[inst].op = op;
        self.module.set_operands(inst, operands);
        self.count_operands(inst, 1);
    }

    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        self.outline.count(self.module, new, self.outline.uses(old) as i32, 0);
        self.module.replace(old, new);
    }

    /// Takes an instruction that has been written out of the new body again.
    pub fn withdraw(&mut self, inst: Value) {
        self.module.remove(inst);
        self.is_stale = true;
    }

    #[inline]
    pub fn count_operands(&mut self, inst: Value, more: i32) {
        self.outline.count_operands(self.module, inst, more);
    }

    #[inline]
    pub fn define(&mut self, value: Value) {
        self.defined_in[value] = self.scopes.here();
    }

    /// Whether the instruction at hand could use `value`, which has been met.
    #[inline]
    pub fn sees(&self, value: Value) -> bool {
        self.scopes.is_open(self.defined_in[value])
    }

    /// See [`Context::spend`].
    #[inline]
    #[must_use]
    pub fn spend(&mut self, pass: &Pass, name: &'static str, inst: Value) -> bool {
        self.cx.spend(pass, name, self.module, inst)
    }

    #[inline]
    pub fn is_selectable(&self, value: Value) -> bool {
        self.cx.is_selectable(self.module, self.module[value].ty)
    }

    /// Asks for another round, because what was written before could now be simpler.
    pub fn revisit(&mut self) {
        self.cx.revisit(self.module, self.func);
    }
}
