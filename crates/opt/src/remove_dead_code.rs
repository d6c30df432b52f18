//! Removes what no effect depends on.
//!
//! All is dead until shown to be needed. An instruction needs its operands and the construct that
//! it stands in, a construct needs the exits that lead to its labels, a parameter needs its
//! arguments, and a local needs the stores to it. So values that only feed one another go, and with
//! them constructs that do nothing, loops included: a shader must end, so one that has no effect
//! cannot be told from one that is not there. A loop that may wait for another invocation has one.
//!
//! One backward walk settles most values, since it meets uses before definitions. What is found to be
//! needed only after the walk has passed it, as by way of a back edge, goes on a worklist.

use lapidary_ir::{Control, Effect, Module, Op, Table, Value};
use smallvec::SmallVec;

use lapidary_analysis::addresses::root;
use lapidary_analysis::memory::{AliasClasses, access_qualifiers};
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "remove-dead-code",
    summary: "Remove instructions, parameters and constructs that no effect depends on",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unmet,
    /// The walk has passed it, and nothing needs it so far.
    Passed,
    Live,
}

/// The rest is filled in only for what has been passed.
#[derive(Clone, Copy, Default)]
struct Node {
    state: State,
    /// Which parameter of its label it is.
    position: u32,
    /// What it needs beside its operands. The label at its end stands for a construct, and needs
    /// the opener. A parameter needs its label, and anything else the construct around it.
    owner: Option<Value>,
    /// Links a label to its edges, and a local to its stores.
    next: Option<Value>,
}

/// Where the walk is. Each construct is named by the label at its end.
#[derive(Clone, Copy, Default)]
struct Place {
    construct: Option<Value>,
    in_loop: Option<Value>,
    /// The label of the construct's next case.
    next_case: Option<Value>,
}

#[derive(Default)]
struct Liveness {
    nodes: Table<Node>,
    work: Vec<Value>,
    here: Place,
    outer: SmallVec<[Place; 8]>,
    /// The instructions, openers and parameters that were not needed when they were passed.
    passed: Vec<Value>,
    /// Those of them that read memory, each with the loop around it.
    reads: Vec<(Value, Option<Value>)>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    cx.memory.summarise_calls(module, &mut cx.outlines);
    let (work, passed) = (Vec::with_capacity(64), Vec::with_capacity(128));
    let mut liveness = Liveness { nodes: module.table(), work, passed, ..Liveness::default() };
    for func in cx.functions(module) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        liveness.walk(module, cx, &body);
        let polls = liveness.keep_reads(module, cx);
        let was_emptied = liveness.draw_fuel(module, cx) && liveness.sweep(module, &mut body);
        if was_emptied || polls.into_iter().any(|poll| !liveness.is_live(poll)) {
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

impl Liveness {
    #[inline]
    fn is_live(&self, value: Value) -> bool {
        self.nodes[value].state == State::Live
    }

    #[inline]
    fn mark(&mut self, value: Value) {
        if std::mem::replace(&mut self.nodes[value].state, State::Live) == State::Passed {
            self.work.push(value);
        }
    }

    fn pass(&mut self, value: Value, owner: Option<Value>) {
        let node = &mut self.nodes[value];
        (node.state, node.owner) = (State::Passed, owner);
    }

    fn chain(&mut self, head: Value, inst: Value) {
        self.nodes[inst].next = self.nodes[head].next.replace(inst);
    }

    fn walk(&mut self, module: &Module, cx: &mut Context, body: &[Value]) {
        let mut has_live = false;
        for &inst in body.iter().rev() {
            if let Some(control) = module.control(inst) {
                if let (true, Some(construct)) =
                    (std::mem::take(&mut has_live), self.here.construct)
                {
                    self.mark(construct);
                }
                self.control(module, inst, control);
                self.spread(module);
            } else if self.is_live(inst) || self.must_stay(module, cx, inst) {
                (self.nodes[inst].state, has_live) = (State::Live, true);
                module.operands(inst).iter().for_each(|&operand| self.mark(operand));
            } else {
                self.pass(inst, self.here.construct);
                self.passed.push(inst);
            }
        }
    }

    /// For an instruction whose value nothing needs so far. A read is left for [`Self::keep_reads`].
    fn must_stay(&mut self, module: &Module, cx: &mut Context, inst: Value) -> bool {
        match (module[inst].op, module[inst].op.effect()) {
            (Op::Store, _) => {
                let variable = root(module, module.operands(inst)[0]);
                let is_own =
                    module[variable].op == Op::Local && access_qualifiers(module, inst).is_empty();
                if !is_own || self.is_live(variable) {
                    return true;
                }
                self.nodes[variable].state = State::Passed;
                self.chain(variable, inst);
            }
            (_, Effect::Write) if cx.memory.effects(module, inst).has_side_effects => return true,
            (_, Effect::Read | Effect::Write) => self.reads.push((inst, self.here.in_loop)),
            _ => {}
        }
        false
    }

    fn control(&mut self, module: &Module, inst: Value, control: Control) {
        match control {
            Control::End { label } => {
                self.outer.push(self.here);
                (self.here.construct, self.here.next_case) = (Some(label), None);
                self.place(module, label, None);
            }
            Control::Continuing { label } => self.place(module, label, self.here.construct),
            Control::Case { label, .. } => {
                self.here.next_case = Some(label);
                self.place(module, label, self.here.construct);
            }
            // Only a back edge comes after its label.
            Control::Exit { label } if self.nodes[label].state == State::Unmet => {
                self.here.in_loop = self.here.construct;
                self.place(module, label, self.here.construct);
            }
            // No opener names this label, so nothing else asks for a conditional way in.
            Control::ExitIf { label, .. } if Some(label) == self.here.next_case => self.mark(label),
            Control::Block { end }
            | Control::If { end, .. }
            | Control::Switch { end, .. }
            | Control::Loop { end, .. } => {
                self.here = self.outer.pop().expect("the body verifies");
                self.nodes[end].owner = Some(inst);
                self.passed.push(inst);
            }
            _ => {}
        }
        self.pass(inst, self.here.construct);
        let op = module[inst].op;
        let mut is_needed = match control {
            Control::Leave => op != Op::Unreachable || self.here.construct.is_none(),
            // If no edge leads to its end then nothing gets past it, and taking it out would change that.
            _ if op.opens() => {
                let end = module.operands(inst)[0];
                self.is_live(end) || self.nodes[end].next.is_none()
            }
            _ => false,
        };
        if let Some((label, args)) = module.edge(inst) {
            self.chain(label, inst);
            is_needed |= self.is_live(label);
            for (&param, &arg) in module.params(label).iter().zip(args) {
                if self.is_live(param) {
                    self.mark(arg);
                }
            }
        }
        if is_needed {
            self.mark(inst);
        }
    }

    fn place(&mut self, module: &Module, label: Value, owner: Option<Value>) {
        self.pass(label, owner);
        for (position, &param) in (0..).zip(module.params(label)) {
            if self.is_live(param) {
                self.mark(label);
            } else {
                self.nodes[param] =
                    Node { state: State::Passed, position, owner: Some(label), next: None };
                self.passed.push(param);
            }
        }
    }

    /// Marks what is needed by the values that were marked after they were passed.
    #[inline]
    fn spread(&mut self, module: &Module) {
        while let Some(value) = self.work.pop() {
            self.follow(module, value);
        }
    }

    fn follow(&mut self, module: &Module, value: Value) {
        let Node { owner, position, next, .. } = self.nodes[value];
        owner.into_iter().for_each(|owner| self.mark(owner));
        let (op, mut needed) = (module[value].op, module.operands(value));
        match op {
            Op::Label => return self.mark_chain(next, Some),
            Op::Local => self.mark_chain(next, Some),
            Op::Param => {
                let edges = owner.and_then(|label| self.nodes[label].next);
                self.mark_chain(edges, |edge| module.args(edge).get(position as usize).copied());
            }
            // An edge needs its label, but its arguments only for the parameters that are needed.
            _ if let Some(label) = op.label_position() => needed = &needed[..=label],
            _ => {}
        }
        needed.iter().for_each(|&operand| self.mark(operand));
    }

    fn mark_chain(&mut self, mut next: Option<Value>, needed: impl Fn(Value) -> Option<Value>) {
        while let Some(inst) = next {
            needed(inst).into_iter().for_each(|value| self.mark(value));
            next = self.nodes[inst].next;
        }
    }

    /// Marks the reads that must stay though nothing needs their values. Gives those of shared memory
    /// that only keep their loop, as it may be waiting on them.
    fn keep_reads(&mut self, module: &Module, cx: &mut Context) -> Vec<Value> {
        self.spread(module);
        let mut polls = Vec::new();
        while let Some((read, in_loop)) = self.reads.pop() {
            if self.is_live(read) {
                continue;
            }
            let effects = cx.memory.effects(module, read);
            if effects.has_side_effects || (effects.polls && in_loop.is_some()) {
                self.mark(read);
            } else if let Some(in_loop) =
                in_loop.filter(|_| effects.reads.contains(AliasClasses::SHARED))
            {
                polls.push(read);
                self.mark(in_loop);
            }
        }
        self.spread(module);
        polls
    }

    /// Draws fuel for each dead value, users first, and keeps those that it does not get any for.
    /// Gives whether it drew any.
    fn draw_fuel(&mut self, module: &Module, cx: &mut Context) -> bool {
        let mut has_drawn = false;
        for position in 0..self.passed.len() {
            match self.passed[position] {
                value if self.is_live(value) => {}
                value if cx.spend(&PASS, "dead", module, value) => has_drawn = true,
                value => self.mark(value),
            }
        }
        self.passed.clear();
        self.spread(module);
        has_drawn
    }

    /// Gives whether a region was left with nothing to do but its exit.
    fn sweep(&self, module: &mut Module, body: &mut Vec<Value>) -> bool {
        let (mut was_emptied, mut is_bare, mut has_lost) = (false, false, false);
        let (mut labels, mut len) = (Vec::new(), 0);
        for position in 0..body.len() {
            let inst = body[position];
            let op = module[inst].op;
            if !self.is_live(inst) && !self.stays_with_construct(op, inst) {
                has_lost = true;
                continue;
            }
            (body[len], len) = (inst, len + 1);
            if op.is_control() {
                was_emptied |= op == Op::Exit && is_bare && has_lost;
                labels.extend(self.drop_dead_args(module, inst));
            }
            (is_bare, has_lost) = (matches!(op, Op::If | Op::Else), false);
        }
        body.truncate(len);
        for label in labels {
            let mut params = SmallVec::<[Value; 16]>::from(module.params(label));
            params.retain(|param| self.is_live(*param));
            module.set_operands(label, &params);
        }
        was_emptied
    }

    /// Markers and terminators stay with the construct that they stand in.
    fn stays_with_construct(&self, op: Op, inst: Value) -> bool {
        op.is_control()
            && !op.opens()
            && !matches!(op, Op::ExitIf | Op::ExitUnless)
            && self.nodes[inst].owner.is_some_and(|construct| self.is_live(construct))
    }

    /// Gives the label of an edge, if that has a dead parameter.
    fn drop_dead_args(&self, module: &mut Module, inst: Value) -> Option<Value> {
        let (label, [_, ..]) = module.edge(inst)? else { return None };
        let params = module.params(label);
        if params.iter().all(|&param| self.is_live(param)) {
            return None;
        }
        let kept: SmallVec<[bool; 16]> = params.iter().map(|&param| self.is_live(param)).collect();
        module.retain_args(inst, |position| kept[position]);
        Some(label)
    }
}
