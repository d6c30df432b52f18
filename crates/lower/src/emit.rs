//! The walk that all lowerings share, and the builder that they write with.

use std::ops::{Deref, DerefMut};

use lapidary_ir::eval::Format;
use lapidary_ir::float::FloatEnv;
use lapidary_ir::{
    Builder, ByteAddress, Class, Control, Flags, Func, Holds, Module, Op, Type, TypeKind, Value,
};
use smallvec::SmallVec;

use lapidary_analysis::lanes::hides;
use lapidary_pass::{Context, Kept, Pass, Result};

pub type Values = SmallVec<[Value; 8]>;

/// One run of a lowering.
pub struct Job {
    name: &'static str,
    pub floats: FloatEnv,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    pub assumes_no_alias: bool,
    /// The functions that were rewritten.
    changed: Vec<Func>,
    kept: Vec<Kept>,
}

impl Job {
    /// Runs a lowering with its options, and tells the runner what it changed and what it kept.
    pub fn run<T>(
        module: &mut Module,
        cx: &mut Context,
        pass: &Pass,
        options: &Option<T>,
        run: fn(&mut Module, &T, &mut Job),
    ) -> Result {
        let mut job = Self {
            name: pass.name,
            floats: cx.floats,
            storage_only: cx.storage_only,
            assumes_no_alias: cx.options().assume_no_alias,
            changed: Vec::new(),
            kept: std::mem::take(&mut cx.report.kept),
        };
        run(module, options.as_ref().expect("it runs only if it is wanted"), &mut job);
        cx.report.kept = job.kept;
        cx.note_progress(!job.changed.is_empty());
        job.changed.into_iter().for_each(|func| cx.revisit(module, func));
        Ok(())
    }

    /// Says that a variable or an instruction stays.
    pub fn keep(&mut self, module: &Module, value: Value, reason: &'static str) {
        let subject = match module[value].op {
            op if op == Op::Local || module.is_variable(value) => {
                let of_type = || module.type_names[module.pointee(value)?];
                let names = [module.names[value], of_type()].into_iter().flatten();
                match names.filter_map(|name| module.bytes(name)).find(|name| !name.is_empty()) {
                    Some(name) => format!("`{}`", String::from_utf8_lossy(name)),
                    None => "a variable".into(),
                }
            }
            op => format!("an instruction `{}`", op.name()),
        };
        let kept = Kept::new(self.name, subject, reason);
        if !self.kept.contains(&kept) {
            self.kept.push(kept);
        }
    }
}

/// What becomes of an instruction.
pub enum Edit {
    Keep,
    /// It leaves the body, but can still be read, as a pointer is by the accesses that follow.
    Drop,
    Replace(Value),
}

impl From<Option<Value>> for Edit {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Keep, Self::Replace)
    }
}

/// Offers each instruction to `visit`, which may emit others before it. Says whether any changed.
pub fn rewrite<O: Into<Edit>>(
    module: &mut Module,
    job: &mut Job,
    mut visit: impl FnMut(&mut Emitter, Value) -> O,
) -> bool {
    let before = job.changed.len();
    module.functions.keys().for_each(|func| rewrite_function(module, job, func, &mut visit));
    job.changed.len() > before
}

/// [`rewrite`], for one function.
pub fn rewrite_function<O: Into<Edit>>(
    module: &mut Module,
    job: &mut Job,
    func: Func,
    mut visit: impl FnMut(&mut Emitter, Value) -> O,
) {
    let body = std::mem::take(&mut module.functions[func].body);
    let (mut out, old_values) = (Vec::with_capacity(body.len()), module.value_count());
    let mut e = Emitter { builder: Builder::new(module, &mut out), job, flags: Flags::empty() };
    for &inst in &body {
        e.module.resolve(inst);
        (e.origin, e.flags) = (Some(inst), e.module[inst].flags & INHERITED);
        match visit(&mut e, inst).into() {
            Edit::Keep => e.body.push(inst),
            Edit::Drop => {}
            Edit::Replace(_) if e.module[inst].ty == Type::VOID => e.module.remove(inst),
            Edit::Replace(new) => {
                if let Some(name) = e.module.names[inst]
                    && new.index() >= old_values
                    && e.body.last() == Some(&new)
                {
                    e.module.names[new] = Some(name);
                }
                e.module.replace(inst, new);
            }
        }
    }
    if out != body {
        job.changed.push(func);
    }
    module.functions[func].body = out;
}

/// What new float arithmetic takes over from the instruction that it replaces.
const INHERITED: Flags = Flags::RELAXED.union(Flags::FLOAT_CONTROLS);

pub struct Emitter<'a> {
    builder: Builder<'a>,
    pub job: &'a mut Job,
    /// The flags of new float arithmetic.
    pub flags: Flags,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Emitter<'_> {
    /// Says that a variable or an instruction stays.
    pub fn keep<T>(&mut self, value: Value, reason: &'static str) -> Option<T> {
        self.job.keep(self.builder.module, value, reason);
        None
    }

    pub fn ty(&self, value: Value) -> Type {
        self.module[value].ty
    }

    pub fn lane_count(&self, value: Value) -> u8 {
        self.module.types.shape(self.ty(value)).lanes
    }

    /// The type with lanes of this kind, as many as `value` has.
    pub fn each(&mut self, lane: TypeKind, value: Value) -> Type {
        let (lane, lanes) = (self.module.types.intern(lane), self.lane_count(value));
        self.module.types.vector(lane, lanes)
    }

    /// Arithmetic with a result of this type.
    pub fn typed(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.inst(op, ty, operands);
        if self.module.types.shape(self.ty(operands[0])).class == Class::Float {
            let is_float = self.module.types.shape(ty).class == Class::Float;
            self.module[inst].flags =
                if is_float { self.flags } else { self.flags - Flags::RELAXED };
        }
        inst
    }

    /// Arithmetic of its first operand's type.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.typed(op, self.ty(operands[0]), operands)
    }

    /// Joins values with an operation, from the left.
    pub fn reduce(&mut self, op: Op, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |all, &next| self.op(op, &[all, next]))
    }

    /// A comparison.
    pub fn test(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = self.each(TypeKind::Bool, a);
        self.typed(op, ty, &[a, b])
    }

    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        let op = if self.lane_count(a) == 1 { Op::FMul } else { Op::Dot };
        self.typed(op, self.module.types.lane(self.ty(a)), &[a, b])
    }

    /// Each lane of `value` times a scalar.
    pub fn scale(&mut self, value: Value, factor: Value) -> Value {
        let op = if self.lane_count(value) == 1 { Op::FMul } else { Op::VectorTimesScalar };
        self.op(op, &[value, factor])
    }

    /// A constant of the type of `like`, with this number in every lane.
    pub fn number(&mut self, like: Value, number: f64) -> Value {
        let (ty, shape) = (self.ty(like), self.module.types.shape(self.ty(like)));
        let bits = match shape.class {
            Class::Float => Format::ieee(shape.bits).encode(number),
            _ => number as i64 as u64,
        };
        self.module.splat(ty, bits)
    }

    /// Arithmetic on a value and a number.
    pub fn with(&mut self, op: Op, value: Value, number: f64) -> Value {
        let number = self.number(value, number);
        self.op(op, &[value, number])
    }

    /// Integer arithmetic on a value and a word, unless that is the operation's identity.
    pub fn with_word(&mut self, op: Op, value: Value, word: u32) -> Value {
        let identity = matches!(op, Op::IMul | Op::UDiv).into();
        if word == identity { value } else { self.with(op, value, word.into()) }
    }

    /// A conversion or a bitcast, unless the value has that type already.
    pub fn convert(&mut self, op: Op, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.inst(op, ty, &[value]) }
    }

    pub fn splat(&mut self, scalar: Value, lanes: u8) -> Value {
        self.vector(&Values::from_elem(scalar, lanes.into()))
    }

    /// The vector of these scalars and vectors, or the only one of them.
    pub fn vector(&mut self, parts: &[Value]) -> Value {
        // A scalar that is not modelled, such as a bfloat16, has no shape.
        let lanes = parts.iter().map(|&part| self.lane_count(part).max(1)).sum();
        let lane = self.module.types.lane(self.ty(parts[0]));
        let ty = self.module.types.vector(lane, lanes);
        if let &[only] = parts { only } else { self.construct(ty, parts) }
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        let Some((convert, wide)) = self.widening(ty) else {
            return self.inst(Op::Construct, ty, parts);
        };
        let parts: Values = parts.iter().map(|&part| self.inst(convert, wide, &[part])).collect();
        let vector = self.vector(&parts);
        self.inst(convert, ty, &[vector])
    }

    /// A member of a composite, or a scalar itself.
    pub fn member(&mut self, whole: Value, index: u32) -> Value {
        let (inst, ty) = (self.module[whole], self.ty(whole));
        let Some(member) = self.module.types.member(ty, index) else { return whole };
        let widening = self.widening(ty);
        match (inst.op, self.module.operands(whole)) {
            (Op::Construct, parts)
                if self.module.member_count(ty) == Some(parts.len() as u32)
                    && !hides(self.module, whole, parts[index as usize]) =>
            {
                let part = parts[index as usize];
                self.module.stand_for(whole, part);
                part
            }
            // A conversion with a rounding mode may feed nothing but a store.
            (Op::FConvert | Op::UConvert | Op::SConvert, &[wide])
                if widening.is_some() || inst.flags.contains(Flags::DECORATED) =>
            {
                let lane = self.member(wide, index);
                self.like(whole, member, &[lane])
            }
            (op, _) if op.is_constant() => {
                self.module.constant_member(whole, index).expect("it is a composite")
            }
            _ => match widening {
                None => self.extract(whole, &[index]),
                Some((convert, wide)) => {
                    let wide = self.each(self.module.types[wide], whole);
                    let vector = self.inst(convert, wide, &[whole]);
                    let lane = self.extract(vector, &[index]);
                    self.inst(convert, member, &[lane])
                }
            },
        }
    }

    /// A vector that the module may only store is put together and taken apart in 32 bits.
    fn widening(&mut self, ty: Type) -> Option<(Op, Type)> {
        let types = &mut self.builder.module.types;
        match types.shape(ty).class {
            _ if !types.holds(ty).intersects(self.job.storage_only) => None,
            Class::Float => Some((Op::FConvert, types.intern(TypeKind::Float { bits: 32 }))),
            Class::Int => Some((Op::UConvert, Type::I32)),
            _ => None,
        }
    }

    pub fn members(&mut self, whole: Value) -> Values {
        let count = self.module.member_count(self.ty(whole)).unwrap_or(1);
        (0..count).map(|index| self.member(whole, index)).collect()
    }

    /// Some lanes of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, lanes: impl IntoIterator<Item = u8>) -> Value {
        let lanes: SmallVec<[u8; 4]> = lanes.into_iter().collect();
        match (&lanes[..], self.lane_count(value)) {
            (lanes, count) if lanes.iter().copied().eq(0..count) => value,
            (&[lane], _) => self.member(value, lane.into()),
            (lanes, 1) => self.splat(value, lanes.len() as u8),
            (lanes, _) => {
                let lane = self.module.types.lane(self.ty(value));
                let ty = self.module.types.vector(lane, lanes.len() as u8);
                let mut operands = Values::from_elem(value, 2);
                operands.extend(lanes.iter().map(|&lane| self.module.literal(lane.into())));
                self.inst(Op::Shuffle, ty, &operands)
            }
        }
    }

    /// An instruction with the operation, flags and decorations of `original`.
    pub fn like(&mut self, original: Value, ty: Type, operands: &[Value]) -> Value {
        let copy = self.module.duplicate(original);
        self.module[copy].ty = self.module.types.signless(ty);
        self.module.set_operands(copy, operands);
        self.body.push(copy);
        copy
    }

    /// A select that every version of SPIR-V has: lane by lane, and member by member.
    pub fn select(&mut self, mut condition: Value, a: Value, b: Value) -> Value {
        let (ty, lanes) = (self.ty(a), self.lane_count(a));
        if lanes == 0 && self.module.member_count(ty).is_some() {
            return self.each_member(ty, None, |e, index, _| {
                let (a, b) = (e.member(a, index), e.member(b, index));
                e.select(condition, a, b)
            });
        }
        if lanes > self.lane_count(condition) && self.module.header.version < (1, 4) {
            condition = self.splat(condition, lanes);
        }
        self.inst(Op::Select, ty, &[condition, a, b])
    }

    /// One level of the walk that loads and stores share. `part` gets each member of what is
    /// `stored`, or else gives each member of what is loaded.
    pub fn each_member(
        &mut self,
        ty: Type,
        stored: Option<Value>,
        mut part: impl FnMut(&mut Self, u32, Option<Value>) -> Value,
    ) -> Value {
        let count = self.module.member_count(ty).expect("its members can be counted");
        let members = (0..count).map(|index| {
            let member = stored.map(|whole| self.member(whole, index));
            part(self, index, member)
        });
        let members: Values = members.collect();
        stored.unwrap_or_else(|| self.construct(ty, &members))
    }

    /// The leaf of that walk: a load or a store, with these memory operands.
    pub fn transfer(&mut self, pointer: Value, stored: Option<Value>, memory: &[Value]) -> Value {
        let inst = match stored {
            Some(value) => self.store(pointer, value),
            None => self.load(pointer),
        };
        if !memory.is_empty() {
            self.module.extend_operands(inst, memory.iter().copied());
        }
        inst
    }

    /// A pointer to a part of a variable, or the variable itself.
    pub fn part(&mut self, variable: Value, indices: &[Value]) -> Value {
        if indices.is_empty() { variable } else { self.access(variable, indices) }
    }

    /// A pointer to a byte address, as non-uniform as its buffer.
    pub fn pointer_at(&mut self, address: ByteAddress, pointee: Type) -> Value {
        let pointer = self.offset(&address, pointee);
        self.module.stand_for(address.buffer, pointer);
        pointer
    }

    /// Runs what `then` emits only if the condition holds.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let end = self.module.add_label(&[]);
        self.control(Control::If { end, condition }, &[]);
        then(self);
        self.exit(end, &[]);
        self.control(Control::Else, &[]);
        self.exit(end, &[]);
        self.control(Control::End { label: end }, &[]);
    }

    /// Moves what `emit` makes back to a position in the new body.
    pub fn emit_at<T>(&mut self, position: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let end = self.body.len();
        let result = emit(self);
        self.body[position..].rotate_left(end - position);
        result
    }
}

/// How many scalars and vectors a type is made of, unless that is open or over the limit.
pub fn leaf_count(module: &Module, ty: Type, limit: u32) -> Option<u32> {
    let count = match module.types[ty] {
        TypeKind::Struct(id) => module.types[id]
            .members
            .iter()
            .try_fold(0, |sum, member| Some(sum + leaf_count(module, member.ty, limit - sum)?))?,
        TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
            module.member_count(ty)?.checked_mul(leaf_count(module, element, limit)?)?
        }
        _ => 1,
    };
    // An empty struct counts too, or an array of them would be free.
    Some(count.max(1)).filter(|&count| count <= limit)
}

/// Whether a type is a struct, an array or a matrix.
pub fn is_aggregate(module: &Module, ty: Type) -> bool {
    matches!(
        module.types[ty],
        TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Matrix { .. }
    )
}
