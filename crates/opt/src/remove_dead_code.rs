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
    /// The instructions that read memory, each with the loop around it.
    reads: Vec<(Value, Option<Value>)>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    cx.memory.summarise_calls(module, &mut cx.outlines);
    let (work, reads) = (Vec::with_capacity(128), Vec::with_capacity(64));
    let mut liveness = Liveness { nodes: module.table(), work, reads };
    for func in cx.functions(module) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        liveness.link(module, cx, &body);
        liveness.spread(module);
        let polls = liveness.keep_reads(module, cx);
        liveness.draw_fuel(module, cx, &body);
        let has_dead_poll = polls.into_iter().any(|poll| !liveness.nodes[poll].is_live);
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
            if op == Op::Local
                || !matches!(op.effect(), Effect::Read | Effect::Write | Effect::Control)
            {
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
                None if op == Op::Store => self.link_store(module, inst),
                None if op != Op::Load && cx.memory.effects(module, inst).has_side_effects => {
                    self.mark(inst)
                }
                None => self.reads.push((inst, loops.last().copied())),
            }
            if op.opens() {
                open.push(inst);
            }
            if let Some((label, _)) = module.edge(inst) {
                self.chain(label, inst);
            }
        }
    }

    fn link_store(&mut self, module: &Module, store: Value) {
        let variable = root(module, module.operands(store)[0]);
        match module[variable].op == Op::Local && access_qualifiers(module, store).is_empty() {
            true => self.chain(variable, store),
            false => self.mark(store),
        }
    }

    /// Marks the reads that must stay though nothing needs their values. Gives those of shared memory
    /// that only keep their loop, as it may be waiting on them.
    fn keep_reads(&mut self, module: &Module, cx: &mut Context) -> Vec<Value> {
        let mut polls = Vec::new();
        while let Some((read, in_loop)) = self.reads.pop() {
            if self.nodes[read].is_live {
                continue;
            }
            let effects = cx.memory.effects(module, read);
            if effects.has_side_effects || (effects.polls && in_loop.is_some()) {
                self.mark(read);
            } else if let Some(opener) =
                in_loop.filter(|_| effects.reads.contains(AliasClasses::SHARED))
            {
                polls.push(read);
                self.mark(opener);
            }
        }
        self.spread(module);
        polls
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
            let (op, mut needed) = (module[value].op, module.operands(value));
            match op {
                Op::Label => {
                    self.mark_chain(next, Some);
                    continue;
                }
                Op::Local => self.mark_chain(next, Some),
                Op::Param => {
                    let edges = owner.and_then(|label| self.nodes[label].next);
                    self.mark_chain(edges, |edge| {
                        module.args(edge).get(position as usize).copied()
                    });
                }
                // An edge needs its label, but its arguments only for the parameters that are needed.
                _ if let Some(label) = op.label_position() => needed = &needed[..=label],
                _ => {}
            }
            needed.iter().for_each(|&operand| self.mark(operand));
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
        let (mut labels, mut len) = (Vec::new(), 0);
        for position in 0..body.len() {
            let inst = body[position];
            let op = module[inst].op;
            if !self.nodes[inst].is_live && !self.stays_with_construct(op, inst) {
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
            params.retain(|param| self.nodes[*param].is_live);
            module.set_operands(label, &params);
        }
        was_emptied
    }

    /// Markers and terminators stay with the construct that they stand in.
    fn stays_with_construct(&self, op: Op, inst: Value) -> bool {
        op.is_control()
            && !op.opens()
            && !matches!(op, Op::ExitIf | Op::ExitUnless)
            && self.nodes[inst].owner.is_some_and(|opener| self.nodes[opener].is_live)
    }

    /// Gives the label of an edge, if that has a dead parameter.
    fn drop_dead_args(&self, module: &mut Module, inst: Value) -> Option<Value> {
        let (label, [_, ..]) = module.edge(inst)? else { return None };
        let params = module.params(label);
        if params.iter().all(|&param| self.nodes[param].is_live) {
            return None;
        }
        let kept: SmallVec<[bool; 16]> =
            params.iter().map(|&param| self.nodes[param].is_live).collect();
        module.retain_args(inst, |position| kept[position]);
        Some(label)
    }
}
