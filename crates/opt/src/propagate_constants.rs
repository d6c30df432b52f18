//! Finds the parameters of loops that are constant only because they are.
//!
//! ```text
//! loop (%flag = false) {
//!   if %flag { ... yield true } else { yield false }      =>    %flag is false
//! }
//! ```
//!
//! It assumes that each parameter keeps the constant that it starts with, walks what can then be
//! reached, and drops the assumptions that a back edge breaks. What survives a whole walk holds by
//! induction. The forward sweep then folds what follows from it.

use lapidary_ir::{Control, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "propagate-constants",
    summary: "Find the values that stay constant around a loop",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many walks may break an assumption before all are given up.
const MAX_WALKS: usize = 4;

fn run(module: &mut Module, cx: &mut Context) -> Result {
    for func in cx.functions(module) {
        let mut assumed = candidates(module, &module.functions[func].body);
        if assumed.is_empty() {
            continue;
        }
        let body = std::mem::take(&mut module.functions[func].body);
        let holds = (0..MAX_WALKS).any(|_| {
            let mut walk = Walk::assuming(assumed.iter().copied());
            body.iter().for_each(|&inst| walk.step(module, cx, inst));
            let count = assumed.len();
            assumed.retain(|&(param, constant)| walk.constant(module, param) == Some(constant));
            assumed.len() == count || assumed.is_empty()
        });
        assumed.retain(|&(param, _)| holds && cx.spend(&PASS, "loop-constant", module, param));
        if !assumed.is_empty() {
            // The parameters stay, with no use, for `remove-dead-code`.
            let constants: FxHashMap<_, _> = assumed.into_iter().collect();
            for &inst in &body {
                for operand in module.operands_mut(inst) {
                    *operand = constants.get(operand).copied().unwrap_or(*operand);
                }
            }
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// The parameters of loops that start as a constant and are not plainly counters or sums.
fn candidates(module: &Module, body: &[Value]) -> Vec<(Value, Value)> {
    let (mut loops, mut found) = (Vec::new(), Vec::new());
    for &inst in body {
        match module[inst].op {
            Op::Loop => loops.push(inst),
            Op::Exit
                if loops
                    .last()
                    .is_some_and(|&it| module.operands(it)[3] == module.operands(inst)[0]) =>
            {
                let opener = loops.pop().expect("it was just seen");
                let (params, starts) =
                    (module.params(module.operands(inst)[0]), module.args(opener));
                for ((&param, &start), &next) in params.iter().zip(starts).zip(module.args(inst)) {
                    let op = module[next].op;
                    let may_hold = op == Op::Param || (op.is_arithmetic() && !is_step(op));
                    if may_hold && matches!(module[start].op, Op::Scalar | Op::Composite) {
                        found.push((param, start));
                    }
                }
            }
            _ => {}
        }
    }
    found
}

fn is_step(op: Op) -> bool {
    matches!(op, Op::IAdd | Op::ISub | Op::FAdd | Op::FSub | Op::Fma)
}

/// Follows constants through a stretch of code, along the edges that they leave open.
#[derive(Default)]
pub struct Walk {
    pub constants: FxHashMap<Value, Value>,
    reached_labels: FxHashSet<Value>,
    pub is_reached: bool,
    /// The opener of each open construct, if it was reached.
    open: Vec<Option<Value>>,
}

impl Walk {
    pub fn assuming(constants: impl Iterator<Item = (Value, Value)>) -> Self {
        Self { constants: constants.collect(), is_reached: true, ..Self::default() }
    }

    pub fn constant(&self, module: &Module, value: Value) -> Option<Value> {
        match module[value].op {
            Op::Scalar | Op::Composite => Some(value),
            _ => self.constants.get(&value).copied(),
        }
    }

    fn truth(&self, module: &Module, condition: Value) -> Option<bool> {
        module.bits(self.constant(module, condition)?).map(|bits| bits != 0)
    }

    pub fn step(&mut self, module: &mut Module, cx: &Context, inst: Value) {
        let Some(control) = module.control(inst) else {
            if self.is_reached && module[inst].op.is_arithmetic() {
                self.evaluate(module, cx, inst);
            }
            return;
        };
        if module[inst].op.opens() {
            self.open.push(self.is_reached.then_some(inst));
        }
        let opener = self.open.last().copied().flatten();
        self.is_reached = match control {
            Control::Block { .. } | Control::Switch { .. } | Control::Loop { .. } => {
                self.is_reached
            }
            Control::If { condition, .. } => {
                self.is_reached && self.truth(module, condition) != Some(false)
            }
            Control::Else => {
                opener.is_some_and(|it| self.truth(module, module.operands(it)[1]) != Some(true))
            }
            Control::Case { label, .. } => {
                self.take_edge(module, inst, opener.is_some());
                self.reached_labels.contains(&label)
            }
            Control::Continuing { label } => self.reached_labels.contains(&label),
            Control::End { label } => {
                self.open.pop();
                self.reached_labels.contains(&label)
            }
            Control::ExitIf { condition, when, .. } => {
                let truth = self.truth(module, condition);
                self.take_edge(module, inst, self.is_reached && truth != Some(!when));
                self.is_reached && truth != Some(when)
            }
            Control::Exit { label } => {
                // A head counts as reached already, so its parameters keep or lose what was assumed.
                if opener.is_some_and(|it| module.edge(it).is_some_and(|(head, _)| head == label)) {
                    self.reached_labels.insert(label);
                }
                self.take_edge(module, inst, self.is_reached);
                false
            }
            Control::Leave => false,
        };
    }

    fn take_edge(&mut self, module: &Module, edge: Value, is_taken: bool) {
        let Some((label, args)) = module.edge(edge).filter(|_| is_taken) else { return };
        let is_first = self.reached_labels.insert(label);
        let given: SmallVec<[_; 8]> = args.iter().map(|&arg| self.constant(module, arg)).collect();
        for (&param, given) in module.params(label).iter().zip(given) {
            match given.filter(|_| is_first || self.constant(module, param) == given) {
                Some(constant) => self.constants.insert(param, constant),
                None => self.constants.remove(&param),
            };
        }
    }

    fn evaluate(&mut self, module: &mut Module, cx: &Context, inst: Value) {
        let constant = |&operand: &Value| self.constant(module, operand);
        let operands = module.operands(inst);
        let result = match (module[inst].op, operands) {
            (Op::Select, &[condition, yes, no])
                if let Some(truth) = self.truth(module, condition) =>
            {
                constant(if truth { &yes } else { &no })
            }
            (op @ (Op::And | Op::Or), _)
                if let Some(deciding) =
                    operands.iter().find(|&&it| self.truth(module, it) == Some(op == Op::Or)) =>
            {
                constant(deciding)
            }
            _ => operands
                .iter()
                .map(constant)
                .collect::<Option<SmallVec<[Value; 4]>>>()
                .and_then(|constants| cx.folder().fold_with(module, inst, &constants)),
        };
        if let Some(constant) = result {
            self.constants.insert(inst, constant);
        }
    }
}
