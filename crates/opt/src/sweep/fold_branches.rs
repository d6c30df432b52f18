//! Takes the branch that a known condition chooses, and removes what is then left with no job.
//!
//! ```text
//! %r: u32 = if true {
//!   yield %a
//! } else {              =>    return %a
//!   yield %b
//! }
//! return %r
//! ```
//!
//! A condition is known if it is constant, or was tested on the way here. A construct with one
//! way through dissolves, a loop that never repeats becomes a block, and a parameter that always
//! gets one value is replaced by it. Every invocation still meets the same others everywhere.

use lapidary_ir::{Control, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Sweep;
use super::flow::{Ending, Frame};
use super::part::{Part, Parts, alone};
use lapidary_analysis::scopes::ScopeId;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "fold-branches",
    summary: "Take the branches that known conditions choose, and drop needless constructs",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::FOLD_BRANCHES);

/// How many levels of `and`, `or` and `not` a tested condition is taken apart.
const MAX_LOGIC_DEPTH: u32 = 4;

/// What each tested condition is, for as long as its scope is open.
#[derive(Default)]
pub struct Conditions(FxHashMap<Value, (bool, ScopeId)>);

impl Sweep<'_, '_> {
    /// Says that `condition` has this value from here to the end of the region.
    pub fn assume(&mut self, condition: Value, truth: bool) {
        self.assume_within(condition, truth, MAX_LOGIC_DEPTH);
    }

    fn assume_within(&mut self, condition: Value, truth: bool, depth: u32) {
        let condition = self.module.resolved(condition);
        if self.info.uses(condition) > 1 && self.known(condition).is_none() {
            self.conditions.0.insert(condition, (truth, self.scopes.here()));
        }
        match (self.module[condition].op, self.module.operands(condition), truth) {
            _ if depth == 0 => {}
            (Op::Not, &[inner], _) => self.assume_within(inner, !truth, depth - 1),
            (Op::And, &[a, b], true) | (Op::Or, &[a, b], false) => {
                self.assume_within(a, truth, depth - 1);
                self.assume_within(b, truth, depth - 1);
            }
            _ => {}
        }
    }

    fn known(&self, condition: Value) -> Option<bool> {
        if let Some(bits) = self.module.bits(condition) {
            return Some(bits != 0);
        }
        let &(truth, scope) = self.conditions.0.get(&condition)?;
        self.scopes.is_open(scope).then_some(truth)
    }

    /// Puts constants in place of the known conditions that a select or a logical operation uses.
    #[inline]
    pub fn use_known_conditions(&mut self, inst: Value) -> Option<Value> {
        for position in 0..self.module.operands(inst).len() {
            let operand = self.module.operands(inst)[position];
            if self.module[operand].ty == Type::BOOL
                && self.module[operand].op != Op::Scalar
                && let Some(truth) = self.known(operand)
                && self.spend(&PASS, "known-condition", inst)
            {
                self.module.operands_mut(inst)[position] = self.module.boolean(truth);
            }
        }
        None
    }

    /// Deals with the control instruction at `position` if it can be folded, and gives the position
    /// to go on from.
    pub fn fold_branch(
        &mut self,
        body: &[Value],
        position: usize,
        control: Control,
    ) -> Option<usize> {
        let inst = body[position];
        let is_decided = self.flow.frames.last().is_some_and(|frame| frame.is_decided);
        match control {
            Control::If { end, condition } if !self.info.has_conditional_exit(end) => {
                let truth = self.known(condition).filter(|_| self.spend(&PASS, "if", inst))?;
                let marker = if truth { position } else { self.info.next_marker(inst) };
                self.module.operands_mut(inst)[1] = self.module.boolean(true);
                self.open_decided(inst, body[marker]);
                Some(marker + 1)
            }
            Control::Switch { end, selector } => {
                let case = self.chosen_case(body, inst, selector)?;
                self.spend(&PASS, "switch", inst).then_some(())?;
                self.rewrite(inst, Op::Block, &[end]);
                self.open_decided(inst, body[case]);
                self.forward_args(body[case]);
                Some(case + 1)
            }
            Control::Else | Control::Case { .. } if is_decided => Some(self.info.next_marker(inst)),
            // Falling into the next case is the only way there.
            Control::Exit { label } if is_decided => {
                let next = body[position + 1];
                (self.module[next].op.divides() && self.module.edge(next)?.0 == label)
                    .then_some(())?;
                self.forward_args(inst);
                self.frame().marker = next;
                Some(position + 2)
            }
            Control::ExitIf { condition, when, .. } => {
                let is_taken = self.known(condition)? == when;
                // The back edge that follows must stay, so `dissolve` sees to this one.
                let ends_loop = self
                    .flow
                    .frames
                    .last()
                    .is_some_and(|it| self.module[it.marker].op == Op::Continuing);
                (!(is_taken && ends_loop) && self.spend(&PASS, "exit", inst)).then_some(())?;
                if !is_taken {
                    return Some(position + 1);
                }
                self.make_unconditional(inst);
                self.exit(inst);
                Some(self.skip_region(body))
            }
            Control::Continuing { .. } if self.frame().inner_exits.is_empty() => {
                let next = self.info.next_marker(inst);
                let may_skip =
                    next > position + 2 && self.spend(&PASS, "unreached-continuing", inst);
                (may_skip || self.flow.has_skipped).then_some(())?;
                self.divide(inst);
                let start = self.frame().start;
                let (head, _) = self.module.edge(self.out[start])?;
                let params = self.module.params(head).to_vec();
                let back_edge = self.module.add_control(Control::Exit { label: head }, &params);
                self.exit(back_edge);
                Some(next)
            }
            _ => None,
        }
    }

    fn open_decided(&mut self, opener: Value, marker: Value) {
        self.open(opener, marker, None);
        self.frame().is_decided = true;
        self.flow.has_skipped = true;
    }

    pub fn make_unconditional(&mut self, exit: Value) {
        self.module[exit].op = Op::Exit;
        self.module.retain_operands(exit, |position| position > 0);
    }

    /// Where the one case that can be entered starts.
    fn chosen_case(&self, body: &[Value], switch: Value, selector: Value) -> Option<usize> {
        let (mut at, mut chosen, mut has_cases) = (self.info.next_marker(switch), None, false);
        while let Some(Control::Case { label, selectors }) = self.module.control(body[at]) {
            if self.info.has_conditional_exit(label) {
                return None;
            }
            match selectors {
                Some(list) if self.module.operands(list).contains(&selector) => chosen = Some(at),
                None => chosen = chosen.or(Some(at)),
                Some(_) => {}
            }
            has_cases |= selectors.is_some();
            at = self.info.next_marker(body[at]);
        }
        chosen.filter(|_| !has_cases || self.module[selector].op == Op::Scalar)
    }

    /// Replaces the parameters that get the same value on every edge, if that is in scope here.
    pub fn drop_trivial_params(&mut self, label: Value, edges: &[Value]) {
        if self.module.params(label).is_empty() {
            return;
        }
        let params = SmallVec::<[Value; 8]>::from(self.module.params(label));
        for (position, &param) in params.iter().enumerate() {
            let module = &*self.module;
            let args = edges.iter().map(|&edge| module.resolved(module.args(edge)[position]));
            let mut args = args.filter(|&arg| arg != param && module[arg].op != Op::Undef);
            let only = match args.next() {
                Some(first) if self.sees(first) && args.all(|arg| arg == first) => first,
                None if self.is_selectable(param) => self.module.undef(module[param].ty),
                _ => continue,
            };
            if self.spend(&PASS, "trivial-parameter", param) {
                self.info.add_uses(only, -(edges.len() as i32));
                self.replace(param, only);
            }
        }
        let kept: SmallVec<[bool; 8]> =
            params.iter().map(|&it| self.module[it].op == Op::Param).collect();
        if kept.contains(&false) {
            edges.iter().for_each(|&edge| self.module.retain_args(edge, |position| kept[position]));
            self.module.retain_operands(label, |position| kept[position]);
        }
    }

    /// Takes away a construct that has just ended, if there is only one way through it.
    pub fn dissolve(&mut self, frame: &mut Frame) -> Ending {
        let opener = self.out[frame.start];
        if self.module[opener].op == Op::Loop {
            self.close_loop(frame);
        }
        let last = self.out[self.out.len() - 1];
        let is_straight = (frame.is_decided || self.module[opener].op == Op::Block)
            && frame.exits.iter().all(|&exit| exit == last);
        if !is_straight || !(frame.is_decided || self.spend(&PASS, "dissolve", opener)) {
            return Ending::Kept;
        }
        self.withdraw(opener);
        self.scopes.dissolve();
        if frame.exits.is_empty() {
            return Ending::Terminated;
        }
        self.out.pop();
        self.forward_args(last);
        Ending::Dissolved
    }

    /// Drops the parameters that a loop never changes, and makes a block of one that never repeats.
    fn close_loop(&mut self, frame: &mut Frame) {
        let (opener, back_edge) = (self.out[frame.start], self.out[self.out.len() - 1]);
        let Some(Control::Loop { head, end, .. }) = self.module.control(opener) else { return };
        if !frame.is_left_through_switch && self.cut_back_edge(frame) {
            self.forward_args(opener);
            self.module[opener].op = Op::Block;
            self.module.set_operands(opener, &[end]);
            return self.revisit();
        }
        // All that the loop defines is still in scope here, and must not replace a parameter.
        let count = self.module.params(head).len();
        self.scopes.pass(Control::Else);
        self.drop_trivial_params(head, &[opener, back_edge]);
        if self.module.params(head).len() < count {
            self.revisit();
        }
    }

    /// If the back edge is never taken, leaves the loop with only its first region.
    fn cut_back_edge(&mut self, frame: &mut Frame) -> bool {
        let (opener, marker) = (self.out[frame.start], self.out[frame.divider]);
        if frame.inner_exits.is_empty() {
            let may_cut = self.spend(&PASS, "loop-runs-once", opener);
            if may_cut {
                frame.exits.retain(|exit| !self.out[frame.divider..].contains(exit));
                self.out.truncate(frame.divider);
            }
            return may_cut;
        }
        let test = self.out[self.out.len() - 2];
        let Some(Control::ExitIf { condition, when, .. }) = self.module.control(test) else {
            return false;
        };
        let flows_in = frame.inner_exits[..] == [self.out[frame.divider - 1]];
        let is_bare = self.out.len() == frame.divider + 3;
        if self.module.bits(condition) != Some(when.into())
            || !(flows_in || is_bare)
            || !self.spend(&PASS, "loop-runs-once", opener)
        {
            return false;
        }
        self.out.pop();
        self.make_unconditional(test);
        if flows_in {
            self.forward_args(frame.inner_exits[0]);
            self.withdraw(frame.inner_exits[0]);
            self.withdraw(marker);
            return true;
        }
        // Each `continue` goes straight to the end.
        let params = self.module.params(self.module.operands(marker)[0]).to_vec();
        for &exit in &frame.inner_exits {
            let (given, wanted) = (self.module.args(exit), self.module.args(test));
            let pass_on =
                |arg: &Value| params.iter().position(|it| it == arg).map_or(*arg, |at| given[at]);
            let mut operands = self.module.operands(exit).to_vec();
            operands.truncate(operands.len() - given.len() - 1);
            operands.extend([frame.end].into_iter().chain(wanted.iter().map(pass_on)));
            self.module.set_operands(exit, &operands);
        }
        frame.exits.pop();
        frame.exits.extend(frame.inner_exits.drain(..));
        self.out.truncate(frame.divider);
        true
    }
}
