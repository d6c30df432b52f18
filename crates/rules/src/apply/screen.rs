//! Turns away a rule that plainly does not apply, before the matcher is set up for it.
//!
//! Nine in ten of the rules that the index finds fail, on an inner operand or on their guard. This
//! follows only operations and kinds, and computes guards on one lane. It knows nothing of lanes or
//! marks, and lets through whatever it cannot decide, so no rewrite rests on it.

use lapidary_ir::eval::mask;
use lapidary_ir::{Module, Op, Value};

use super::query::{about_constant, about_value};
use super::{Host, constant::simple};
use crate::table::MAX_VARIABLES;
use crate::view::{commutes, operation, source};
use crate::{Kind, MAX_TYPES, Node, NodeId, Query, Rule, RuleSet};

/// False only if the rule does not apply to `root`, with its first two operands in either of these orders.
#[inline]
pub(super) fn may_apply(
    set: &RuleSet,
    rule: &Rule,
    module: &Module,
    root: Value,
    orders: [bool; 2],
    host: &mut dyn Host,
) -> bool {
    let (variables, typed) = ([root; MAX_VARIABLES], [root; MAX_TYPES]);
    let mut screen = Screen { set, rule, module, host, variables, typed };
    screen.operation(set.node(rule.pattern), root, orders, 0, None)
}

struct Screen<'a> {
    set: &'a RuleSet,
    rule: &'a Rule,
    module: &'a Module,
    host: &'a mut dyn Host,
    /// The operands that the variables met, swizzles included.
    variables: [Value; MAX_VARIABLES],
    /// A value of each type that the pattern has.
    typed: [Value; MAX_TYPES],
}

/// The operands of one instruction that are still to be looked at, and then those of its users.
struct Pending<'a> {
    nodes: &'a [NodeId],
    values: &'a [Value],
    rest: Option<&'a Pending<'a>>,
}

impl Screen<'_> {
    #[inline(always)]
    fn operation(
        &mut self,
        node: &Node,
        inst: Value,
        orders: [bool; 2],
        bound: u8,
        rest: Option<&Pending>,
    ) -> bool {
        let (nodes, values) = (node.children(), self.module.operands(inst));
        let swapped = || [values[1], values[0], values[values.len() - 1]];
        (orders[0] && self.operands(nodes, values, bound, rest))
            || (orders[1] && self.operands(nodes, &swapped(), bound, rest))
    }

    /// Variables are numbered as they appear, so those below `bound` have their values.
    fn operands(
        &mut self,
        nodes: &[NodeId],
        values: &[Value],
        mut bound: u8,
        rest: Option<&Pending>,
    ) -> bool {
        let module = self.module;
        let is_constant = |value: Value| matches!(module[value].op, Op::Scalar | Op::Composite);
        for (position, (&id, &operand)) in nodes.iter().zip(values).enumerate() {
            let mut node = self.set.node(id);
            self.typed[node.ty()] = operand;
            if let Node::Named { slot, .. } | Node::Variable { slot, .. } = *node
                && slot >= bound
            {
                (self.variables[usize::from(slot)], bound) = (operand, slot + 1);
                match *node {
                    Node::Named { inner, .. } => node = self.set.node(inner),
                    Node::Variable { constant: false, .. } => continue,
                    _ => {}
                }
            }
            let value = source(module, operand);
            let fits = match *node {
                Node::Expression { op, .. } if operation(module[value].op) == op => {
                    let (nodes, values) = (&nodes[position + 1..], &values[position + 1..]);
                    let rest = if nodes.is_empty() {
                        rest
                    } else {
                        Some(&Pending { nodes, values, rest })
                    };
                    return self.operation(node, value, [true, commutes(op)], bound, rest);
                }
                Node::Expression { .. } => false,
                Node::Variable { slot, constant: false, .. } => {
                    is_constant(value) || source(module, self.variables[usize::from(slot)]) == value
                }
                Node::Constant { literal, .. } if let Some(bits) = uniform_bits(module, value) => {
                    self.kind(node).is_some_and(|kind| bits == literal.bits(kind))
                }
                _ => is_constant(value),
            };
            if !fits {
                return false;
            }
        }
        match rest {
            Some(pending) => self.operands(pending.nodes, pending.values, bound, pending.rest),
            None => self.holds(self.rule.guard) != Some(false),
        }
    }

    /// Whether a guard is true in every lane or false in every lane, if that is simple to say.
    fn holds(&mut self, guard: NodeId) -> Option<bool> {
        match *self.set.node(guard) {
            Node::Expression { op: op @ (Op::And | Op::Or), args: [a, b, ..], .. } => {
                let deciding = op == Op::Or;
                match self.holds(a) {
                    Some(first) if first == deciding => Some(first),
                    first => self.holds(b).filter(|&second| first.is_some() || second == deciding),
                }
            }
            Node::Expression { op, args: [a, b, ..], .. } if op.is_comparison() => {
                let kind = self.kind(self.set.node(a))?;
                simple(op, self.lane(a, kind)?, self.lane(b, kind)?, kind).map(|truth| truth == 1)
            }
            _ => self.lane(guard, Kind::Bool).map(|truth| truth == 1),
        }
    }

    /// What a part of the guard, which is of this kind, is in every lane.
    fn lane(&mut self, id: NodeId, kind: Kind) -> Option<u64> {
        let lane = match *self.set.node(id) {
            Node::Constant { literal, .. } => literal.bits(kind),
            Node::Variable { slot, .. } => {
                uniform_bits(self.module, source(self.module, self.variables[usize::from(slot)]))?
            }
            Node::Query { query, arg, .. } => self.query(query, arg)?,
            Node::Expression { op: Op::INot, args: [a, ..], .. } => !self.lane(a, kind)?,
            Node::Expression {
                op: op @ (Op::IAnd | Op::IOr | Op::IAdd), args: [a, b, ..], ..
            } => simple(op, self.lane(a, kind)?, self.lane(b, kind)?, kind)?,
            Node::Expression { op: op @ (Op::Shl | Op::UShr), args: [a, b, ..], .. } => {
                let count = self.lane(b, self.kind(self.set.node(b))?)?;
                simple(op, self.lane(a, kind)?, count, kind)?
            }
            _ => return None,
        };
        Some(lane & mask(kind.bits()))
    }

    fn query(&mut self, query: Query, arg: NodeId) -> Option<u64> {
        let (module, node) = (self.module, self.set.node(arg));
        let Node::Variable { slot, .. } = *node else {
            let of = self.kind(node)?;
            return about_constant(query, self.lane(arg, of)?, of);
        };
        let operand = self.variables[usize::from(slot)];
        let value = source(module, operand);
        match query {
            Query::Once => (!self.host.is_used_once(value)).then_some(0),
            _ if module[value].op.is_constant() => {
                about_constant(query, uniform_bits(module, value)?, self.kind(node)?)
            }
            _ => {
                let of = self.kind(node)?;
                about_value(query, self.host, module, operand, of)
            }
        }
    }

    #[inline]
    fn kind(&self, node: &Node) -> Option<Kind> {
        let (module, ty) = (self.module, node.ty());
        self.rule.kinds[ty]
            .only()
            .or_else(|| Kind::of(module.types.shape(module[self.typed[ty]].ty)))
    }
}

/// The bits that a constant scalar or vector has in every lane.
#[inline]
fn uniform_bits(module: &Module, value: Value) -> Option<u64> {
    match (module[value].op, module.operands(value)) {
        (Op::Composite, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
            module.bits(*first)
        }
        _ => module.bits(value),
    }
}
