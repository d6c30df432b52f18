//! Parts of variables that can be read and assigned to, whether or not they are in memory.

use smallvec::SmallVec;

use super::{Builder, Values, Variable};
use crate::{Holds, Op, Type, Value};

/// A variable or a part of one, such as `lights[i].colour.zx`. Its indices are computed once, however
/// often it is read and written.
#[derive(Clone, Debug)]
pub struct Lvalue {
    root: Root,
    indices: Values,
    /// The declared type of what the indices lead to.
    ty: Type,
    /// Two or more lanes of that, or none for all of it.
    lanes: SmallVec<[u8; 4]>,
}

#[derive(Clone, Copy, Debug)]
enum Root {
    Variable(Variable),
    Pointer(Value),
}

impl Lvalue {
    /// The whole of the vector that a swizzle picks from, and the lanes that it picks, if any.
    pub fn without_swizzle(&self) -> (Self, &[u8]) {
        (Self { lanes: SmallVec::new(), ..self.clone() }, &self.lanes)
    }

    /// Its indices, if it is a part of what this pointer points to.
    pub fn indices_from(&self, pointer: Value) -> Option<&[Value]> {
        matches!(self.root, Root::Pointer(base) if base == pointer).then_some(&self.indices)
    }
}

/// Lvalues.
impl Builder<'_> {
    /// The whole of an SSA variable.
    pub fn lvalue(&self, variable: Variable) -> Lvalue {
        let (root, ty) = (Root::Variable(variable), self.var_type(variable));
        Lvalue { root, indices: Values::new(), ty, lanes: SmallVec::new() }
    }

    /// The whole of what a pointer points to.
    pub fn lvalue_at(&self, pointer: Value) -> Lvalue {
        let ty = self.module.pointee(pointer).expect("it is a pointer");
        Lvalue { root: Root::Pointer(pointer), indices: Values::new(), ty, lanes: SmallVec::new() }
    }

    /// A member, an element, a column or a lane of an lvalue. A struct needs a constant.
    ///
    /// An SSA variable that is no vector is copied through memory at each access with an index that
    /// is no constant, so an array is better kept in a [local](Self::declare_local).
    pub fn subscript(&mut self, mut lvalue: Lvalue, mut index: Value) -> Lvalue {
        let known = self.module.bits(index).and_then(|bits| u32::try_from(bits).ok());
        let lanes = std::mem::take(&mut lvalue.lanes);
        let Some(member) = self.module.types.member(lvalue.ty, known.unwrap_or(0)) else {
            assert!(!lanes.is_empty(), "the index fits the lvalue");
            // Every lane of a swizzled scalar is that scalar.
            return lvalue;
        };
        if !lanes.is_empty() {
            let lanes: Values = lanes.iter().map(|&lane| self.module.int(lane.into())).collect();
            index = known.and_then(|at| lanes.get(at as usize).copied()).unwrap_or_else(|| {
                let ty = self.module.types.vector(Type::I32, lanes.len() as u8);
                let table = self.module.composite(ty, &lanes);
                self.inst(Op::ExtractDynamic, Type::I32, &[table, index])
            });
        }
        lvalue.indices.push(index);
        Lvalue { ty: member, ..lvalue }
    }

    /// Some lanes of an lvalue that is a scalar or a vector. To be written, none may repeat.
    pub fn pick_lanes(&mut self, mut lvalue: Lvalue, lanes: &[u8]) -> Lvalue {
        let earlier = std::mem::take(&mut lvalue.lanes);
        let source =
            |&lane: &u8| if earlier.is_empty() { lane } else { earlier[usize::from(lane)] };
        match lanes {
            [_] if self.module.types.shape(lvalue.ty).lanes == 1 => lvalue,
            [lane] => {
                let index = self.module.int(source(lane).into());
                self.subscript(lvalue, index)
            }
            _ => Lvalue { lanes: lanes.iter().map(source).collect(), ..lvalue },
        }
    }

    /// The pointer to an lvalue, as an atomic needs. An SSA variable and a swizzle have none.
    pub fn address(&mut self, lvalue: &Lvalue) -> Option<Value> {
        match lvalue.root {
            Root::Pointer(base) if lvalue.lanes.is_empty() => {
                Some(self.part(base, &lvalue.indices))
            }
            _ => None,
        }
    }

    /// The value that an lvalue has here.
    pub fn read(&mut self, lvalue: &Lvalue) -> Value {
        let value = match lvalue.root {
            Root::Variable(variable) => {
                let whole = self.use_var(variable);
                self.element(whole, &lvalue.indices)
            }
            Root::Pointer(base) => {
                let pointer = self.part(base, &lvalue.indices);
                let value = self.load(pointer);
                if self.module.types.holds(lvalue.ty).contains(Holds::HANDLE) {
                    self.module.stand_for(pointer, value);
                }
                value
            }
        };
        if lvalue.lanes.is_empty() { value } else { self.swizzle(value, lvalue.lanes.clone()) }
    }

    /// Assigns to an lvalue.
    pub fn write(&mut self, lvalue: &Lvalue, value: Value) {
        match lvalue.root {
            Root::Variable(variable) if lvalue.indices.is_empty() && lvalue.lanes.is_empty() => {
                self.def_var(variable, value);
            }
            Root::Variable(variable) => {
                let whole = self.use_var(variable);
                let whole = self.updated(whole, &lvalue.indices, &lvalue.lanes, value);
                self.def_var(variable, whole);
            }
            Root::Pointer(base) => self.store_part(base, &lvalue.indices, &lvalue.lanes, value),
        }
    }

    /// The part of a value that these indices select, which need not be constants.
    pub fn element(&mut self, mut whole: Value, mut indices: &[Value]) -> Value {
        while let &[index, ref rest @ ..] = indices {
            whole = match self.fixed_index(whole, index) {
                Some(index) => self.member(whole, index),
                None if self.lane_count(whole) > 1 => {
                    let lane = self.module.types.lane(self.ty(whole));
                    self.move_lanes(Op::ExtractDynamic, lane, &[whole, index], 1)
                }
                None => {
                    let copy = self.spill(whole);
                    let pointer = self.access(copy, indices);
                    return self.load(pointer);
                }
            };
            indices = rest;
        }
        whole
    }

    /// `whole` with `value` in place of a part.
    fn updated(&mut self, whole: Value, indices: &[Value], lanes: &[u8], value: Value) -> Value {
        let count = self.lane_count(whole);
        let Some((&index, rest)) = indices.split_first() else {
            if lanes.is_empty() {
                return value;
            }
            let mut sources: SmallVec<[u8; 4]> = (0..count).collect();
            (count..).zip(lanes).for_each(|(source, &lane)| sources[usize::from(lane)] = source);
            return self.shuffle(whole, value, &sources);
        };
        match self.fixed_index(whole, index) {
            Some(index) if rest.is_empty() && lanes.is_empty() => {
                self.insert(value, whole, &[index])
            }
            Some(index) => {
                let member = self.member(whole, index);
                let member = self.updated(member, rest, lanes, value);
                self.insert(member, whole, &[index])
            }
            None if count > 1 => {
                self.move_lanes(Op::InsertDynamic, self.ty(whole), &[whole, value, index], 2)
            }
            None => {
                let copy = self.spill(whole);
                self.store_part(copy, indices, lanes, value);
                self.load(copy)
            }
        }
    }

    /// Stores lanes one by one, since another invocation may be writing the others.
    fn store_part(&mut self, base: Value, indices: &[Value], lanes: &[u8], value: Value) {
        if lanes.is_empty() {
            let pointer = self.part(base, indices);
            self.store(pointer, value);
        }
        for (source, &lane) in (0..).zip(lanes) {
            let mut indices = Values::from_slice(indices);
            indices.push(self.module.int(lane.into()));
            let lane = self.member(value, source);
            self.store_part(base, &indices, &[], lane);
        }
    }

    /// A pointer that is as non-uniform as its indices.
    fn part(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let pointer = self.access(base, indices);
        indices.iter().chain([&base]).for_each(|&it| self.module.stand_for(it, pointer));
        pointer
    }

    /// An index, if it is a constant in range. A variable's value may be a constant that is not.
    fn fixed_index(&self, whole: Value, index: Value) -> Option<u32> {
        let index = u32::try_from(self.module.bits(index)?).ok()?;
        (index < self.module.member_count(self.ty(whole))?).then_some(index)
    }

    fn spill(&mut self, value: Value) -> Value {
        let copy = self.local(self.ty(value), None);
        self.store(copy, value);
        copy
    }
}
