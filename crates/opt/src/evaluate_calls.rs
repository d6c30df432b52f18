//! Runs a call whose arguments are all constants, and puts its result in its place.
//!
//! ```text
//! %w = call @gaussian(2, 1.5)       =>    %c = fmul %x, 0.109
//! %c = fmul %x, %w
//! ```
//!
//! The callee may branch, loop and call. The run is given up at the first instruction that does not
//! fold, such as a load or a store, so a call that gets to its return has done nothing else. All
//! runs draw on one budget.

use lapidary_analysis::constants::ConstantFolder;
use lapidary_analysis::lanes::lane_source;
use lapidary_analysis::regions::Nesting;
use lapidary_ir::{Control, Flags, Func, Module, Op, Table, Type, Value};
use lapidary_pass::{Body, Context, Pass, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "evaluate-calls",
    summary: "Work out the calls whose arguments are all constants",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many instructions one call may run.
const MAX_STEPS: usize = 4096;
/// How many all may run besides, for each value that the module came with.
const STEPS_PER_VALUE: usize = 4;
/// How deep calls may nest, since each takes room on the stack.
const MAX_DEPTH: u32 = 16;

type Values = SmallVec<[Value; 8]>;

struct Evaluator {
    folder: ConstantFolder,
    steps: usize,
    /// The constant that each value last had. Functions do not recurse, so one table serves all.
    values: FxHashMap<Value, Value>,
    /// Where each label is placed, and where the region ends that each marker starts.
    positions: FxHashMap<Value, usize>,
    has_positions: Table<bool, Func>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    if module.functions.len() < 2 {
        return Ok(());
    }
    let mut budget = MAX_STEPS + cx.original_size * STEPS_PER_VALUE;
    let mut evaluator = Evaluator {
        folder: cx.folder(),
        steps: 0,
        values: FxHashMap::default(),
        positions: FxHashMap::default(),
        has_positions: Table::new(),
    };
    // Bodies stay as they are until the end, since the evaluator knows positions in them.
    let mut changed = Vec::new();
    for func in cx.functions(module) {
        for call in cx.outlines.of(module, func).calls.clone() {
            let is_constant = |&arg: &Value| module[module.resolved(arg)].op.is_constant();
            if module[call].op != Op::Call || !module.operands(call)[1..].iter().all(is_constant) {
                continue;
            }
            evaluator.steps = budget.min(MAX_STEPS);
            budget -= evaluator.steps;
            let result = evaluator.compute(module, call, 0);
            budget += evaluator.steps;
            if let Some(result) = result.filter(|_| cx.spend(&PASS, "evaluate", module, call)) {
                module.replace(call, result);
                changed.push(func);
            }
        }
    }
    changed.dedup();
    for func in changed {
        let mut body = std::mem::take(&mut module.functions[func].body);
        body.retain(|&inst| module[inst].op != Op::Removed);
        body.iter().for_each(|&inst| module.resolve(inst));
        module.functions[func].body = body;
        cx.revisit(module, func);
    }
    Ok(())
}

impl Evaluator {
    fn value(&self, module: &Module, value: Value) -> Option<Value> {
        let value = module.resolved(value);
        let op = module[value].op;
        if op.is_constant() || matches!(op, Op::Literal | Op::Function) {
            return Some(value);
        }
        self.values.get(&value).copied()
    }

    fn truth(&self, module: &Module, condition: Value) -> Option<bool> {
        module.bits(self.value(module, condition)?).map(|bits| bits != 0)
    }

    fn all(&self, module: &Module, values: &[Value]) -> Option<Values> {
        values.iter().map(|&value| self.value(module, value)).collect()
    }

    /// The result of an instruction that is not control.
    fn compute(&mut self, module: &mut Module, inst: Value, depth: u32) -> Option<Value> {
        let (op, ty) = (module[inst].op, module[inst].ty);
        if ty == Type::VOID
            || module[inst].flags.contains(Flags::DECORATED)
            || module.types.holds(ty).intersects(self.folder.not_selectable)
        {
            return None;
        }
        let operands = self.all(module, module.operands(inst))?;
        match op {
            Op::Call if depth < MAX_DEPTH => {
                self.call(module, module.callee(inst)?, &operands[1..], depth + 1)
            }
            Op::Extract => operands[1..].iter().try_fold(operands[0], |whole, &at| {
                module.constant_member(whole, module.word(at)?)
            }),
            Op::Construct | Op::Shuffle if module.types.shape(ty).lanes > 1 => {
                let lanes = (0..module.member_count(ty)?).map(|lane| {
                    let (part, lane) = lane_source(module, inst, lane)?;
                    let part = self.value(module, part)?;
                    lane.map_or(Some(part), |lane| module.constant_member(part, lane))
                });
                let lanes = lanes.collect::<Option<Values>>()?;
                Some(module.composite(ty, &lanes))
            }
            Op::Construct if module.member_count(ty) == Some(operands.len() as u32) => {
                Some(module.composite(ty, &operands))
            }
            Op::Insert if operands.len() == 3 && module.types.shape(ty).lanes > 1 => {
                let lanes = (0..module.member_count(ty)?).map(|lane| {
                    match module.word(operands[2]) == Some(lane) {
                        true => Some(operands[0]),
                        false => module.constant_member(operands[1], lane),
                    }
                });
                let lanes = lanes.collect::<Option<Values>>()?;
                Some(module.composite(ty, &lanes))
            }
            _ if op.is_arithmetic() => self.folder.fold_with(module, inst, &operands),
            _ => None,
        }
    }

    fn call(
        &mut self,
        module: &mut Module,
        func: Func,
        args: &[Value],
        depth: u32,
    ) -> Option<Value> {
        let params = module.params(module.functions[func].entry);
        self.values.extend(params.iter().copied().zip(args.iter().copied()));
        let mut position = 0;
        loop {
            self.steps = self.steps.checked_sub(1)?;
            let inst = *module.functions[func].body.get(position)?;
            position = match module.control(inst) {
                None if module[inst].op == Op::Removed => position,
                None => {
                    let result = self.compute(module, inst, depth)?;
                    self.values.insert(inst, result);
                    position
                }
                Some(Control::Leave) if module[inst].op == Op::Return => {
                    return self.value(module, *module.operands(inst).first()?);
                }
                Some(control) => self.branch(module, func, position, control)?,
            } + 1;
        }
    }

    /// The position after which the run goes on.
    fn branch(
        &mut self,
        module: &Module,
        func: Func,
        at: usize,
        control: Control,
    ) -> Option<usize> {
        self.find_positions(module, func);
        let body = &module.functions[func].body;
        let edge = match control {
            Control::Block { .. } => return Some(at),
            Control::If { condition, .. } => {
                return Some(if self.truth(module, condition)? {
                    at
                } else {
                    self.positions[&body[at]]
                });
            }
            Control::ExitIf { condition, when, .. } if self.truth(module, condition)? != when => {
                return Some(at);
            }
            Control::Switch { selector, .. } => self.case(module, body, at, selector)?,
            _ => body[at],
        };
        let (label, args) = module.edge(edge)?;
        let args = self.all(module, args)?;
        self.values.extend(module.params(label).iter().copied().zip(args));
        Some(self.positions[&label])
    }

    /// The case that the switch at `at` takes.
    fn case(
        &mut self,
        module: &Module,
        body: &[Value],
        at: usize,
        selector: Value,
    ) -> Option<Value> {
        let selector = self.value(module, selector).filter(|&it| module[it].op == Op::Scalar)?;
        let (mut marker, mut default) = (body[self.positions[&body[at]]], None);
        while let Some(Control::Case { selectors, .. }) = module.control(marker) {
            self.steps = self.steps.checked_sub(1)?;
            match selectors {
                Some(list) if module.operands(list).contains(&selector) => return Some(marker),
                Some(_) => {}
                None => default = Some(marker),
            }
            marker = body[self.positions[&marker]];
        }
        default
    }

    fn find_positions(&mut self, module: &Module, func: Func) {
        if std::mem::replace(&mut self.has_positions[func], true) {
            return;
        }
        let mut nesting = Nesting::default();
        for (position, &inst) in module.functions[func].body.iter().enumerate() {
            let op = module[inst].op;
            if op.is_control() {
                let ends = nesting.pass(op, inst).into_iter().chain(module.placed_label(inst));
                self.positions.extend(ends.map(|it| (it, position)));
            }
        }
    }
}
