//! Gives each member of a local struct or array a variable of its own.
//!
//! ```text
//! var %s: $Pair               var %s.1: f32
//! %p = access %s, 1     =>    store %s.1, %x
//! store %p, %x
//! ```
//!
//! The accesses of a variable form a tree of its parts. A part is split if a member of it is
//! accessed, and always by a constant in range. So a struct that is only ever copied stays whole,
//! and an array that is indexed by a variable stays in memory while its neighbours leave it. A
//! pointer that is passed on can reach only the part that it points to, which then stays whole too.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Flags, Holds, Module, Op, Table, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use lapidary_analysis::addresses::possible_pointers;
use lapidary_analysis::arrays::is_struct_or_array;
use lapidary_analysis::memory::access_qualifiers;
use lapidary_analysis::outline::Contents;
use lapidary_pass::Context;
use lapidary_pass::{Body, Form, Pass, Result};

pub static PASS: Pass = Pass {
    name: "split-aggregates",
    summary: "Give each member of a local struct or array its own variable",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many members a part may have and still be split if it is also loaded or stored whole.
const MAX_COPIED_MEMBERS: u32 = 64;

type PartId = u32;

struct Part {
    ty: Type,
    /// The variable that it is a part of.
    local: Value,
    whole: Option<PartId>,
    has_members: bool,
    /// Whether it, or something around it, is loaded or stored in one go.
    is_copied: bool,
    must_stay_whole: bool,
    /// Its own variable, once it has one.
    variable: Option<Value>,
}

#[derive(Default)]
struct Splitter {
    parts: Vec<Part>,
    members: FxHashMap<(PartId, u32), PartId>,
    /// The part that a pointer points to.
    part_of: Table<Option<PartId>>,
    /// The new variables, each with the one that it is a part of.
    variables: Vec<(Value, Value)>,
}

fn may_split(module: &Module, ty: Type) -> bool {
    is_struct_or_array(module, ty) && module.member_count(ty).is_some()
}

/// What a local holds, if that may be split.
fn splittable(module: &Module, local: Value) -> Option<Type> {
    module.pointee(local).filter(|&ty| may_split(module, ty))
}

fn is_local(module: &Module, pointer: Value) -> bool {
    module.types.storage_class(module[pointer].ty) == Some(StorageClass::Function)
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut splitter = None;
    for func in cx.functions(module) {
        let outline = cx.outlines.of(module, func);
        let has_copy = outline.has(Contents::COPY_MEMORY);
        if !has_copy && !outline.has_free_local(module, |local| splittable(module, local).is_some())
        {
            continue;
        }
        let mut body = std::mem::take(&mut module.functions[func].body);
        if has_copy {
            body = expand_copies(module, cx, &body);
        }
        let splitter = splitter
            .get_or_insert_with(|| Splitter { part_of: module.table(), ..Splitter::default() });
        let first = splitter.parts.len();
        body.iter().for_each(|&inst| splitter.survey(module, inst));
        if splitter.decide(module, cx, first) {
            body = splitter.rewrite(module, &body);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// Writes a copy to or from a local as a load and a store, which is all that other passes know.
fn expand_copies(module: &mut Module, cx: &mut Context, body: &[Value]) -> Vec<Value> {
    let mut out = Vec::with_capacity(body.len() + 8);
    for &inst in body {
        match *module.operands(inst) {
            [target, source]
                if module[inst].op == Op::CopyMemory
                    && (is_local(module, target) || is_local(module, source))
                    && cx.spend(&PASS, "expand-copy", module, inst) =>
            {
                let mut builder = Builder::with_origin(module, &mut out, inst);
                let value = builder.load(source);
                builder.store(target, value);
            }
            _ => out.push(inst),
        }
    }
    out
}

impl Splitter {
    fn add_part(&mut self, ty: Type, local: Value, whole: Option<PartId>) -> PartId {
        let part = Part {
            ty,
            local,
            whole,
            has_members: false,
            is_copied: false,
            must_stay_whole: false,
            variable: None,
        };
        self.parts.push(part);
        self.parts.len() as PartId - 1
    }

    fn part(&mut self, id: PartId) -> &mut Part {
        &mut self.parts[id as usize]
    }

    fn member(&mut self, module: &Module, whole: PartId, index: u32) -> PartId {
        if let Some(&member) = self.members.get(&(whole, index)) {
            return member;
        }
        let Part { ty, local, .. } = *self.part(whole);
        let member = self.add_part(
            module.types.member(ty, index).expect("it is in range"),
            local,
            Some(whole),
        );
        self.members.insert((whole, index), member);
        member
    }

    fn survey(&mut self, module: &Module, inst: Value) {
        let (op, operands) = (module[inst].op, possible_pointers(module, inst));
        if op == Op::Local
            && let Some(ty) = splittable(module, inst)
        {
            let part = self.add_part(ty, inst, None);
            self.part(part).is_copied = !operands.is_empty();
            self.part_of[inst] = Some(part);
        }
        for (position, &operand) in operands.iter().enumerate() {
            let Some(part) = self.part_of[operand] else { continue };
            match (op, position) {
                (Op::Access | Op::Copy, 0) => {
                    self.part_of[inst] = self.descend(module, part, &operands[1..])
                }
                (Op::Load | Op::Store, 0) if access_qualifiers(module, inst).is_empty() => {
                    self.part(part).is_copied = true;
                }
                _ => self.part(part).must_stay_whole = true,
            }
        }
    }

    /// The struct or array that these indices lead to, if they are constants.
    fn descend(&mut self, module: &Module, mut part: PartId, indices: &[Value]) -> Option<PartId> {
        for &index in indices {
            let ty = self.part(part).ty;
            let count = module.member_count(ty).filter(|_| may_split(module, ty))?;
            let Some(index) = module.bits(index).filter(|&index| index < count.into()) else {
                self.part(part).must_stay_whole = true;
                return None;
            };
            self.part(part).has_members = true;
            part = self.member(module, part, index as u32);
        }
        Some(part)
    }

    /// Settles which parts from `first` on are split, and gives whether any is.
    fn decide(&mut self, module: &Module, cx: &mut Context, first: usize) -> bool {
        let mut any = false;
        // A member always comes after its whole.
        for id in first..self.parts.len() {
            let whole = self.parts[id].whole;
            let is_copied = whole.is_some_and(|whole| self.part(whole).is_copied);
            let part = &mut self.parts[id];
            part.is_copied |= is_copied;
            // A resource must leave memory, whatever that costs.
            let is_wide = module.member_count(part.ty) > Some(MAX_COPIED_MEMBERS)
                && !module.types.holds(part.ty).contains(Holds::HANDLE);
            part.must_stay_whole |= !part.has_members
                || (part.is_copied && is_wide)
                || (whole.is_none() && !cx.spend(&PASS, "split", module, part.local));
            any |= whole.is_none() && !part.must_stay_whole;
        }
        any
    }

    fn rewrite(&mut self, module: &mut Module, body: &[Value]) -> Vec<Value> {
        let mut out = Vec::with_capacity(body.len() * 2);
        // From here on a pointer has a part only if that is split.
        for &inst in body {
            let op = module[inst].op;
            let (base, own) = match op {
                Op::Local => (None, self.part_of[inst].take()),
                Op::Access | Op::Copy => {
                    (self.part_of[module.operands(inst)[0]], self.part_of[inst].take())
                }
                Op::Load | Op::Store => (self.part_of[module.operands(inst)[0]], None),
                _ => (None, None),
            };
            module.resolve(inst);
            if base.or(own).is_none() {
                out.push(inst);
                continue;
            }
            let mut builder = Builder::with_origin(module, &mut out, inst);
            match (op, base, own) {
                (Op::Local, _, Some(part)) if !self.part(part).must_stay_whole => {
                    self.part_of[inst] = Some(part);
                    builder.body.push(inst);
                    if let Some(&initial) = builder.module.operands(inst).first() {
                        self.store(&mut builder, part, initial);
                    }
                }
                (Op::Access | Op::Copy, Some(part), _) => self.access(&mut builder, inst, part),
                (Op::Load, Some(part), _) => {
                    let value = self.load(&mut builder, part);
                    module.replace(inst, value);
                }
                (Op::Store, Some(part), _) => {
                    let value = builder.module.operands(inst)[1];
                    self.store(&mut builder, part, value);
                }
                _ => out.push(inst),
            }
        }
        self.declare(module, &out)
    }

    /// Puts the new variables where the ones that they came from stood.
    fn declare(&mut self, module: &Module, body: &[Value]) -> Vec<Value> {
        self.variables.sort_unstable();
        let mut out = Vec::with_capacity(body.len() + self.variables.len());
        for &inst in body {
            if module[inst].op == Op::Local && self.part_of[inst].is_some() {
                let first = self.variables.partition_point(|pair| pair.0 < inst);
                out.extend(
                    self.variables[first..]
                        .iter()
                        .take_while(|pair| pair.0 == inst)
                        .map(|pair| pair.1),
                );
            } else {
                out.push(inst);
            }
        }
        self.variables.clear();
        out
    }

    fn is_split(&self, id: PartId) -> bool {
        let part = &self.parts[id as usize];
        part.has_members && !part.must_stay_whole
    }

    fn variable(&mut self, module: &mut Module, id: PartId) -> Value {
        let Part { ty, local, variable, .. } = *self.part(id);
        variable.unwrap_or_else(|| {
            let pointer = module.types.pointer(StorageClass::Function, ty);
            let variable = module.add(Op::Local, pointer, &[]);
            module[variable].flags = module[local].flags & Flags::RELAXED;
            self.variables.push((local, variable));
            self.part(id).variable = Some(variable);
            variable
        })
    }

    fn access(&mut self, builder: &mut Builder, inst: Value, mut part: PartId) {
        let module = &mut *builder.module;
        let mut operands = SmallVec::<[Value; 8]>::from(module.operands(inst));
        while self.is_split(part) && operands.len() > 1 {
            let index = module.bits(operands.remove(1)).expect("the survey found a constant");
            part = self.member(module, part, index as u32);
        }
        if self.is_split(part) {
            self.part_of[inst] = Some(part);
            return;
        }
        operands[0] = self.variable(module, part);
        if operands.len() == 1 {
            module.replace(inst, operands[0]);
        } else {
            module.set_operands(inst, &operands);
            builder.body.push(inst);
        }
    }

    fn load(&mut self, builder: &mut Builder, part: PartId) -> Value {
        let ty = self.part(part).ty;
        if !self.is_split(part) {
            let variable = self.variable(builder.module, part);
            return builder.load(variable);
        }
        let mut members: SmallVec<[Value; 8]> = smallvec![];
        for index in 0..builder.module.member_count(ty).unwrap_or(0) {
            let member = self.member(builder.module, part, index);
            members.push(self.load(builder, member));
        }
        builder.inst(Op::Construct, ty, &members)
    }

    fn store(&mut self, builder: &mut Builder, part: PartId, value: Value) {
        if !self.is_split(part) {
            let variable = self.variable(builder.module, part);
            builder.store(variable, value);
            return;
        }
        for index in 0..builder.module.member_count(self.part(part).ty).unwrap_or(0) {
            let (member, value) =
                (self.member(builder.module, part, index), builder.extract(value, &[index]));
            self.store(builder, member, value);
        }
    }
}
