//! Variables, and the loads and stores that reach into them.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{AccessFlags, MemoryOperands, Module, Op, Type, TypeKind, Value};

use super::types::{contains, members};
use super::{Generator, Item};

/// Memory that holds a defined value, and that no other invocation touches.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: Value,
    /// What it holds. In a buffer it is stored as this type's twin with a layout.
    pub ty: Type,
    pub owner: Owner,
}

/// Who may write to what a place's base points to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Nobody,
    /// It is all this invocation's.
    One,
    /// It is an array with an element for each invocation.
    Each,
    /// It is a block of such an array.
    EachInBlock,
}

impl Place {
    /// Whether SPIR-V lets a call pass it.
    pub fn is_argument(&self, module: &Module) -> bool {
        let class = module.types.storage_class(module[self.base].ty);
        module[self.base].op != Op::Access
            && matches!(class, Some(StorageClass::Function | StorageClass::Private))
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.owner, Owner::Each | Owner::EachInBlock)
    }
}

impl Generator<'_> {
    pub(super) fn invocation(&mut self) -> Value {
        let id = self.builtins().id;
        self.builder().load(id)
    }

    pub(super) fn place(&mut self, fits: impl Fn(&Module, Place) -> bool) -> Option<Place> {
        self.choose(|module, item| match item {
            Item::Place(place) if fits(module, place) => Some(place),
            _ => None,
        })
    }

    fn writable_place(&mut self) -> Option<Place> {
        self.place(|_, place| place.owner != Owner::Nobody)
    }

    /// A pointer to a `wanted` in this invocation's element of a place, or else in that of `whose`.
    pub(super) fn pointer(&mut self, place: Place, wanted: Type, whose: Option<Value>) -> Value {
        let mut indices = Vec::new();
        indices.extend((place.owner == Owner::EachInBlock).then(|| self.module.int(0)));
        indices.extend(place.is_shared().then(|| whose.unwrap_or_else(|| self.invocation())));
        let mut ty = place.ty;
        for step in self.path(ty, wanted) {
            let count =
                self.module.member_count(ty).filter(|_| self.module.types.struct_def(ty).is_none());
            let chance = if self.depth < 4 { 25 } else { 0 };
            let dynamic =
                count.and_then(|count| self.perhaps(chance, |this| this.index_into(count)));
            indices.push(dynamic.unwrap_or_else(|| self.module.int(step)));
            ty = self.module.types.member(ty, step).expect("the path fits the type");
        }
        // Some producers chain accesses.
        let split =
            if self.dice.percent(25) { self.dice.below(indices.len() as u32 + 1) } else { 0 };
        let (first, last) = indices.split_at(split as usize);
        [first, last]
            .into_iter()
            .filter(|indices| !indices.is_empty())
            .fold(place.base, |base, indices| self.builder().access(base, indices))
    }

    /// Often one that was used before, or a loop's counter, plus a constant.
    fn index_into(&mut self, count: u32) -> Value {
        let known = self.choose(|_, item| match item {
            Item::Index { value, bound } if bound <= count => Some((value, bound)),
            _ => None,
        });
        let (value, bound) = known.filter(|_| self.dice.percent(75)).unwrap_or_else(|| {
            let bound = count - self.dice.below(count.min(2));
            let value = self.index_below(bound);
            self.offer(Item::Index { value, bound });
            (value, bound)
        });
        match self.dice.below(count - bound + 1) {
            0 => value,
            offset => self.with(Op::IAdd, value, offset.into()),
        }
    }

    fn pointee(&self, pointer: Value) -> Type {
        let pointee = self.module.pointee(pointer);
        pointee.expect("it is a pointer")
    }

    pub(super) fn read(&mut self, pointer: Value, ty: Type) -> Value {
        let stored = self.builder().load(pointer);
        if self.dice.percent(2) {
            let volatile = MemoryOperands { flags: AccessFlags::VOLATILE, ..Default::default() };
            self.module.set_memory_operands(stored, &volatile);
        }
        self.relayout(stored, ty)
    }

    fn write(&mut self, pointer: Value, value: Value) {
        let value = self.relayout(value, self.pointee(pointer));
        self.builder().store(pointer, value);
    }

    /// Turns a value into its twin with a layout, or back.
    fn relayout(&mut self, value: Value, ty: Type) -> Value {
        if self.module[value].ty == self.module.types.signless(ty) {
            return value;
        }
        if self.style.minor >= 4 {
            return self.inst(Op::CopyLogical, ty, &[value]);
        }
        let members: Vec<_> = members(&self.module, ty).collect();
        let member = |(index, ty)| {
            let member = self.builder().extract(value, &[index]);
            self.relayout(member, ty)
        };
        let members: Vec<_> = (0..).zip(members).map(member).collect();
        self.inst(Op::Construct, ty, &members)
    }

    pub(super) fn load(&mut self, ty: Type) -> Option<Value> {
        let place = self.place(|module, place| contains(module, place.ty, ty))?;
        let pointer = self.pointer(place, ty, None);
        Some(self.read(pointer, ty))
    }

    pub(super) fn store_in(&mut self, place: Place, ty: Type) {
        let (value, pointer) = (self.value(ty), self.pointer(place, ty, None));
        self.write(pointer, value);
    }

    pub(super) fn store(&mut self) {
        let Some(place) = self.writable_place() else { return };
        let ty = self.some_member(place.ty, 0);
        self.store_in(place, ty);
    }

    /// Loads and stores of one or two places that may overlap, and what may come between them.
    pub(super) fn accesses(&mut self) {
        let Some(first) = self.writable_place() else { return };
        let class =
            |module: &Module, place: Place| module.types.storage_class(module[place.base].ty);
        let second = self.place(|module, place| {
            place.owner != Owner::Nobody && class(module, place) == class(module, first)
        });
        let usual = self.some_member(first.ty, 0);
        self.parts(7, |this| {
            let place = second.filter(|_| this.dice.percent(25)).unwrap_or(first);
            let again = this.dice.percent(50) && place.base == first.base;
            let ty = if again { usual } else { this.some_member(place.ty, 0) };
            match this.dice.below(16) {
                0..6 => {
                    let pointer = this.pointer(place, ty, None);
                    let value = this.read(pointer, ty);
                    this.perhaps_observe([value]);
                }
                6..10 => this.store_in(place, ty),
                10 => {
                    let pointer = this.pointer(place, ty, None);
                    let value = this.read(pointer, ty);
                    this.perhaps(60, |this| this.store_in(place, ty));
                    this.write(pointer, value);
                }
                11 => {
                    let condition = this.value(Type::BOOL);
                    this.when(condition, |this| this.store_in(place, ty));
                }
                12 => this.atomic_in(Some(place)),
                13 => this.call_something(),
                _ if this.function.open.len() < 3 => this.apart(|this| this.statements(1)),
                _ => {}
            }
        });
    }

    /// Gives all of a place its first value, which so cannot come from a variable.
    pub(super) fn initialise(&mut self, place: Place) {
        let ty = self.module.types.signless(place.ty);
        let (value, pointer) = (self.constant(ty), self.pointer(place, ty, None));
        self.write(pointer, value);
    }

    /// A new local with its first value, given in one of the ways that producers have.
    pub(super) fn local(&mut self, ty: Type) -> Place {
        let (way, value) = (self.dice.below(6), self.value(ty));
        let initial = (way == 0).then(|| self.constant(ty)).or((way == 1).then_some(value));
        let base = self.builder().local(ty, initial);
        match (way, self.module.member_count(ty)) {
            (0 | 1, _) => {}
            (2, Some(count)) => (0..count).for_each(|index| {
                let (member, index) =
                    (self.builder().extract(value, &[index]), self.module.int(index));
                let pointer = self.builder().access(base, &[index]);
                self.write(pointer, member);
            }),
            _ => self.write(base, value),
        }
        let place = Place { base, ty, owner: Owner::One };
        self.offer(Item::Place(place));
        place
    }

    /// A pointer that later code uses, perhaps after its indices' sources have changed.
    pub(super) fn keep_pointer(&mut self) {
        let Some(place) = self.writable_place() else { return };
        let wanted = self.some_member(place.ty, 1);
        let base = self.pointer(place, wanted, None);
        self.offer(Item::Place(Place { base, ty: wanted, owner: Owner::One }));
    }

    pub(super) fn copy_memory(&mut self) {
        let Some(to) = self.writable_place() else { return };
        let ty = self.some_member(to.ty, 0);
        let Some(from) = self.place(|module, place| contains(module, place.ty, ty)) else { return };
        let pointers = [self.pointer(to, ty, None), self.pointer(from, ty, None)];
        if self.pointee(pointers[0]) == self.pointee(pointers[1]) {
            self.inst(Op::CopyMemory, Type::VOID, &pointers);
        }
    }

    /// A local that is set under a condition, and read only under the same one.
    pub(super) fn conditional_local(&mut self) {
        let ty = self.any_type();
        let (base, condition) = (self.builder().local(ty, None), self.value(Type::BOOL));
        let place = Place { base, ty, owner: Owner::One };
        self.when(condition, |this| this.store_in(place, this.module.types.signless(ty)));
        self.statements(1);
        self.when(condition, |this| {
            this.offer(Item::Place(place));
            let value = this.read(base, ty);
            this.observe(value);
        });
    }

    /// An index or a divisor that only an `if` keeps from being undefined behaviour.
    pub(super) fn guarded_use(&mut self) {
        let any = self.value(Type::I32);
        let array = self.place(|module, place| {
            let stored = module.pointee(place.base);
            stored == Some(place.ty) && matches!(module.types[place.ty], TypeKind::Array { .. })
        });
        let count = array.and_then(|place| self.module.member_count(place.ty));
        let condition = match count {
            Some(count) => self.compare(Op::ULt, any, count.into()),
            None => self.compare(Op::INe, any, 0),
        };
        self.when(condition, |this| {
            let value = if let Some(place) = array {
                let base = this.builder().access(place.base, &[any]);
                this.offer(Item::Place(Place { base, ty: this.pointee(base), ..place }));
                this.builder().load(base)
            } else {
                let operands = [this.value(Type::I32), any];
                this.same(Op::UDiv, &operands)
            };
            this.observe(value);
            this.statements(2);
        });
    }
}
