//! Gives each integer a sign, for a target whose types have one.
//!
//! Integers are signless in the IR: the operation says how it reads them. [`rules`] says which signs
//! each instruction fixes, and the solver chooses the others so that few casts remain.

pub mod rules;
mod solver;

use lapidary_ir::{Flags, Function, Holds, Module, Op, Table, Value};

use self::rules::{Need, has_sign, is_int};
use self::solver::Solver;

/// What the edges that lead to a label give one of its parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Incoming {
    /// No edge leads there.
    #[default]
    Nothing,
    /// One value, which then dominates the label and needs no phi.
    Always(Value),
    /// Several values.
    Phi,
}

/// The signs of a module's integers. A parameter that needs no phi has that of its [source](Self::source).
pub struct Signs {
    solver: Solver,
    /// What each parameter is always given, or itself if it needs a phi.
    incoming: Table<Option<Value>>,
    /// A cast of these takes three instructions: see [`Module::storage_only`].
    storage_only: Holds,
}

impl Signs {
    /// With the globals, and no function yet.
    pub fn new(module: &Module) -> Self {
        let (solver, storage_only) = (Solver::new(module), module.storage_only());
        let mut signs = Self { solver, incoming: module.table(), storage_only };
        for &global in module.globals.iter().filter(|&&global| is_int(module, global)) {
            signs.declare(module, global);
        }
        signs
    }

    /// Takes in a function. Each may be added only once.
    pub fn add(&mut self, module: &Module, function: &Function) {
        for &param in module.params(function.entry) {
            self.incoming[param] = Some(param);
            if is_int(module, param) {
                self.declare(module, param);
            }
        }
        for &inst in &function.body {
            let op = module[inst].op;
            if op == Op::Return {
                for &result in module.operands(inst) {
                    let result = self.source(module, result);
                    self.solver.need(result, module.types.is_signed(function.result));
                }
            } else if op.is_marker() || op.is_exit() {
                self.edge(module, inst);
            } else {
                self.instruction(module, inst);
            }
        }
        self.solver.settle();
    }

    /// Whether a value that [has a sign](rules::has_sign) is signed. A choice that is still open is
    /// made now, and then holds.
    #[inline]
    pub fn is_signed(&mut self, value: Value) -> bool {
        self.solver.of(value)
    }

    /// Whether a value has either sign at no cost, as a constant does.
    #[inline]
    pub fn is_free(&self, value: Value) -> bool {
        self.solver.is_free(value)
    }

    /// The sign of a value that nothing cares about. A module with no signed type gains none.
    #[inline]
    pub fn usual(&self) -> bool {
        self.solver.usual
    }

    /// What a label's parameter is given.
    #[inline]
    pub fn incoming(&self, param: Value) -> Incoming {
        match self.incoming[param] {
            None => Incoming::Nothing,
            Some(source) if source != param => Incoming::Always(source),
            Some(_) => Incoming::Phi,
        }
    }

    /// The value that a use of `value` reads, past any `signed` and any parameter that needs no phi.
    #[inline]
    pub fn source(&self, module: &Module, value: Value) -> Value {
        match module[value].op {
            Op::Signed | Op::Param => self.indirect_source(module, value),
            _ => value,
        }
    }

    fn indirect_source(&self, module: &Module, value: Value) -> Value {
        match module[value].op {
            Op::Signed => self.source(module, module.operands(value)[0]),
            _ => self.incoming[value].unwrap_or(value),
        }
    }

    /// Enters a value that has the sign which it was declared with.
    fn declare(&mut self, module: &Module, value: Value) {
        self.solver.define(value, Some(module[value].flags.contains(Flags::SIGNED)), 1);
    }

    #[inline(always)]
    fn define(&mut self, module: &Module, value: Value) {
        let is_narrow = module.types.holds(module[value].ty).intersects(self.storage_only);
        self.solver.define(value, rules::fixed(module, value), if is_narrow { 3 } else { 1 });
    }

    #[inline]
    fn instruction(&mut self, module: &Module, inst: Value) {
        if has_sign(module, inst) {
            self.define(module, inst);
        }
        if rules::takes_either(module[inst].op) {
            return;
        }
        for (position, &operand) in module.operands(inst).iter().enumerate() {
            if self.solver.is_free(operand) || !is_int(module, operand) {
                continue;
            }
            match rules::need(module, inst, position) {
                Need::Either => {}
                Need::Same => self.solver.link(inst, self.source(module, operand)),
                Need::Signed(signed) => self.solver.need(self.source(module, operand), signed),
            }
        }
    }

    fn edge(&mut self, module: &Module, inst: Value) {
        let Some((label, args)) = module.edge(inst) else { return };
        // The back edge comes after the uses of a loop's parameters.
        let is_loop = module[inst].op == Op::Loop;
        for (&param, &arg) in module.params(label).iter().zip(args) {
            let (arg, before) = (self.source(module, arg), self.incoming(param));
            // Only a phi can carry a mark that the argument lacks.
            let is_marked = module.is_non_uniform(param) && !module.is_non_uniform(arg);
            let source = match before {
                Incoming::Nothing if !is_loop && !is_marked => arg,
                Incoming::Always(same) if same == arg => arg,
                _ => param,
            };
            self.incoming[param] = Some(source);
            if !is_int(module, param) {
                continue;
            } else if before == Incoming::Nothing {
                self.define(module, param);
            }
            if source == param {
                if let Incoming::Always(first) = before {
                    self.solver.link(param, first);
                }
                self.solver.link(param, arg);
            }
        }
    }
}
