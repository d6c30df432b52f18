//! Expressions: a value of any type that is asked for.

use lapidary_ir::{Class, Effect, Op, Type, TypeKind, Value};

use super::types::{contains, members};
use super::{Generator, Item};

/// How deep an expression goes.
const DEPTH: u32 = 3;

type Maker<G> = fn(&mut G, Type) -> Option<Value>;

impl Generator<'_> {
    /// A value for storage of type `ty`. It shrinks to zero.
    pub(super) fn value(&mut self, ty: Type) -> Value {
        let ty = self.module.types.signless(ty);
        self.depth += 1;
        let value = self.part(|this| {
            let room = DEPTH.saturating_sub(this.depth);
            let makers: [(u32, Maker<Self>); 9] = [
                (this.style.constants, |this, ty| Some(this.constant(ty))),
                (30, Self::reuse),
                (this.style.memory, Self::load),
                (10, Self::extract),
                (8, Self::recompute),
                (25 * room, Self::arithmetic),
                (15 * room, Self::assemble),
                (4 * room, Self::select),
                (3 * room, |this, ty| this.call(Some(ty))),
            ];
            let made = this.dice.weighted(&makers)(this, ty);
            let made = made.or_else(|| this.reuse(ty)).or_else(|| this.load(ty));
            let made =
                made.map(|value| this.offer_value(value)).unwrap_or_else(|| this.constant(ty));
            this.perhaps(this.style.watchful, |this| this.observe(made));
            made
        });
        self.depth -= 1;
        value.unwrap_or_else(|| self.module.zero(ty))
    }

    pub(super) fn values(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.value(ty)).collect()
    }

    pub(super) fn offer_value(&mut self, value: Value) -> Value {
        if !self.module[value].op.is_constant() {
            self.offer(Item::Value(value));
        }
        value
    }

    /// A `u32` that is the same in every invocation.
    pub(super) fn uniform_value(&mut self) -> Value {
        let known = self.choose(|_, item| match item {
            Item::Uniform(value) => Some(value),
            _ => None,
        });
        let (index, roll) = (self.dice.below(4), self.dice.below(3));
        match (roll, known) {
            (0, _) => self.module.int(index),
            (1, Some(known)) => known,
            _ => {
                let (push, path) = (self.builtins().push, [0, index].map(|at| self.module.int(at)));
                let pointer = self.builder().access(push, &path);
                self.builder().load(pointer)
            }
        }
    }

    fn reuse(&mut self, ty: Type) -> Option<Value> {
        self.choose(|module, item| match item {
            Item::Value(value) | Item::Uniform(value) if module[value].ty == ty => Some(value),
            _ => None,
        })
    }

    /// An earlier instruction again, or nearly: what value numbering must merge, and must not.
    fn recompute(&mut self, ty: Type) -> Option<Value> {
        let original = self.choose(|module, item| match item {
            Item::Value(value) if module[value].ty == ty => {
                let op = module[value].op;
                let repeats =
                    matches!(op.effect(), Effect::Pure | Effect::Partial | Effect::Convergent);
                (repeats || op == Op::Load).then_some(value)
            }
            _ => None,
        })?;
        let copy = self.copy_of(original, 2);
        let op = self.module[copy].op;
        let is_total = matches!(op, Op::ISub | Op::Step | Op::ULt | Op::SLe | Op::FLt | Op::FLeU);
        if (op.commutes() || is_total) && self.dice.percent(50) {
            self.module.operands_mut(copy).swap(0, 1);
        }
        Some(copy)
    }

    /// Copies `inst`, and what it uses to this depth. Loads are not among those, since a guard may
    /// have tested what the first one gave.
    fn copy_of(&mut self, inst: Value, depth: u32) -> Value {
        let copy = self.module.duplicate(inst);
        for position in 0..self.module.operands(inst).len() {
            let operand = self.module.operands(inst)[position];
            let is_pure =
                matches!(self.module[operand].op.effect(), Effect::Pure | Effect::Partial);
            if depth > 0 && is_pure {
                self.module.operands_mut(copy)[position] = self.copy_of(operand, depth - 1);
            }
        }
        self.builder().body.push(copy);
        copy
    }

    /// A way from `ty` down to a member that holds a `wanted`.
    pub(super) fn path(&mut self, mut ty: Type, wanted: Type) -> Vec<u32> {
        let mut path = Vec::new();
        while self.module.types.signless(ty) != wanted {
            let members = (0..).zip(members(&self.module, ty));
            let leading = members.filter(|&(_, member)| contains(&self.module, member, wanted));
            let step = self.dice.choose(leading.map(|step| (step.0, step)));
            let (index, member) = step.expect("the type contains what is wanted");
            path.push(index as u32);
            ty = member;
        }
        path
    }

    /// The type of `ty`'s values, or of a member's that is at least `least` levels down.
    pub(super) fn some_member(&mut self, mut ty: Type, least: u32) -> Type {
        for level in 0.. {
            match self.module.member_count(ty) {
                Some(count) if level < least || self.dice.percent(65) => {
                    let member = self.module.types.member(ty, self.dice.below(count));
                    ty = member.expect("the index is below the count");
                }
                _ => break,
            }
        }
        self.module.types.signless(ty)
    }

    fn extract(&mut self, ty: Type) -> Option<Value> {
        let holds = |module: &_, outer| outer != ty && contains(module, outer, ty);
        let known = self.choose(|module, item| match item {
            Item::Value(value) if holds(module, module[value].ty) => Some(value),
            _ => None,
        });
        let fresh = self.any_type();
        let fresh = self.module.types.signless(fresh);
        let mut composite = match known {
            _ if self.depth < DEPTH && holds(&self.module, fresh) => self.value(fresh),
            known => known?,
        };
        let path = self.path(self.module[composite].ty, ty);
        let (first, last) = path.split_at(self.dice.below(path.len() as u32) as usize);
        if !first.is_empty() {
            composite = self.builder().extract(composite, first);
        }
        let lanes = self.module.types.shape(self.module[composite].ty).lanes;
        if lanes > 1 && self.dice.percent(30) {
            let index = self.index_below(lanes.into());
            return Some(self.inst(Op::ExtractDynamic, ty, &[composite, index]));
        }
        Some(self.builder().extract(composite, last))
    }

    /// An index that only the running program, or folding, knows.
    pub(super) fn index_below(&mut self, bound: u32) -> Value {
        let ty = if self.dice.percent(80) { Type::I32 } else { self.lanes_of(Class::Int, 1) };
        self.index_of(ty, bound)
    }

    pub(super) fn index_of(&mut self, ty: Type, bound: u32) -> Value {
        let any = self.value(ty);
        match self.dice.percent(70) {
            true => self.with(Op::UMod, any, bound.into()),
            false => self.with(Op::UMin, any, u64::from(bound) - 1),
        }
    }

    fn select(&mut self, ty: Type) -> Option<Value> {
        let (lanes, modern) = (self.module.types.shape(ty).lanes, self.style.minor >= 4);
        let lanes = if modern && (lanes == 0 || self.dice.percent(50)) { 1 } else { lanes };
        let condition = (lanes > 0).then(|| self.module.types.vector(Type::BOOL, lanes))?;
        let operands = self.values(&[condition, ty, ty]);
        Some(self.inst(Op::Select, ty, &operands))
    }

    /// A composite, from its members or from others of its kind.
    fn assemble(&mut self, ty: Type) -> Option<Value> {
        let members: Vec<_> = members(&self.module, ty).collect();
        let (&lane, count) = (members.first()?, members.len() as u32);
        let is_vector = matches!(self.module.types[ty], TypeKind::Vector { .. });
        Some(match self.dice.below(if is_vector { 10 } else { 5 }) {
            0 | 1 => {
                let operands = self.values(&members);
                self.inst(Op::Construct, ty, &operands)
            }
            2 => {
                let wanted = self.some_member(ty, 1);
                let (composite, member, path) =
                    (self.value(ty), self.value(wanted), self.path(ty, wanted));
                self.builder().insert(member, composite, &path)
            }
            3 => (0..).zip(members).fold(self.module.undef(ty), |composite, (index, ty)| {
                let member = self.value(ty);
                self.builder().insert(member, composite, &[index])
            }),
            // Taken apart and put together again, as it was or nearly.
            4 => {
                let sources = [self.value(ty), self.value(ty)];
                let member = |index| {
                    let source = sources[usize::from(self.dice.percent(15))];
                    let other = self.dice.below(count);
                    let moves =
                        members[other as usize] == members[index as usize] && self.dice.percent(15);
                    self.builder().extract(source, &[if moves { other } else { index }])
                };
                let operands: Vec<_> = (0..count).map(member).collect();
                self.inst(Op::Construct, ty, &operands)
            }
            5 => {
                let first = 1 + self.dice.below(count - 1) as u8;
                let parts =
                    [first, count as u8 - first].map(|len| self.module.types.vector(lane, len));
                let operands = self.values(&parts);
                self.inst(Op::Construct, ty, &operands)
            }
            6 => {
                let operands = [self.value(ty), self.value(lane), self.index_below(count)];
                self.inst(Op::InsertDynamic, ty, &operands)
            }
            7 => self.lane_by_lane(ty, count),
            _ => self.shuffle(ty, lane, count),
        })
    }

    /// What one operation on vectors would give, or nearly.
    fn lane_by_lane(&mut self, ty: Type, count: u32) -> Value {
        let ops: &[_] = match self.module.types.shape(ty).class {
            Class::Int => &[Op::IAdd, Op::ISub, Op::IMul, Op::SMin, Op::IXor],
            Class::Float => &[Op::FMin, Op::FMax, Op::Step],
            _ => &[Op::And, Op::Xor],
        };
        let (usual, sources) = (self.dice.pick(ops), [self.value(ty), self.value(ty)]);
        let lane = |index| {
            let op = if self.dice.percent(8) { self.dice.pick(ops) } else { usual };
            let mut operands = sources.map(|source| {
                let index = if self.dice.percent(8) { self.dice.below(count) } else { index };
                self.builder().extract(source, &[index])
            });
            operands.rotate_left(self.dice.percent(8).into());
            self.same(op, &operands)
        };
        let lanes: Vec<_> = (0..count).map(lane).collect();
        self.inst(Op::Construct, ty, &lanes)
    }

    fn shuffle(&mut self, ty: Type, lane: Type, count: u32) -> Value {
        let widths = [count as u8, self.width()];
        let sources = widths.map(|len| self.module.types.vector(lane, len));
        let mut operands = self.values(&sources);
        // An undefined lane is overwritten at once.
        let hole = self.dice.below(6 * count);
        for index in 0..count {
            let source = self.dice.below(u32::from(widths[0] + widths[1]));
            operands.push(self.module.literal(if index == hole { u32::MAX } else { source }));
        }
        let shuffled = self.inst(Op::Shuffle, ty, &operands);
        if hole >= count {
            return shuffled;
        }
        let member = self.value(lane);
        self.builder().insert(member, shuffled, &[hole])
    }
}
