//! Removes what no effect depends on.
//!
//! All is dead until shown to be needed. An instruction needs its operands and the construct that
//! it stands in, a construct needs the exits that lead to its labels, a parameter needs its
//! arguments, and a local needs the stores to it. So values that only feed one another go, and with
//! them constructs that do nothing, loops included: a shader must end, so one that has no effect
//! cannot be told from one that is not there. A loop that may wait for another invocation has one.

use std::iter::successors;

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

#[derive(Clone, Copy, Default)]
struct Node {
    is_live: bool,
    /// Which parameter of its label it is.
    position: u32,
    /// The opener around an instruction or a label, or the label of a parameter.
    owner: Option<Value>,
    /// Links a label to its edges, and a local to its stores.
    next: Option<Value>,
}

struct Liveness {
    nodes: Table<Node>,
    work: Vec<Value>,
    /// The reads of shared memory that keep a loop, as it may be waiting on them.
    polls: Vec<Value>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    cx.memory.summarise_calls(module);
    let (nodes, work) = (module.table(), Vec::with_capacity(128));
    let mut liveness = Liveness { nodes, work, polls: Vec::new() };
    for func in cx.functions(module) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        liveness.link(module, cx, &body);
        liveness.spread(module);
        liveness.draw_fuel(module, cx, &body);
        let has_dead_poll = liveness.polls.drain(..).any(|poll| !liveness.nodes[poll].is_live);
        if liveness.sweep(module, &mut body) || has_dead_poll {
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

impl Liveness {
    #[inline]
    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.nodes[value].is_live, true) {
            self.work.push(value);
        }
    }

    fn chain(&mut self, head: Value, inst: Value) {
        self.nodes[inst].next = self.nodes[head].next.replace(inst);
    }

    /// Says what needs what, and marks the instructions that must stay.
    fn link(&mut self, module: &Module, cx: &mut Context, body: &[Value]) {
        let (mut open, mut loops) = (Vec::<Value>::new(), SmallVec::<[Value; 8]>::new());
        for &inst in body {
            let (op, owner) = (module[inst].op, open.last().copied());
            self.nodes[inst].owner = owner;
            if !matches!(op.effect(), Effect::Read | Effect::Write | Effect::Control) {
                continue;
            }
            match module.control(inst) {
                Some(Control::Leave) if op == Op::Unreachable && owner.is_some() => {}
                Some(Control::Leave) => self.mark(inst),
                Some(Control::End { label }) => {
                    let opener = open.pop().expect("the body verifies");
                    loops.truncate(loops.len() - usize::from(module[opener].op == Op::Loop));
                    self.place(module, label, opener);
                    // Nothing gets past it, and taking it out would change that.
                    if self.nodes[label].next.is_none() {
                        self.mark(opener);
                    }
                }
                Some(Control::Continuing { label }) => {
                    self.place(module, label, open[open.len() - 1]);
                }
                Some(Control::Case { label, .. }) => {
                    self.place(module, label, open[open.len() - 1]);
                    // No opener names this label, so nothing else asks for a conditional way in.
                    let mut edges = successors(self.nodes[label].next, |&it| self.nodes[it].next);
                    if edges.any(|edge| module[edge].op != Op::Exit) {
                        self.mark(label);
                    }
                }
                Some(Control::Loop { head, .. }) => {
                    self.place(module, head, inst);
                    loops.push(inst);
                }
                Some(_) => {}
                None => self.link_access(module, cx, inst, loops.last().copied()),
            }
            if op.opens() {
                open.push(inst);
            }
            if let Some((label, _)) = module.edge(inst) {
                self.chain(label, inst);
            }
        }
    }

    fn link_access(
        &mut self,
        module: &Module,
        cx: &mut Context,
        inst: Value,
        in_loop: Option<Value>,
    ) {
        if module[inst].op == Op::Store && access_qualifiers(module, inst).is_empty() {
            let variable = root(module, module.operands(inst)[0]);
            if module[variable].op == Op::Local {
                return self.chain(variable, inst);
            }
        }
        let effects = cx.memory.effects(module, inst);
        if effects.has_side_effects || (effects.polls && in_loop.is_some()) {
            self.mark(inst);
        } else if let Some(opener) =
            in_loop.filter(|_| effects.reads.contains(AliasClasses::SHARED))
        {
            self.polls.push(inst);
            self.mark(opener);
        }
    }

    fn place(&mut self, module: &Module, label: Value, opener: Value) {
        self.nodes[label].owner = Some(opener);
        for (position, &param) in (0..).zip(module.params(label)) {
            self.nodes[param] = Node { position, owner: Some(label), ..self.nodes[param] };
        }
    }

    fn spread(&mut self, module: &Module) {
        while let Some(value) = self.work.pop() {
            let Node { owner, position, next, .. } = self.nodes[value];
            owner.into_iter().for_each(|owner| self.mark(owner));
            match module[value].op {
                Op::Label | Op::Local => self.mark_chain(next, Some),
                Op::Param => {
                    let edges = owner.and_then(|label| self.nodes[label].next);
                    self.mark_chain(edges, |edge| {
                        module.args(edge).get(position as usize).copied()
                    });
                }
                _ => {}
            }
            let (op, operands) = (module[value].op, module.operands(value));
            // An edge needs its label, but its arguments only for the parameters that are needed.
            let needed = op.label_position().map_or(operands.len(), |label| label + 1);
            for &operand in operands[..needed].iter().filter(|_| op != Op::Label) {
                if !module[operand].op.is_constant() && !module[operand].op.is_immediate() {
                    self.mark(operand);
                }
            }
        }
    }

    fn mark_chain(&mut self, mut next: Option<Value>, needed: impl Fn(Value) -> Option<Value>) {
        while let Some(inst) = next {
            needed(inst).into_iter().for_each(|value| self.mark(value));
            next = self.nodes[inst].next;
        }
    }

    /// Draws fuel for each dead value, users first, and keeps those that it does not get any for.
    fn draw_fuel(&mut self, module: &Module, cx: &mut Context, body: &[Value]) {
        for &inst in body.iter().rev() {
            let op = module[inst].op;
            if self.nodes[inst].is_live && op.effect() != Effect::Control {
                continue;
            }
            let params = module.placed_label(inst).map_or(&[][..], |it| module.params(it));
            let own = (op.opens() || op.effect() != Effect::Control).then_some(&inst);
            for &value in params.iter().chain(own) {
                if !self.nodes[value].is_live && !cx.spend(&PASS, "dead", module, value) {
                    self.mark(value);
                }
            }
        }
        self.spread(module);
    }

    /// Gives whether a region was left with nothing to do but its exit.
    fn sweep(&self, module: &mut Module, body: &mut Vec<Value>) -> bool {
        let (mut was_emptied, mut is_bare, mut has_lost) = (false, false, false);
        let mut labels = Vec::new();
        body.retain(|&inst| {
            let (op, node) = (module[inst].op, self.nodes[inst]);
            // Markers and exits stay with the construct that they stand in.
            let is_part = op.effect() == Effect::Control && !op.opens();
            let stays = node.is_live
                || (is_part
                    && !matches!(op, Op::ExitIf | Op::ExitUnless)
                    && node.owner.is_some_and(|it| self.nodes[it].is_live));
            if !stays {
                has_lost = true;
                return false;
            }
            was_emptied |= op == Op::Exit && is_bare && has_lost;
            (is_bare, has_lost) = (matches!(op, Op::If | Op::Else), false);
            if let Some((label, [_, ..])) = module.edge(inst) {
                let is_live = |&param: &Value| self.nodes[param].is_live;
                let kept: SmallVec<[bool; 16]> = module.params(label).iter().map(is_live).collect();
                if kept.contains(&false) {
                    module.retain_args(inst, |position| kept[position]);
                    labels.push(label);
                }
            }
            true
        });
        for label in labels {
            let mut params = SmallVec::<[Value; 16]>::from(module.params(label));
            params.retain(|param| self.nodes[*param].is_live);
            module.set_operands(label, &params);
        }
        was_emptied
    }
}
