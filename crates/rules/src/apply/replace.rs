//! Builds a replacement.

use lapidary_ir::{Op, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::constant::Constant;
use super::{MatchState, Matcher};
use crate::kind::{MAX_LANES, is_resize};
use crate::view::{View, lane_count};
use crate::{Kind, Kinds, Node, NodeId, lane_counts, lane_use};

/// A value that is not yet spread over the lanes that its user wants.
#[derive(Clone, Copy)]
enum Built {
    Constant(Constant),
    Lanes(Kind, View),
}

impl Built {
    fn kind(&self) -> Kind {
        match *self {
            Self::Constant(Constant { kind, .. }) | Self::Lanes(kind, _) => kind,
        }
    }
}

impl Matcher<'_> {
    /// Ends a match. A rule must not make the code longer than its text says, as it would where
    /// matched instructions have other uses, or where swizzles have to be made.
    pub(super) fn replace(&mut self, state: &MatchState) -> Option<Value> {
        if !self.holds(self.rule.guard, state) {
            return None;
        }
        let len = lane_count(self.module, self.root);
        let built = self.build(self.rule.replacement, len, state);
        let result = built.and_then(|built| self.spread(built, len, state)).filter(|&result| {
            self.insts.len() <= usize::from(state.freed) + usize::from(self.rule.growth)
                && self.mark(result, state)
        });
        if result.is_none() {
            self.insts.drain(..).for_each(|inst| self.module.remove(inst));
        }
        result
    }

    pub(super) fn vector_len(&self, state: &MatchState) -> u8 {
        match state.vector_len {
            0 => lane_count(self.module, self.root),
            len => len,
        }
    }

    fn build(&mut self, id: NodeId, len: u8, state: &MatchState) -> Option<Built> {
        let node = self.set.node(id);
        let kind = state.kind(node);
        let op = match *node {
            Node::Expression { op, .. } => op,
            Node::Variable { slot, constant: false, .. } => {
                return Some(Built::Lanes(kind, self.variables[usize::from(slot)]));
            }
            _ => return self.constant(id, state).map(Built::Constant),
        };
        let (result, slots) = op.typing();
        let vector_len = self.vector_len(state);
        let len_of = |slot, len| lane_use(op, slot).lanes(len, vector_len);
        let (mut args, mut constants) =
            (SmallVec::<[Built; 4]>::new(), SmallVec::<[Constant; 4]>::new());
        for (&arg, &slot) in node.children().iter().zip(slots) {
            args.push(self.build(arg, len_of(slot, len), state)?);
            if let Some(&Built::Constant(constant)) = args.last() {
                constants.push(constant);
            }
        }
        let from = args[0].kind();
        if from == kind && (op == Op::Bitcast || is_resize(op)) {
            return Some(args[0]);
        }
        if constants.len() == args.len() {
            return self.compute(op, kind, &constants, state).map(Built::Constant);
        }
        let fits = match op {
            Op::Bitcast => from.bits() == kind.bits(),
            _ => op.is_lanewise() || lane_counts(op).contains(&vector_len),
        };
        if !fits || op.traits().intersects(self.env.barred) {
            return None;
        }

        // What is the same in every lane is computed once.
        let len = if args.iter().all(|arg| self.is_scalar(arg)) { 1 } else { len };
        let (mut op, mut scalar) = (op, None);
        if op == Op::FMul && len > 1 && args.iter().any(|arg| self.is_scalar(arg)) {
            if !self.is_scalar(&args[1]) {
                args.swap(0, 1);
            }
            (op, scalar) = (Op::VectorTimesScalar, Some(1));
        } else if op == Op::Select && self.env.scalar_select && self.is_scalar(&args[0]) {
            scalar = Some(0);
        }
        let mut operands = SmallVec::<[Value; 4]>::new();
        for (position, (&arg, &slot)) in args.iter().zip(slots).enumerate() {
            let len = if scalar == Some(position) { 1 } else { len_of(slot, len) };
            operands.push(self.spread(arg, len, state)?);
        }
        let len = len_of(result, len);
        let ty = self.ty(kind, len, state)?;
        Some(Built::Lanes(kind, View::of(self.emit(op, ty, &operands), len)))
    }

    /// Whether one scalar that is at hand stands for all its lanes.
    fn is_scalar(&self, built: &Built) -> bool {
        match *built {
            Built::Constant(constant) => constant.len == 1,
            Built::Lanes(kind, view) => match view.bits(self.module) {
                Some(lanes) => Constant::new(kind, lanes, view.len).len == 1,
                None => {
                    lane_count(self.module, view.source) == 1
                        || (view.len == 1 && view.whole.is_some())
                }
            },
        }
    }

    /// A type, unless the module may lack the capability for it.
    fn ty(&mut self, kind: Kind, len: u8, state: &MatchState) -> Option<Type> {
        let root = self.module[self.root].ty;
        if self.module.types.shape(root) == kind.shape(len) {
            return Some(root);
        }
        let basic = Kinds::BOOL | Kind::I32.into() | Kind::F32.into();
        ((state.matched | basic) & self.env.usable)
            .has(kind)
            .then(|| kind.ty(&mut self.module.types, len))
    }

    /// A value of exactly `len` lanes.
    fn spread(&mut self, built: Built, len: u8, state: &MatchState) -> Option<Value> {
        let (kind, view) = match built {
            Built::Constant(constant) => return self.intern(constant, len, state),
            Built::Lanes(kind, view) => (kind, view),
        };
        if let Some(whole) = view.whole.filter(|_| view.len == len) {
            return Some(whole);
        }
        if let Some(lanes) = view.bits(self.module) {
            return self.intern(Constant::new(kind, lanes, view.len), len, state);
        }
        if view.len != len && !view.is_uniform() {
            return None;
        }
        let count = lane_count(self.module, view.source);
        if (count, len) == (1, 1) || (view.len == len && view.is_all_of(count)) {
            return Some(view.source);
        }
        let (op, copies, picked) = match (count, len) {
            (1, _) => (Op::Construct, len, 0),
            (_, 1) => (Op::Extract, 1, 1),
            _ => (Op::Shuffle, 2, len),
        };
        let mut operands: SmallVec<[Value; 6]> = smallvec![view.source; copies.into()];
        operands.extend(
            view.lanes[..picked.into()].iter().map(|&lane| self.module.literal(lane.into())),
        );
        let ty = self.ty(kind, len, state)?;
        Some(self.emit(op, ty, &operands))
    }

    fn intern(&mut self, constant: Constant, len: u8, state: &MatchState) -> Option<Value> {
        let ty = self.ty(constant.kind, len, state)?;
        if constant.len == 1 {
            return Some(self.module.splat(ty, constant.lanes[0]));
        }
        let lane = self.module.types.lane(ty);
        let members: [Value; MAX_LANES] = constant.lanes.map(|bits| self.module.scalar(lane, bits));
        (constant.len == len).then(|| self.module.composite(ty, &members[..len.into()]))
    }

    fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let module = &mut *self.module;
        let is_same = |&&inst: &&Value| {
            (module[inst].op, module[inst].ty, module.operands(inst)) == (op, ty, operands)
        };
        if let Some(&inst) = self.insts.iter().find(is_same) {
            return inst;
        }
        let inst = module.add(op, ty, operands);
        module.copy_line(self.root, inst);
        self.insts.push(inst);
        inst
    }
}
