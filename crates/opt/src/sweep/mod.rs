//! The forward sweep, in which several passes share one walk over each function.
//!
//! Each instruction is offered to them in turn, with its operands already simplified, and is
//! written to a new body unless one of them has a value that can stand for it. What they build goes
//! the same way, so one pass sees the work of another at once. `dispatch.rs` chooses the passes for an
//! instruction, `flow.rs` walks the constructs, and `accesses.rs` follows memory.

mod accesses;
mod digests;
mod dispatch;
mod flow;
mod part;

// The build script lists the passes of these modules.
pub mod apply_rules;
pub mod combine_loads;
pub mod combine_stores;
pub mod fold_branches;
pub mod fold_constants;
pub mod forward_composites;
pub mod forward_stores;
pub mod number_values;
pub mod rebuild_vectors;
pub mod remove_dead_stores;
pub mod simplify_branches;
pub mod vectorise;
pub mod widen_loads;

use lapidary_analysis::body::BodyInfo;
use lapidary_analysis::history::History;
use lapidary_analysis::memory::AliasClasses;
use lapidary_analysis::scopes::{ScopeId, Scopes};
use lapidary_ir::{Func, Module, Op, Table, Type, Value};
use lapidary_pass::{Context, Pass, Result};

use self::digests::Digests;
pub use self::part::Part;
use self::part::Parts;

pub struct Sweep<'a, 'c> {
    module: &'a mut Module,
    cx: &'a mut Context<'c>,
    /// The passes that may run.
    parts: Parts,
    func: Func,
    /// The new body. What is taken out of it again is left in place as [`Op::Removed`].
    out: Vec<Value>,
    /// Whether `out` has such a gap.
    has_gaps: bool,
    /// Whether it may have a use of a value that was replaced after that use was met.
    is_stale: bool,
    /// Of the old body. Its counts of uses are kept roughly right, and only guide choices.
    info: BodyInfo,
    scopes: Scopes,
    defined_in: Table<ScopeId>,
    flow: flow::Flow,
    digests: Box<Digests>,
    numbers: number_values::Numbers,
    conditions: fold_branches::Conditions,
    rules: apply_rules::Rules<'c>,
    /// See [`forward_stores::unreliable_groups`].
    unreliable: AliasClasses,
    history: History,
    depth: u32,
}

/// Sweeps each function that is due, with those of the passes that may run.
pub fn run(module: &mut Module, cx: &mut Context, parts: &[&Part]) -> Result {
    let parts: Parts = parts.iter().filter(|it| cx.may_run(it.0, module)).map(|it| it.1).collect();
    let functions = cx.functions(module);
    let Some(&func) = functions.first().filter(|_| !parts.is_empty()) else { return Ok(()) };
    cx.memory.summarise_calls(module, &mut cx.outlines);
    let mut sweep = Sweep {
        parts,
        func,
        out: Vec::new(),
        has_gaps: false,
        is_stale: false,
        info: BodyInfo::new(module),
        scopes: Scopes::default(),
        defined_in: module.table(),
        flow: flow::Flow::default(),
        digests: cx.take_cache().unwrap_or_else(|| Box::new(Digests(module.table()))),
        numbers: number_values::Numbers::default(),
        conditions: fold_branches::Conditions::default(),
        rules: apply_rules::Rules::new(module, cx, parts.contains(Parts::LATE_RULES)),
        unreliable: forward_stores::unreliable_groups(module, cx.is_for_opengl),
        history: History::default(),
        depth: 0,
        module,
        cx,
    };
    functions.into_iter().for_each(|func| sweep.function(func));
    sweep.cx.keep_cache(sweep.digests);
    Ok(())
}

impl Sweep<'_, '_> {
    fn function(&mut self, func: Func) {
        let body = std::mem::take(&mut self.module.functions[func].body);
        (self.func, self.out) = (func, Vec::with_capacity(body.len()));
        self.info.add(self.module, &body);
        self.scopes.start_function();
        self.numbers.start_function(body.len());
        self.history.start_function(body.len());
        self.walk(&body);
        if std::mem::take(&mut self.has_gaps) {
            self.out.retain(|&inst| self.module[inst].op != Op::Removed);
        }
        if std::mem::take(&mut self.is_stale) {
            self.out.iter().for_each(|&inst| self.module.resolve(inst));
        }
        self.module.functions[func].body = std::mem::take(&mut self.out);
    }

    /// Simplifies an instruction that is not control, and gives the value that stands for it.
    #[inline]
    pub fn emit(&mut self, inst: Value) -> Value {
        match self.simplify(inst) {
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
        self.is_stale |= self.defined_in[old] != ScopeId::default();
        self.info.count(self.module, new, self.info.uses(old) as i32, 0);
        self.module.replace(old, new);
    }

    /// Takes an instruction that has been written out of the new body again.
    pub fn withdraw(&mut self, inst: Value) {
        self.module.remove(inst);
        self.has_gaps = true;
    }

    #[inline]
    pub fn count_operands(&mut self, inst: Value, more: i32) {
        self.info.count_operands(self.module, inst, more);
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
