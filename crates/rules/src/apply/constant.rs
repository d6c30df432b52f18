//! Computes guards, and the constants of a replacement.

use lapidary_ir::eval::{self, Controls, Format, Operand};
use lapidary_ir::{Class, Flags, Op};
use smallvec::SmallVec;

use super::query::{about_constant, about_value};
use super::{MatchState, Matcher, Target};
use crate::kind::MAX_LANES;
use crate::{Kind, LaneUse, Node, NodeId, Query, lane_counts, lane_use};

/// A constant, in the lanes of the operation that uses it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constant {
    pub kind: Kind,
    /// Those past `len` repeat the first.
    pub lanes: [u64; MAX_LANES],
    /// 1 if all are equal, and then it stands for any number.
    pub len: u8,
}

impl Constant {
    pub fn new(kind: Kind, lanes: [u64; MAX_LANES], len: u8) -> Self {
        Self { kind, lanes, len: if lanes == [lanes[0]; MAX_LANES] { 1 } else { len } }
    }

    fn splat(kind: Kind, lane: u64) -> Self {
        Self { kind, lanes: [lane & eval::mask(kind.bits()); MAX_LANES], len: 1 }
    }

    fn try_map(mut self, kind: Kind, f: impl Fn(u64) -> Option<u64>) -> Option<Self> {
        for lane in &mut self.lanes {
            *lane = f(*lane)? & eval::mask(kind.bits());
        }
        Some(Self::new(kind, self.lanes, self.len))
    }
}

impl MatchState {
    pub(super) fn kind(&self, node: &Node) -> Kind {
        self.kinds[node.ty()].only().expect("the pattern settles every type")
    }
}

impl Matcher<'_> {
    /// Whether a guard is true in every lane. A later guard is often dear, and seldom reached.
    pub(super) fn holds(&mut self, guard: NodeId, state: &MatchState) -> bool {
        match *self.set.node(guard) {
            Node::Expression { op: Op::And, args: [first, second, ..], .. } => {
                self.holds(first, state) && self.holds(second, state)
            }
            Node::Constant { literal, .. } => literal.bits(Kind::Bool) == 1,
            _ => self.constant(guard, state).is_some_and(|guard| guard.lanes == [1; MAX_LANES]),
        }
    }

    /// The value of a constant node, unless it is undefined or the node is no constant.
    pub(super) fn constant(&mut self, id: NodeId, state: &MatchState) -> Option<Constant> {
        let node = self.set.node(id);
        let kind = state.kind(node);
        match *node {
            Node::Constant { literal, .. } => Some(Constant::splat(kind, literal.bits(kind))),
            Node::Variable { slot, .. } | Node::Named { slot, .. } => {
                let view = self.variables[usize::from(slot)];
                Some(Constant::new(kind, view.bits(self.module)?, view.len))
            }
            Node::Option { bits, .. } => Some(Constant::splat(
                kind,
                self.env.target.contains(Target::from_bits_retain(bits)).into(),
            )),
            Node::Query { query, arg, .. } => self.query(query, arg, kind, state),
            Node::Expression { op, .. } if let &[a, b] = node.children() => {
                let args = [self.constant(a, state)?, self.constant(b, state)?];
                self.compute(op, kind, &args, state)
            }
            Node::Expression { op, .. } => {
                let mut args = SmallVec::<[Constant; 4]>::new();
                for &arg in node.children() {
                    args.push(self.constant(arg, state)?);
                }
                self.compute(op, kind, &args, state)
            }
        }
    }

    pub(super) fn compute(
        &self,
        op: Op,
        kind: Kind,
        args: &[Constant],
        state: &MatchState,
    ) -> Option<Constant> {
        // Most guards only compare bounds or masks, and most of those fail.
        if let &[a, b] = args
            && (a.len, b.len) == (1, 1)
            && let Some(lane) = simple(op, a.lanes[0], b.lanes[0], a.kind)
        {
            return Some(Constant::splat(kind, lane));
        }
        let (result, slots) = op.typing();
        let widest = args.iter().map(|arg| arg.len).max()?;
        let len = |slot| match lane_use(op, slot) {
            LaneUse::Each => Some(widest),
            LaneUse::One => Some(1),
            LaneUse::Whole => {
                Some(self.vector_len(state)).filter(|len| lane_counts(op).contains(len))
            }
        };
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for (arg, &slot) in args.iter().zip(slots) {
            let len = len(slot).filter(|&len| [1, len].contains(&arg.len))?;
            operands.push(Operand { shape: arg.kind.shape(len), lanes: &arg.lanes[..len.into()] });
        }
        if op == Op::Bitcast && args[0].kind.bits() != kind.bits() {
            return None;
        }
        let shape = kind.shape(len(result)?);
        let result =
            eval::evaluate(op, Flags::empty(), shape, &operands, Controls::default()).ok()?;
        let lanes = [0, 1, 2, 3].map(|lane| *result.get(lane).unwrap_or(&result[0]));
        let is_lost = |lane: usize| {
            kind.class() == Class::Float && is_out_of_range(op, kind, args, lane, lanes[lane])
        };
        (result.undefined == 0 && !(0..result.len()).any(is_lost))
            .then(|| Constant::new(kind, lanes, shape.lanes))
    }

    fn query(
        &mut self,
        query: Query,
        arg: NodeId,
        kind: Kind,
        state: &MatchState,
    ) -> Option<Constant> {
        let node = self.set.node(arg);
        let of = state.kind(node);
        let view = match *node {
            Node::Variable { slot, .. } => Some(self.variables[usize::from(slot)]),
            _ => None,
        };
        let value = view.map(|view| view.whole.unwrap_or(view.source));
        let answer = match (query, self.constant(arg, state)) {
            (Query::Width, _) => of.bits().into(),
            (Query::Once, _) => {
                [value?, view?.source].iter().all(|&value| self.host.is_used_once(value)).into()
            }
            (_, Some(constant)) => {
                return constant.try_map(kind, |lane| about_constant(query, lane, of));
            }
            (_, None) => about_value(query, self.host, self.module, value?, of)?,
        };
        Some(Constant::splat(kind, answer))
    }
}

/// The usual operations of guards, which need no evaluator. `a` is of this kind. The result may have
/// bits beyond its width.
#[inline]
pub(super) fn simple(op: Op, a: u64, b: u64, kind: Kind) -> Option<u64> {
    let bits = kind.bits();
    let float = |lane| Format::ieee(bits).decode(lane);
    Some(match op {
        Op::IAnd => a & b,
        Op::IOr => a | b,
        Op::IAdd => a.wrapping_add(b),
        Op::Shl if b < bits.into() => a << b,
        Op::UShr if b < bits.into() => a >> b,
        Op::IEq => (a == b).into(),
        Op::INe => (a != b).into(),
        Op::ULt => (a < b).into(),
        Op::ULe => (a <= b).into(),
        Op::SLt => (eval::signed(a, bits) < eval::signed(b, bits)).into(),
        Op::SLe => (eval::signed(a, bits) <= eval::signed(b, bits)).into(),
        Op::FLt => (float(a) < float(b)).into(),
        Op::FLe => (float(a) <= float(b)).into(),
        _ => return None,
    })
}

/// Whether a float left the normal numbers on the way: `x * 1e30 * 1e30` is not `x * inf`.
fn is_out_of_range(op: Op, kind: Kind, args: &[Constant], lane: usize, result: u64) -> bool {
    let format = Format::ieee(kind.bits());
    let value = format.decode(result);
    let is_zero = |arg: &Constant| arg.lanes[lane] & !format.sign() == 0;
    let underflowed = value == 0.0
        && matches!(op, Op::FMul | Op::FDiv | Op::Pow | Op::Exp | Op::Exp2)
        && !args.iter().any(is_zero);
    !value.is_finite() || format.is_denormal(result) || underflowed
}
