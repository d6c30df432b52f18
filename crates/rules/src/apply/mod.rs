//! Matches rules against an instruction.
//!
//! The operands still to be matched are a list on the call stack, and the guard and the
//! replacement are tried at its end. So a failure anywhere, even there, falls back to the last
//! operation whose operands can change places.

mod constant;
mod host;
mod marks;
mod query;
mod replace;
mod screen;

use lapidary_ir::float::{Mode, PERMISSIONS};
use lapidary_ir::{Flags, Module, Op, Value};
use smallvec::SmallVec;

pub use host::{Environment, Host, Target};
use marks::Precisions;

use crate::kind::MAX_LANES;
use crate::table::MAX_VARIABLES;
use crate::view::{View, commutes, lane_count, operation};
use crate::{Kind, Kinds, LaneUse, MAX_TYPES, Node, NodeId, Rule, RuleSet, lane_use};

/// What a rule gives in place of an instruction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewrite {
    /// Which rule of the set.
    pub rule: usize,
    /// New instructions, which are in no body yet, each after those that it uses.
    pub insts: SmallVec<[Value; 4]>,
    /// The value that stands for the old instruction: the last new one, if there are any.
    pub result: Value,
}

impl RuleSet {
    /// Applies the first rule that fits `inst`, whose operands are resolved. The caller puts the new
    /// instructions before it and replaces it, or drops them.
    #[inline]
    pub fn rewrite(
        &self,
        module: &mut Module,
        inst: Value,
        env: &Environment,
        host: &mut dyn Host,
    ) -> Option<Rewrite> {
        if !module[inst].op.is_arithmetic() {
            return None;
        }
        self.index.candidates(module, inst).iter().find_map(|candidate| {
            let (index, rule) = (candidate.rule.into(), &self.rules[usize::from(candidate.rule)]);
            let may_apply = (!rule.fast || env.floats.mode() == Mode::Fast)
                && screen::may_apply(self, rule, module, inst, candidate.orders, host);
            may_apply.then(|| self.apply(index, module, inst, env, host))?
        })
    }

    fn apply(
        &self,
        index: usize,
        module: &mut Module,
        root: Value,
        env: &Environment,
        host: &mut dyn Host,
    ) -> Option<Rewrite> {
        let (rule, len) = (&self.rules[index], lane_count(module, root));
        if usize::from(len) > MAX_LANES || !host.is_enabled(index) {
            return None;
        }
        let view = View::of(root, len);
        let state = MatchState {
            kinds: rule.kinds,
            matched: Kinds::empty(),
            bound: 0,
            vector_len: 0,
            freed: 0,
            needs: rule.needs,
            permissions: PERMISSIONS,
            on_any: Flags::empty(),
            precisions: Precisions::default(),
        };
        let (variables, insts) = ([view; MAX_VARIABLES], SmallVec::new());
        let mut matcher = Matcher { set: self, rule, module, root, env, host, variables, insts };
        let result = matcher.node(rule.pattern, view, true, state, None)?;
        Some(Rewrite { rule: index, insts: matcher.insts, result })
    }
}

struct Matcher<'a> {
    set: &'a RuleSet,
    rule: &'a Rule,
    module: &'a mut Module,
    root: Value,
    env: &'a Environment,
    host: &'a mut dyn Host,
    /// Valid where [`MatchState::bound`] says so.
    variables: [View; MAX_VARIABLES],
    insts: SmallVec<[Value; 4]>,
}

/// What a match has gathered so far. It is passed by value, so backtracking undoes nothing.
#[derive(Clone, Copy)]
struct MatchState {
    /// What each type may still be. At the end of the pattern, one kind each.
    kinds: [Kinds; MAX_TYPES],
    /// The kinds that were met, which the module is therefore known to support.
    matched: Kinds,
    /// A bit for each variable that has a value.
    bound: u8,
    /// How many lanes the whole vectors have, or 0 before the first.
    vector_len: u8,
    /// How many instructions lose their last use.
    freed: u8,
    needs: Flags,
    /// The float permissions that all matched instructions have.
    permissions: Flags,
    /// The flags of any matched instruction.
    on_any: Flags,
    precisions: Precisions,
}

/// The operands of one instruction that are still to be matched, and then those of its users.
#[derive(Clone, Copy)]
struct Pending<'a> {
    nodes: &'a [NodeId],
    views: &'a [View],
    /// Whether that instruction loses its last use.
    dies: bool,
    rest: Option<&'a Pending<'a>>,
}

impl Matcher<'_> {
    fn next(&mut self, state: MatchState, pending: Option<&Pending>) -> Option<Value> {
        match pending {
            Some(&Pending { nodes: [node, nodes @ ..], views: [view, views @ ..], dies, rest }) => {
                self.node(*node, *view, dies, state, Some(&Pending { nodes, views, dies, rest }))
            }
            Some(finished) => self.next(state, finished.rest),
            None => self.replace(&state),
        }
    }

    /// Matches one node, then all that is pending. `dies` says whether the value's user goes away.
    fn node(
        &mut self,
        id: NodeId,
        mut view: View,
        mut dies: bool,
        mut state: MatchState,
        pending: Option<&Pending>,
    ) -> Option<Value> {
        let (module, node) = (&*self.module, self.set.node(id));
        let shape = module.types.shape(module[view.source].ty);
        let kind =
            Kind::of(shape).filter(|&kind| (state.kinds[node.ty()] & self.env.usable).has(kind))?;
        state.kinds[node.ty()] = kind.into();
        state.matched |= kind.into();

        let is_leaf = matches!(node, Node::Variable { .. } | Node::Named { kept: true, .. });
        loop {
            dies &= view.source == self.root || (!is_leaf && self.host.is_used_once(view.source));
            if !view.step_back(module) {
                break;
            }
            state.freed = state.freed.saturating_add(dies.into());
        }
        match *node {
            Node::Constant { literal, .. } => {
                (view.bits(module)? == [literal.bits(kind); MAX_LANES]).then_some(())?
            }
            Node::Variable { slot, constant, .. } => self.bind(slot, constant, view, &mut state)?,
            Node::Named { slot, inner, .. } => {
                self.bind(slot, false, view, &mut state)?;
                return self.node(inner, view, dies, state, pending);
            }
            Node::Expression { op, .. } => {
                return self.expression(op, node.children(), view, dies, state, pending);
            }
            Node::Query { .. } | Node::Option { .. } => unreachable!("a pattern asks nothing"),
        }
        self.next(state, pending)
    }

    fn bind(&mut self, slot: u8, constant: bool, view: View, state: &mut MatchState) -> Option<()> {
        let (module, old) = (&*self.module, &mut self.variables[usize::from(slot)]);
        if state.bound >> slot & 1 == 1 {
            let same = match view.bits(module) {
                Some(bits) => {
                    old.bits(module) == Some(bits)
                        && (old.len == view.len || bits == [bits[0]; MAX_LANES])
                }
                None => {
                    (old.source, old.lanes) == (view.source, view.lanes)
                        && (old.len == view.len || view.is_uniform())
                }
            };
            return same.then_some(());
        }
        // An undefined value may be another at each use, and a replacement may use it twice.
        if (constant || module[view.source].op.is_constant()) && view.bits(module).is_none() {
            return None;
        }
        *old = view;
        state.bound |= 1 << slot;
        Some(())
    }

    fn expression(
        &mut self,
        op: Op,
        nodes: &[NodeId],
        view: View,
        dies: bool,
        mut state: MatchState,
        rest: Option<&Pending>,
    ) -> Option<Value> {
        let (module, inst) = (&*self.module, view.source);
        // The root's `NON_UNIFORM` passes to its replacement. Another's would be lost.
        let barred = Flags::DECORATED | (Flags::NON_UNIFORM - module[self.root].flags);
        let (flags, count) = (module[inst].flags, lane_count(module, inst));
        state.permissions &= self.env.floats.permissions(module, inst);
        if operation(module[inst].op) != op
            || flags.intersects(barred)
            || !state.permissions.contains(state.needs)
        {
            return None;
        }
        state.on_any |= flags;
        state.precisions |= Precisions::of(module, inst);
        state.freed = state.freed.saturating_add(dies.into());

        let (result, slots) = op.typing();
        let mut take_whole = |len: u8| {
            let fits = usize::from(len) <= MAX_LANES && [0, len].contains(&state.vector_len);
            state.vector_len = len;
            fits.then_some(())
        };
        if lane_use(op, result) == LaneUse::Whole {
            take_whole(count).filter(|()| view.is_all_of(count))?;
        }
        let mut views = [view; 4];
        for ((place, &slot), &operand) in views.iter_mut().zip(slots).zip(module.operands(inst)) {
            let len = lane_count(module, operand);
            *place = match lane_use(op, slot) {
                LaneUse::Each if op == Op::Bitcast && len != count => return None,
                LaneUse::Each => view.operand(module, operand),
                LaneUse::One => View::of(operand, 1),
                LaneUse::Whole => take_whole(len).map(|()| View::of(operand, len))?,
            };
        }
        if let Some(result) = self.next(state, Some(&Pending { nodes, views: &views, dies, rest }))
        {
            return Some(result);
        }
        if !op.commutes() {
            // A device may take the minimum of NaNs, or of zeros, by position.
            state.needs |= Flags::NOT_NAN | Flags::NO_SIGNED_ZERO;
        }
        if !commutes(op) || !state.permissions.contains(state.needs) {
            return None;
        }
        views.swap(0, 1);
        self.next(state, Some(&Pending { nodes, views: &views, dies, rest }))
    }
}
