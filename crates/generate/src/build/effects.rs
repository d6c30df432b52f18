//! What others can see: results, calls, atomics, barriers, and work across invocations.

use lapidary_ir::grammar::{Capability, GroupOperation, MemorySemantics, Scope};
use lapidary_ir::{Class, Op, Type, Value};

use super::declare::RESULTS;
use super::memory::{Owner, Place};
use super::types::contains;
use super::{Generator, Item};

/// About the most instructions that one call site runs.
const MOST_COST: u32 = 1500;

#[rustfmt::skip]
const INTEGER_ATOMICS: [Op; 15] = {
    use Op::*;
    [
        AtomicLoad, AtomicStore, AtomicExchange, AtomicCompareExchange, AtomicIncrement,
        AtomicDecrement, AtomicIAdd, AtomicISub, AtomicSMin, AtomicUMin, AtomicSMax, AtomicUMax,
        AtomicAnd, AtomicOr, AtomicXor,
    ]
};

impl Generator<'_> {
    /// A pointer into the results of the invocation `whose`.
    fn result(&mut self, whose: Value, path: &[u32]) -> Value {
        let mut indices = vec![self.module.int(0), whose];
        indices.extend(path.iter().map(|&index| self.module.int(index)));
        let results = self.builtins().results;
        self.builder().access(results, &indices)
    }

    /// Mixes one scalar of `value`, or many, into the results, so that each time that it runs counts.
    pub(super) fn observe(&mut self, value: Value) {
        match self.module.member_count(self.module[value].ty) {
            Some(count) => {
                let (chosen, all) = (self.dice.below(count), self.dice.percent(40));
                for index in (0..count).filter(|&index| all || index == chosen) {
                    let member = self.builder().extract(value, &[index]);
                    self.apart(|this| this.observe(member));
                }
            }
            None if self.function.is_formula => {}
            None => self.observe_scalar(value),
        }
    }

    /// Observes some of the variables that have come into scope since it had this length.
    pub(super) fn observe_places(&mut self, since: usize, chance: u32) {
        let salt = self.dice.next();
        for (key, item) in self.scope.get(since..).unwrap_or_default().to_vec() {
            let Item::Place(place) = item else { continue };
            self.with_dice(key ^ salt, |this| {
                this.perhaps(if place.owner == Owner::Nobody { 0 } else { chance }, |this| {
                    let ty = this.some_member(place.ty, 0);
                    let pointer = this.pointer(place, ty, None);
                    let value = this.read(pointer, ty);
                    this.observe(value);
                })
            });
        }
    }

    fn observe_scalar(&mut self, value: Value) {
        let (leaf, float) = (self.module[value].ty, self.floats(1));
        let shape = self.module.types.shape(leaf);
        let value = match (shape.class, shape.bits) {
            (_, 32) => value,
            (Class::Float, _) => self.inst(Op::FConvert, float, &[value]),
            (Class::Int, 64) => {
                let high = self.with(Op::UShr, value, 31);
                let both = self.same(Op::IAdd, &[high, value]);
                self.inst(Op::UConvert, Type::I32, &[both])
            }
            (Class::Int, _) => self.inst(Op::SConvert, Type::I32, &[value]),
            _ => {
                let operands = [value, self.module.int(5), self.module.int(7)];
                self.inst(Op::Select, Type::I32, &operands)
            }
        };
        let (id, slot) = (self.invocation(), self.dice.below(RESULTS));
        let pointer = self.result(id, &[u32::from(shape.class == Class::Float), slot]);
        let old = self.builder().load(pointer);
        let new = if shape.class == Class::Float {
            self.same(Op::FAdd, &[old, value])
        } else {
            let stirred = self.with(Op::IMul, old, 31);
            self.same(Op::IAdd, &[stirred, value])
        };
        self.builder().store(pointer, new);
    }

    pub(super) fn observe_something(&mut self) {
        self.part(|this| {
            let ty = match this.place(|_, _| true) {
                Some(place) if this.dice.percent(50) => this.some_member(place.ty, u32::MAX),
                _ => this.any_type(),
            };
            let value = this.value(ty);
            this.observe(value);
        });
    }

    /// Calls a function, one that gives a `result` if that is asked for.
    pub(super) fn call(&mut self, result: Option<Type>) -> Option<Value> {
        let (uniform, trips) = (self.is_uniform(), self.function.trips);
        let callee = self.choose(|module, item| match item {
            Item::Function(callee) => {
                let gives = module.types.signless(module.functions[callee.func].result);
                let allowed = (uniform || !callee.uniform) && trips * callee.cost <= MOST_COST;
                (allowed && result.is_none_or(|ty| ty == gives)).then_some(callee)
            }
            _ => None,
        })?;
        let function = &self.module.functions[callee.func];
        let (mut operands, result) = (vec![function.value], function.result);
        let are_constant = callee.is_formula && self.dice.percent(60);
        let argument = if are_constant { Self::constant } else { Self::argument };
        for param in self.module.params(function.entry).to_vec() {
            let ty = self.module[param].ty;
            operands.push(self.apart(|this| argument(this, ty)));
        }
        self.function.cost += trips * callee.cost;
        Some(self.inst(Op::Call, result, &operands))
    }

    /// A pointer may be passed twice, or be to a global that the callee also names.
    fn argument(&mut self, ty: Type) -> Value {
        let Some(pointee) = self.module.types.pointee(ty) else { return self.value(ty) };
        if self.module.types.image(pointee).is_some() {
            return self.image().expect("the callee saw one");
        }
        let place =
            self.place(|module, place| place.is_argument(module) && module[place.base].ty == ty);
        match place {
            Some(place) if self.module[place.base].op != Op::Local || self.dice.percent(60) => {
                place.base
            }
            _ => self.local(pointee).base,
        }
    }

    pub(super) fn call_something(&mut self) {
        let result = self.call(None).filter(|&call| self.module[call].ty != Type::VOID);
        self.perhaps_observe(result);
    }

    pub(super) fn perhaps_observe(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.offer_value(value);
            self.perhaps(60, |this| this.observe(value));
        }
    }

    /// Stores and loads a type that the program may only convert.
    pub(super) fn narrow_access(&mut self) {
        let buffer = self.choose(|_, item| match item {
            Item::Narrow(buffer) => Some(buffer),
            _ => None,
        });
        let Some(buffer) = buffer else { return };
        let indices = [self.module.int(0), self.invocation()];
        let pointer = self.builder().access(buffer, &indices);
        let old = self.builder().load(pointer);
        let narrow = self.module[old].ty;
        let (convert, wide) = match self.module.types.shape(narrow).class {
            Class::Float => (Op::FConvert, self.floats(1)),
            _ => (self.dice.pick(&[Op::UConvert, Op::SConvert]), Type::I32),
        };
        let value = self.value(wide);
        let new = self.inst(convert, narrow, &[value]);
        self.builder().store(pointer, new);
        let old = self.inst(convert, wide, &[old]);
        self.perhaps_observe([old]);
    }

    /// On the count that all share, only the sum is looked at. On an invocation's own memory any
    /// atomic will do, unless it may be a helper, for which the result is undefined.
    pub(super) fn atomic(&mut self) {
        let place = self.place(|_, place| place.is_shared());
        self.atomic_in(place);
    }

    pub(super) fn atomic_in(&mut self, place: Option<Place>) {
        let (scope, relaxed) = (self.module.int(Scope::Device.0), self.module.int(0));
        let value = self.value(Type::I32);
        let own = place.filter(|it| it.is_shared() && contains(&self.module, it.ty, Type::I32));
        let Some(place) = own.filter(|_| !self.style.fragment && self.dice.percent(70)) else {
            let first = self.module.int(0);
            let count = self.result(first, &[2]);
            self.inst(Op::AtomicIAdd, Type::I32, &[count, scope, relaxed, value]);
            return;
        };
        let pointer = self.pointer(place, Type::I32, None);
        let op = self.dice.pick(&INTEGER_ATOMICS);
        let operands = match op {
            Op::AtomicCompareExchange => {
                vec![pointer, scope, relaxed, relaxed, value, self.value(Type::I32)]
            }
            _ => [pointer, scope, relaxed, value][..op.typing().1.len()].to_vec(),
        };
        let stores = op == Op::AtomicStore;
        let old = self.inst(op, if stores { Type::VOID } else { Type::I32 }, &operands);
        self.perhaps_observe((!stores).then_some(old));
    }

    /// What only uniform control flow allows: a derivative, or a look at a neighbour's memory.
    pub(super) fn cooperate(&mut self) {
        if self.style.fragment {
            let ty = self.floats(1);
            let (op, value) = (self.dice.pick(&[Op::Ddx, Op::Ddy, Op::Fwidth]), self.value(ty));
            let slope = self.same(op, &[value]);
            let slope = self.tame(slope);
            return self.perhaps_observe([slope]);
        }
        let Some(place) = self.place(|_, place| place.is_shared()) else { return };
        let (ty, id) = (self.some_member(place.ty, 0), self.invocation());
        let neighbour = self.with(Op::IXor, id, 1);
        let pointer = self.pointer(place, ty, Some(neighbour));
        for _ in 0..=self.dice.below(2) {
            self.perhaps(70, |this| this.store_in(place, ty));
            self.barrier();
            let value = self.read(pointer, ty);
            self.barrier();
            // Later code may repeat what it is offered, and to repeat the load would be a race.
            let value = self.same(Op::Copy, &[value]);
            self.perhaps_observe([value]);
        }
        self.perhaps(30, |this| this.store_in(place, ty));
    }

    pub(super) fn memory_barrier(&mut self) {
        use MemorySemantics as M;
        let memory = self.dice.pick(&[M::UniformMemory, M::WorkgroupMemory, M::ImageMemory]);
        let operands = [Scope::Workgroup.0, M::AcquireRelease.0 | memory.0];
        let operands = operands.map(|word| self.module.int(word));
        self.inst(Op::MemoryBarrier, Type::VOID, &operands);
    }

    fn barrier(&mut self) {
        let memory = MemorySemantics::UniformMemory.0 | MemorySemantics::WorkgroupMemory.0;
        let operands =
            [Scope::Workgroup.0, Scope::Workgroup.0, MemorySemantics::AcquireRelease.0 | memory];
        let operands = operands.map(|word| self.module.int(word));
        self.inst(Op::ControlBarrier, Type::VOID, &operands);
    }

    /// A sum over the invocations that are here together.
    pub(super) fn subgroup_sum(&mut self) {
        self.require(Capability::GroupNonUniformArithmetic, None);
        let kind = self.dice.pick(&[GroupOperation::Reduce, GroupOperation::InclusiveScan]);
        let operands = [
            self.module.int(Scope::Subgroup.0),
            self.module.literal(kind.0),
            self.value(Type::I32),
        ];
        let sum = self.inst(Op::SubgroupIAdd, Type::I32, &operands);
        self.perhaps_observe([sum]);
    }

    pub(super) fn demote(&mut self) {
        let extension =
            Some("SPV_EXT_demote_to_helper_invocation").filter(|_| self.style.minor < 6);
        self.require(Capability::DemoteToHelperInvocation, extension);
        let condition = self.value(Type::BOOL);
        self.when(condition, |this| _ = this.inst(Op::Demote, Type::VOID, &[]));
    }
}
