//! The counters of a loop, and how often it runs.
//!
//! A counter starts as a constant and steps by arithmetic on itself and constants. The trips are
//! counted by running that arithmetic, so shifts and floats count as well as sums do.

use lapidary_ir::{Control, Module, Op, Value};
use smallvec::SmallVec;

use crate::constants::ConstantFolder;

/// How many instructions deep a step or a test may be.
const MAX_DEPTH: u32 = 4;

pub struct Counter {
    pub param: Value,
    /// Its value in the iteration at hand.
    now: Value,
    next: Value,
}

pub struct Counters(pub SmallVec<[Counter; 2]>);

impl Counters {
    /// The counters of the loop that has this opener and back edge, at their first values.
    pub fn of(module: &Module, opener: Value, back_edge: Value) -> Self {
        let (head, starts) = module.edge(opener).expect("it is a loop");
        let all = module.params(head).iter().zip(starts).zip(module.args(back_edge));
        let counters = all.map(|((&param, &now), &next)| Counter { param, now, next });
        let counts = |it: &Counter| {
            module[it.now].op == Op::Scalar
                && follows(module, it.next, &|value| value == it.param, MAX_DEPTH)
        };
        Self(counters.filter(counts).collect())
    }

    /// Whether the counters alone decide a conditional exit.
    pub fn decide(&self, module: &Module, test: Value) -> bool {
        let is_counter = |value| self.0.iter().any(|it| it.param == value);
        matches!(module[test].op, Op::ExitIf | Op::ExitUnless)
            && follows(module, module.operands(test)[0], &is_counter, MAX_DEPTH)
    }

    /// Whether a conditional exit is taken in the iteration at hand.
    pub fn takes(&self, module: &mut Module, folder: &ConstantFolder, test: Value) -> Option<bool> {
        let Control::ExitIf { condition, when, .. } = module.control(test)? else { return None };
        let condition = self.evaluate(module, folder, condition, MAX_DEPTH)?;
        Some(module.bits(condition)? == when.into())
    }

    /// How often a loop gets past a test that each iteration makes, if that is at most `limit`.
    pub fn trips(
        mut self,
        module: &mut Module,
        folder: &ConstantFolder,
        test: Value,
        limit: u32,
    ) -> Option<u32> {
        for trips in 0..=limit {
            if self.takes(module, folder, test)? {
                return Some(trips);
            }
            for at in 0..self.0.len() {
                self.0[at].now = self.evaluate(module, folder, self.0[at].next, MAX_DEPTH)?;
            }
        }
        None
    }

    fn evaluate(
        &self,
        module: &mut Module,
        folder: &ConstantFolder,
        value: Value,
        depth: u32,
    ) -> Option<Value> {
        if module[value].op.is_constant() {
            return Some(value);
        } else if let Some(counter) = self.0.iter().find(|it| it.param == value) {
            return Some(counter.now);
        } else if !module[value].op.is_arithmetic() || depth == 0 {
            return None;
        }
        let mut operands = SmallVec::<[Value; 4]>::from(module.operands(value));
        for operand in &mut operands {
            *operand = self.evaluate(module, folder, *operand, depth - 1)?;
        }
        folder.fold_with(module, value, &operands)
    }
}

/// Whether a value is arithmetic on constants and on what `is_known` accepts.
fn follows(module: &Module, value: Value, is_known: &dyn Fn(Value) -> bool, depth: u32) -> bool {
    let op = module[value].op;
    op.is_constant()
        || is_known(value)
        || (op.is_arithmetic()
            && depth > 0
            && module.operands(value).iter().all(|&it| follows(module, it, is_known, depth - 1)))
}
