//! The loops of a body, and the shape of each.

use lapidary_ir::{Control, Module, Op, Value};
use smallvec::SmallVec;

use crate::trips::Counters;

/// A loop, by positions in its body.
#[derive(Clone, Default)]
pub struct Loop {
    pub start: usize,
    pub continuing: usize,
    pub end: usize,
    /// The loop around it.
    pub outer: Option<usize>,
    /// How many constructs are open inside it, itself included.
    pub depth: usize,
    /// The breaks that every iteration comes to.
    pub exits: SmallVec<[usize; 2]>,
    /// The first of those that is conditional, and that its counters decide.
    pub test: Option<usize>,
    pub breaks: u32,
    /// The statement at its top level that holds its first `continue`.
    pub first_continue: Option<usize>,
    /// Whether a `continue` stands in a `switch` or a `block`.
    pub continues_from_switch: bool,
}

/// Every loop, in the order in which they start.
pub fn find(module: &Module, body: &[Value]) -> Vec<Loop> {
    let (mut loops, mut open, mut innermost) = (Vec::<Loop>::new(), Vec::new(), None);
    for (position, &inst) in body.iter().enumerate() {
        let Some(control) = module.control(inst) else { continue };
        if module[inst].op.opens() {
            open.push(position);
        }
        if let Control::Loop { .. } = control {
            let (depth, outer) = (open.len(), innermost.replace(loops.len()));
            loops.push(Loop { start: position, outer, depth, ..Loop::default() });
        }
        let closed = if module[inst].op == Op::End { open.pop() } else { None };
        let Some(found) = innermost.map(|at| &mut loops[at]) else { continue };
        let (opener, within) = (body[found.start], open.get(found.depth..).unwrap_or_default());
        let &[end, continuing, ..] = module.operands(opener) else { continue };
        match control {
            Control::Continuing { .. } => found.continuing = position,
            Control::Exit { label } | Control::ExitIf { label, .. } if label == continuing => {
                found.first_continue.get_or_insert(*within.first().unwrap_or(&position));
                found.continues_from_switch |=
                    within.iter().any(|&at| module[body[at]].op != Op::If);
            }
            Control::Exit { label } | Control::ExitIf { label, .. } if label == end => {
                found.breaks += 1;
                if within.is_empty() && (found.first_continue.is_none() || found.continuing > 0) {
                    found.exits.push(position);
                }
            }
            Control::End { .. } if closed == Some(found.start) => {
                let counters = Counters::of(module, opener, body[position - 1]);
                found.test =
                    found.exits.iter().copied().find(|&at| counters.decide(module, body[at]));
                (found.end, innermost) = (position, found.outer);
            }
            _ => {}
        }
    }
    loops
}

impl Loop {
    pub fn counters(&self, module: &Module, body: &[Value]) -> Counters {
        Counters::of(module, body[self.start], body[self.end - 1])
    }

    fn defines(&self, module: &Module, body: &[Value], value: Value) -> bool {
        let params = |inst| module.placed_label(inst).map_or(&[][..], |it| module.params(it));
        !module[value].op.is_constant()
            && body[self.start..self.end]
                .iter()
                .any(|&it| it == value || params(it).contains(&value))
    }

    /// An exit that compares an induction variable with a bound. Neither that nor the step need be a
    /// constant, but the step is the same each time. A loop that has one ends by counting.
    pub fn bound_test(&self, module: &Module, body: &[Value]) -> Option<Value> {
        use Op::*;
        let (head, _) = module.edge(body[self.start])?;
        let carried = || module.params(head).iter().zip(module.args(body[self.end - 1]));
        let is_induction = |value: &Value| {
            carried().any(|(param, next)| {
                let steps =
                    matches!(module[*next].op, IAdd | ISub | FAdd | FSub | Shl | UShr | SShr);
                let operands = module.operands(*next);
                (value == param || value == next)
                    && steps
                    && operands.contains(param)
                    && operands.iter().all(|it| it == param || !self.defines(module, body, *it))
            })
        };
        self.exits.iter().map(|&at| body[at]).find(|&exit| match module.control(exit) {
            Some(Control::ExitIf { condition, .. }) => {
                module.operands(condition).iter().any(is_induction)
            }
            _ => false,
        })
    }
}
