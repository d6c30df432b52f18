//! `buffer-views`: writes byte addresses as indices into arrays, which is all that SPIR-V has.
//!
//! ```text
//! %p: ptr<StorageBuffer, f32> = offset @data, %i, 4, 8        %j = iadd %i, 2
//! %x = load %p                                          =>    %p = access @data, 0, %j
//!                                                             %w = load %p
//!                                                             %x: f32 = bitcast %w
//! ```
//!
//! A storage buffer becomes an array of words, with one more variable for each narrower type and for
//! each type of its atomics. A uniform buffer becomes an array of `u32x4`, and push constants one
//! array of words; narrower numbers are shifted out of those. Only the words of an access are touched.

use lapidary_analysis::arrays::is_aggregate;
use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{
    Annotation, ByteAddress, Class, Flags, Holds, Member, MemoryOperands, Module, Op, StructDef,
    Type, TypeKind, Value, Values,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::emit::{Edit, Emitter, Job, rewrite};
use super::explicit_offsets::{Kind, classify};
use super::flatten::length;
use super::uses::{Path, target, transfer_operands};
use lapidary_analysis::addresses::root;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::layout::{Layouts, Packing, Size, size_of};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "buffer-views",
    summary: "Turn byte addresses into indices into arrays of words",
    establishes: Form::NO_BYTE_ADDRESSES,
    is_wanted: |options| options.lower.buffer_views,
    body: Body::Function(|module, cx| Job::run(module, cx, &PASS, &Some(()), run)),
    ..Pass::LOWERING
};

/// A variable, as an array of `element` that starts so many bytes into the buffer.
#[derive(Clone, Copy)]
struct View {
    variable: Value,
    element: Type,
    start: u32,
    is_block: bool,
}

/// A variable as it was declared, and its views. The first of those takes its place.
struct Buffer {
    kind: Kind,
    declared: Type,
    block: Type,
    views: SmallVec<[View; 2]>,
}

struct Views {
    buffers: FxHashMap<Value, Buffer>,
    layouts: Layouts,
    /// Arithmetic on indices, since the last instruction of control flow.
    known: FxHashMap<(Op, Value, u32), Value>,
}

fn run(module: &mut Module, (): &(), job: &mut Job) {
    lower(module, job, |_| true);
}

/// Lowers the byte addresses into memory of some storage classes.
pub fn lower(module: &mut Module, job: &mut Job, wants: fn(StorageClass) -> bool) {
    let mut views = Views {
        buffers: FxHashMap::default(),
        layouts: Layouts::new(Packing::Std140),
        known: FxHashMap::default(),
    };
    // What an opaque instruction points into must keep its declaration, as one view among the others.
    let opaque = instructions(module).filter(|&inst| module[inst].op.is_opaque());
    let roots = opaque.flat_map(|inst| module.operands(inst)).map(|&operand| root(module, operand));
    let pinned: FxHashSet<_> = roots.filter(|&root| module[root].op == Op::Global).collect();
    for &variable in &pinned {
        let declared = View { variable, element: Type::VOID, start: 0, is_block: true };
        views.buffer(module, variable).views.push(declared);
    }
    let mut descriptors = Vec::new();
    rewrite(module, job, |e, inst| {
        let (op, first) = (e.module[inst].op, e.module.operands(inst).first().copied());
        if first.and_then(|it| e.module.types.storage_class(e.ty(it))).is_some_and(|it| !wants(it))
        {
            return Edit::Keep;
        } else if matches!(op, Op::Offset | Op::BufferLength) {
            descriptors.extend(first.filter(|&buffer| {
                e.module[buffer].op == Op::Access && !pinned.contains(&root(e.module, buffer))
            }));
        }
        match (op, first.and_then(|pointer| e.module.byte_address(pointer))) {
            (Op::Offset, _) => Edit::Drop,
            (Op::BufferLength, _) => Edit::Replace(views.length(e, inst)),
            (_, Some(address)) => Edit::Replace(views.access(e, inst, address)),
            _ if e.module.control(inst).is_some() && !views.known.is_empty() => {
                views.known.clear();
                Edit::Keep
            }
            _ => Edit::Keep,
        }
    });
    if !descriptors.is_empty() {
        descriptors.into_iter().for_each(|access| module.remove(access));
        rewrite(module, job, |e, inst| match e.module[inst].op {
            Op::Removed => Edit::Drop,
            _ => Edit::Keep,
        });
    }
}

impl Views {
    fn length(&mut self, e: &mut Emitter, inst: Value) -> Value {
        let &[buffer, unit] = e.module.operands(inst) else { unreachable!("the body verifies") };
        let (path, unit) = (Path::of(e.module, buffer), e.module.word(unit).unwrap_or(4));
        let declared = self.buffer(e.module, path.variable).block;
        let has_shorts = e.module.types.holds(declared).contains(Holds::INT16);
        let element = e.module.types.intern(match unit {
            2 if !has_shorts => TypeKind::Float { bits: 16 },
            _ => TypeKind::Int { bits: unit as u8 * 8, signed: false },
        });
        let view = self.view(e.module, path.variable, element, false);
        let operands = [Self::pointer(e, view, &path, &[]), e.module.literal(0)];
        e.inst(Op::ArrayLength, Type::I32, &operands)
    }

    fn access(&mut self, e: &mut Emitter, inst: Value, address: ByteAddress) -> Value {
        let ty = e.module.types.signless(target(e.module, e.module.operands(inst)[0]).1);
        let (mut path, lane) = (Path::of(e.module, address.buffer), e.module.types.lane(ty));
        path.is_non_uniform |= !path.indices.is_empty()
            && e.module[e.module.operands(inst)[0]].flags.contains(Flags::NON_UNIFORM);
        if !matches!(e.module[inst].op, Op::Load | Op::Store) {
            let view = self.view(e.module, path.variable, ty, true);
            let pointer = self.element(e, view, &path, address, view.element == ty);
            return e.redirect(inst, pointer);
        }
        let wanted = if size_of(e.module, lane) < 4 { lane } else { Type::I32 };
        let view = self.view(e.module, path.variable, wanted, false);
        let (stored, memory) = transfer_operands(e.module, inst);
        let mut access = Access { views: self, view, path, memory };
        let unit = size_of(e.module, view.element);
        let is_whole =
            size_of(e.module, ty) == unit && address.alignment() >= unit && address.mask.is_none();
        match stored {
            _ if is_whole && e.module.types.shape(view.element).lanes > 1 => {
                let stored = stored.map(|value| e.convert(Op::Bitcast, view.element, value));
                let value = access.unit(e, address, stored, true);
                stored.unwrap_or_else(|| e.convert(Op::Bitcast, ty, value))
            }
            _ => access.lanes(e, address, ty, stored),
        }
    }

    fn buffer(&mut self, module: &Module, variable: Value) -> &mut Buffer {
        self.buffers.entry(variable).or_insert_with(|| {
            let (kind, block, _) = classify(module, variable);
            Buffer { kind, declared: target(module, variable).1, block, views: SmallVec::new() }
        })
    }

    /// The view for elements of this type, or the only one that the memory can have.
    /// An atomic cannot be split, so it gets its own even in memory that should only be read.
    fn view(
        &mut self,
        module: &mut Module,
        variable: Value,
        wanted: Type,
        is_atomic: bool,
    ) -> View {
        let &mut Buffer { kind, declared, block, ref views } = self.buffer(module, variable);
        let element = match kind {
            Kind::Plain => {
                let element = module.types.member(declared, 0).expect("it was flattened");
                let element = module.types.signless(element);
                return View { variable, element, start: 0, is_block: false };
            }
            Kind::Uniform if !is_atomic => module.types.vector(Type::I32, 4),
            Kind::PushConstants if !is_atomic => Type::I32,
            _ => wanted,
        };
        if let Some(&view) = views.iter().find(|view| view.element == element) {
            return view;
        }
        let mut view = View { variable, element, start: 0, is_block: true };
        if !views.is_empty() {
            view.variable = alias(module, variable);
        }
        let def = module.types.struct_def(block).cloned().unwrap_or_default();
        let size = self.layouts.of(module, block).map(|layout| layout.size);
        let unit = size_of(module, element);
        let len = match size {
            Ok(Size::Fixed(size)) if kind == Kind::PushConstants => {
                // A pipeline need provide no byte before the first member.
                let first = def.members.iter().map(|member| member.offset.unwrap_or(0)).min();
                view.start = first.unwrap_or(0) / unit * unit;
                length(module, variable, Size::Fixed(size - view.start), unit)
            }
            Ok(size) if kind != Kind::Storage => length(module, variable, size, unit),
            _ => None,
        };
        let array = module.types.intern(TypeKind::Array { element, len, stride: Some(unit) });
        let decorations = qualifiers(module, block);
        let member = Member { offset: Some(view.start), decorations, ..Member::new(array) };
        let new_block = module.types.declare_struct();
        module.types.define_struct(new_block, StructDef { members: vec![member], ..def });
        module.type_names[new_block] = module.type_names[block];
        let (class, pointee) =
            (target(module, variable).0, with_block(module, declared, block, new_block));
        module[view.variable].ty = module.types.pointer(class, pointee);
        if !module.operands(view.variable).is_empty() {
            let zero = module.zero(pointee);
            module.set_operands(view.variable, &[zero]);
        }
        module[view.variable].flags -= Flags::RELAXED;
        let views = &mut self.buffer(module, variable).views;
        views.push(view);
        if views.len() > 1 {
            views.iter().for_each(|view| mark_aliased(module, view.variable));
        } else if promises(module, block, Decoration::Restrict)
            && !module.has_decoration(variable, Decoration::Restrict)
            && !module.has_decoration(variable, Decoration::Aliased)
        {
            module.decorate(
                variable,
                Annotation { kind: Decoration::Restrict, operands: smallvec![] },
            );
        }
        view
    }

    fn pointer(e: &mut Emitter, view: View, path: &Path, more: &[Value]) -> Value {
        let mut indices = path.indices.clone();
        indices.extend_from_slice(more);
        let pointer = e.part(view.variable, &indices);
        if path.is_non_uniform {
            e.module[pointer].flags |= Flags::NON_UNIFORM;
        }
        pointer
    }

    /// A pointer to the scalar at an address, or to the `whole` vector that is the element there.
    fn element(
        &mut self,
        e: &mut Emitter,
        view: View,
        path: &Path,
        at: ByteAddress,
        whole: bool,
    ) -> Value {
        let (at, unit) = (at.plus(view.start.wrapping_neg()), size_of(e.module, view.element));
        let mut indices = SmallVec::<[Value; 3]>::new();
        indices.extend(view.is_block.then(|| e.module.int(0)));
        indices.push(self.quotient(e, at, unit));
        let lanes = u32::from(e.module.types.shape(view.element).lanes);
        if lanes > 1 && !whole {
            indices.push(self.remainder(e, at, unit / lanes, lanes));
        }
        Self::pointer(e, view, path, &indices)
    }

    /// The offset in units, rounded down.
    fn quotient(&mut self, e: &mut Emitter, at: ByteAddress, unit: u32) -> Value {
        let Some(index) = at.index else { return e.module.int(at.constant / unit) };
        // Only in words is a product sure to wrap as it should.
        let step = at.scale.min(if unit == 8 { 4 } else { unit });
        let scaled = self.cached(e, Op::IMul, index, at.scale / step);
        let steps = self.cached(e, Op::IAdd, scaled, at.constant / step);
        self.cached(e, Op::UShr, steps, (unit / step).ilog2())
    }

    /// The offset in units, modulo `count`.
    fn remainder(&mut self, e: &mut Emitter, at: ByteAddress, unit: u32, count: u32) -> Value {
        if at.scale >= unit * count {
            return e.module.int(at.constant / unit % count);
        }
        let units = self.quotient(e, at, unit);
        self.cached(e, Op::IAnd, units, count - 1)
    }

    fn cached(&mut self, e: &mut Emitter, op: Op, value: Value, word: u32) -> Value {
        *self.known.entry((op, value, word)).or_insert_with(|| e.op_word(op, value, word))
    }
}

/// A load or a store that is being split into the scalars of a view.
struct Access<'a> {
    views: &'a mut Views,
    view: View,
    path: Path,
    memory: Option<MemoryOperands>,
}

impl Access<'_> {
    fn unit(
        &mut self,
        e: &mut Emitter,
        at: ByteAddress,
        stored: Option<Value>,
        whole: bool,
    ) -> Value {
        let pointer = self.views.element(e, self.view, &self.path, at, whole);
        e.transfer(pointer, stored, self.memory)
    }

    fn lanes(
        &mut self,
        e: &mut Emitter,
        at: ByteAddress,
        ty: Type,
        stored: Option<Value>,
    ) -> Value {
        let (unit, lanes) =
            (e.module.types.lane(self.view.element), e.module.types.shape(ty).lanes);
        let (mut lane, mut raw) = (e.module.types.lane(ty), ty);
        let size = size_of(e.module, lane);
        // One cast then serves all lanes.
        if size == size_of(e.module, unit) {
            (lane, raw) = (unit, e.module.types.vector(unit, lanes));
        }
        let stored = stored.map(|value| e.convert(Op::Bitcast, raw, value));
        let written = (0..lanes).filter(|index| at.mask.is_none_or(|mask| mask >> index & 1 == 1));
        let parts = written.map(|index| {
            let part = stored.map(|value| e.member(value, index.into()));
            self.scalar(e, at.plus(u32::from(index) * size), lane, part)
        });
        let parts: Values = parts.collect();
        stored.unwrap_or_else(|| {
            let vector = e.vector(&parts);
            e.convert(Op::Bitcast, ty, vector)
        })
    }

    fn scalar(
        &mut self,
        e: &mut Emitter,
        at: ByteAddress,
        ty: Type,
        stored: Option<Value>,
    ) -> Value {
        let unit = e.module.types.lane(self.view.element);
        let (size, unit_size) = (size_of(e.module, ty), size_of(e.module, unit));
        if ty == unit {
            return self.unit(e, at, stored, false);
        } else if size < unit_size {
            return self.narrow(e, at, ty);
        }
        let raw = match size / unit_size {
            8 => e.module.types.vector(Type::I32, 2),
            count => e.module.types.vector(unit, count as u8),
        };
        let stored = stored.map(|value| e.convert(Op::Bitcast, raw, value));
        let value = self.lanes(e, unmasked(at), raw, stored);
        stored.unwrap_or_else(|| e.convert(Op::Bitcast, ty, value))
    }

    /// Loads a number out of the word that it lies in.
    fn narrow(&mut self, e: &mut Emitter, at: ByteAddress, ty: Type) -> Value {
        let word = self.unit(e, at, None, false);
        let byte = self.views.remainder(e, at, 1, 4);
        let low = match e.module.bits(byte) {
            Some(byte) => e.op_word(Op::UShr, word, byte as u32 * 8),
            None => {
                let bits = e.op_word(Op::IMul, byte, 8);
                e.op(Op::UShr, &[word, bits])
            }
        };
        if e.module.types.shape(ty).class == Class::Int {
            return e.convert(Op::UConvert, ty, low);
        }
        let (op, lane) = match e.job.storage_only.contains(Holds::FLOAT16) {
            true => (Op::UnpackHalf2x16, e.module.types.intern(TypeKind::Float { bits: 32 })),
            false => (Op::Bitcast, ty),
        };
        let pair = e.module.types.vector(lane, 2);
        let pair = e.inst(op, pair, &[low]);
        let first = e.member(pair, 0);
        e.convert(Op::FConvert, ty, first)
    }
}

fn unmasked(mut address: ByteAddress) -> ByteAddress {
    address.mask = None;
    address
}

/// One more variable for the same memory.
fn alias(module: &mut Module, variable: Value) -> Value {
    let copy = module.duplicate(variable);
    module.set_operands(copy, &[]);
    module.names[copy] = module.names[variable];
    let lists = module.entry_points.iter_mut().map(|entry| &mut entry.interface);
    for list in lists.chain([&mut module.globals]) {
        if let Some(position) = list.iter().position(|&global| global == variable) {
            list.insert(position + 1, copy);
        }
    }
    copy
}

fn mark_aliased(module: &mut Module, variable: Value) {
    module.retain_decorations(variable, |kind| {
        !matches!(kind, Decoration::Restrict | Decoration::Aliased)
    });
    module.decorate(variable, Annotation { kind: Decoration::Aliased, operands: smallvec![] });
}

fn def_members(module: &Module, block: Type) -> &[Member] {
    module.types.struct_def(block).map_or(&[], |def| &def.members)
}

fn has(member: &Member, kind: Decoration) -> bool {
    member.decorations.iter().any(|decoration| decoration.kind == kind)
}

/// Whether a block has members, and each has this decoration.
fn promises(module: &Module, block: Type, kind: Decoration) -> bool {
    let members = def_members(module, block);
    !members.is_empty() && members.iter().all(|member| has(member, kind))
}

/// What the one member of a view must say for all the members of the block: a promise only if each
/// of them makes it, and a demand if any does, however deep.
fn qualifiers(module: &Module, block: Type) -> Vec<Annotation<Decoration>> {
    use Decoration as D;
    let (mut pending, mut seen) = (vec![block], FxHashSet::default());
    let mut kinds = Vec::from([D::NonWritable, D::NonReadable]);
    kinds.retain(|&kind| promises(module, block, kind));
    while let Some(ty) = pending.pop() {
        for kind in [D::Volatile, D::Coherent, D::Aliased] {
            if !kinds.contains(&kind) && def_members(module, ty).iter().any(|it| has(it, kind)) {
                kinds.push(kind);
            }
        }
        let mut visit = |part| {
            if is_aggregate(module, part) && seen.insert(part) {
                pending.push(part);
            }
        };
        module.types.parts(ty, &mut visit, |_| {});
    }
    kinds.into_iter().map(|kind| Annotation { kind, operands: smallvec![] }).collect()
}

/// The arrays that `declared` has around the block `old`, around `new`.
fn with_block(module: &mut Module, declared: Type, old: Type, new: Type) -> Type {
    match module.types[declared] {
        TypeKind::Array { element, len, stride } if declared != old => {
            let element = with_block(module, element, old, new);
            module.types.intern(TypeKind::Array { element, len, stride })
        }
        _ => new,
    }
}
