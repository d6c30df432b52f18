//! Reads an array where it is, in place of a local copy that is never changed.
//!
//! ```text
//! %all = load %table
//! store %copy, %all           =>    %p = access %table, %i
//! %p = access %copy, %i
//! ```
//!
//! The copy may be of a member of what was loaded, and may have been made member by member, as front
//! ends do between layouts. The source must be a buffer or a local that nothing writes while the copy
//! is read. Push constants and arrays of descriptors will not do, since they take only uniform indices.

use std::mem::discriminant;
use std::ops::Range;

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Builder, Flags, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use lapidary_analysis::addresses::root;
use lapidary_analysis::arrays::{Arrays, is_struct_or_array};
use lapidary_analysis::interface::innermost;
use lapidary_analysis::memory::{AliasClasses, Object};
use lapidary_analysis::places::descriptor_levels;
use lapidary_pass::Context;
use lapidary_pass::{Body, Form, Pass, Result};

pub static PASS: Pass = Pass {
    name: "forward-array-copies",
    summary: "Read an array where it is, in place of a copy that never changes",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many instructions deep a copy is traced.
const MAX_DEPTH: u32 = 16;
/// How many writes to buffers are told apart from the source while one copy is read.
const MAX_WRITES: usize = 64;

/// A part of what a load gave.
#[derive(PartialEq, Eq)]
struct Original {
    load: Value,
    path: SmallVec<[u32; 4]>,
}

/// What may come between the making of a copy and its reads.
struct Hazards {
    /// The positions of the loops.
    loops: Vec<usize>,
    /// All that may change a buffer, with its position.
    writes: Vec<(Value, usize)>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    for func in cx.functions(module) {
        let (locals, body) =
            (Arrays::locals(module, cx.outlines.of(module, func)), &module.functions[func].body);
        if locals.is_empty() || !body.iter().any(|&inst| copies_to_local(module, inst)) {
            continue;
        }
        let mut arrays = Arrays::survey(module, body, locals);
        let mut body = std::mem::take(&mut module.functions[func].body);
        // For each store that goes, the access that takes its place, if one is needed.
        let (mut hazards, mut forwarded) = (None, FxHashMap::default());
        for local in std::mem::take(&mut arrays.locals) {
            if let Some(original) = original(module, &arrays, local)
                && let hazards = hazards.get_or_insert_with(|| Hazards::find(module, cx, &body))
                && stays_the_same(module, cx, &arrays, hazards, local, original.load)
                && cx.spend(&PASS, "copy", module, local)
                && let Some(uses) = arrays.uses.remove(&local)
            {
                let (store, mut access) = (uses.stores[0].0, Vec::new());
                let source = original.pointer(Builder::with_origin(module, &mut access, store));
                // The source now has these reads too, and so is no longer as the survey found it.
                arrays.uses.entry(root(module, source)).and_modify(|it| it.follows_store = false);
                forwarded.insert(store, access.pop());
                module.remove(store);
                module.replace(local, source);
            }
        }
        if !forwarded.is_empty() {
            body.retain_mut(|inst| {
                *inst = forwarded.get(inst).copied().flatten().unwrap_or(*inst);
                module[*inst].op != Op::Removed
            });
            let mut retyped = FxHashSet::default();
            body.iter().for_each(|&inst| retype(module, &mut retyped, inst));
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// Whether an instruction stores to a whole local what may be a copy.
fn copies_to_local(module: &Module, inst: Value) -> bool {
    let may_be_copy = |op| matches!(op, Op::Load | Op::CopyLogical | Op::Extract | Op::Construct);
    module[inst].op == Op::Store
        && matches!(*module.operands(inst), [target, value]
            if module[target].op == Op::Local && may_be_copy(module[value].op))
}

/// What a local is a copy of, if it is given nothing else.
fn original(module: &Module, arrays: &Arrays, local: Value) -> Option<Original> {
    let uses = &arrays.uses[&local];
    let &[(store, _)] = &uses.stores[..] else { return None };
    let &[target, value] = module.operands(store) else { return None };
    let is_plain = !uses.escapes && !module[local].flags.contains(Flags::DECORATED);
    (target == local && uses.follows_store && is_plain).then_some(())?;
    // Only scalars, vectors and matrices have one type in every layout.
    Original::of(module, value, 0)
        .filter(|it| !uses.is_copied || it.ty(module) == module.pointee(local))
}

impl Original {
    fn of(module: &Module, value: Value, depth: u32) -> Option<Self> {
        let (ty, operands) = (module[value].ty, module.operands(value));
        let first = || Self::of(module, *operands.first()?, depth + 1);
        match module[value].op {
            _ if depth == MAX_DEPTH => None,
            Op::Load if operands.len() == 1 => Some(Self { load: value, path: SmallVec::new() }),
            Op::Extract | Op::CopyLogical if module[operands[0]].op != Op::Construct => {
                let mut part = first()?;
                part.path.extend(operands[1..].iter().filter_map(|&index| module.word(index)));
                Some(part)
            }
            Op::Construct if is_struct_or_array(module, ty) => {
                let mut whole = first()?;
                let source = whole.path.pop().filter(|&index| index == 0).and(whole.ty(module))?;
                let is_in_place = |(index, &member): (u32, &Value)| {
                    Self::of(module, member, depth + 1).is_some_and(|it| {
                        it.load == whole.load && it.path.split_last() == Some((&index, &whole.path))
                    })
                };
                let is_whole = discriminant(&module.types[source])
                    == discriminant(&module.types[ty])
                    && module.member_count(source) == module.member_count(ty)
                    && (1..).zip(&operands[1..]).all(is_in_place);
                is_whole.then_some(whole)
            }
            _ => None,
        }
    }

    fn ty(&self, module: &Module) -> Option<Type> {
        self.path.iter().try_fold(module[self.load].ty, |ty, &index| module.types.member(ty, index))
    }

    fn pointer(&self, mut builder: Builder) -> Value {
        let whole = builder.module.resolved(builder.module.operands(self.load)[0]);
        if self.path.is_empty() {
            return whole;
        }
        let indices = Vec::from_iter(self.path.iter().map(|&index| builder.module.int(index)));
        let part = builder.access(whole, &indices);
        builder.module.stand_for(whole, part);
        part
    }
}

/// Whether what `load` read stays as it was for as long as its copy in `local` is read.
fn stays_the_same(
    module: &Module,
    cx: &mut Context,
    arrays: &Arrays,
    hazards: &Hazards,
    local: Value,
    load: Value,
) -> bool {
    let Some(&loaded_at) = arrays.copies.get(&load) else { return false };
    let (uses, pointer) = (&arrays.uses[&local], module.operands(load)[0]);
    let object = cx.memory.accessed(module, load);
    // A loop that starts between the load and the store would bring later writes before the reads.
    let next_loop = hazards.loops.get(hazards.loops.partition_point(|&it| it < loaded_at));
    let is_straight = next_loop.is_none_or(|&start| start > uses.stores[0].1);
    match module.types.storage_class(module[pointer].ty) {
        Some(StorageClass::Uniform | StorageClass::StorageBuffer) => {
            // HLSL lets nothing write a buffer that a shader has bound for reading.
            let is_fixed = object.is_constant()
                || (cx.mode.resources_are_values && is_read_only(module, object.root));
            descriptor_levels(module, pointer) == 0
                && !object.is_observable()
                && (is_fixed
                    || is_straight && hazards.spare(module, cx, &object, loaded_at..uses.live_to))
        }
        _ => arrays.uses.get(&object.root).is_some_and(|source| {
            let first_after = source.stores.partition_point(|store| store.1 < loaded_at);
            is_straight
                && !source.escapes
                && source.stores.get(first_after).is_none_or(|store| store.1 > uses.live_to)
        }),
    }
}

fn is_read_only(module: &Module, buffer: Value) -> bool {
    let block =
        module.pointee(buffer).and_then(|ty| module.types.struct_def(innermost(module, ty)));
    module[buffer].op == Op::Global
        && block.is_some_and(|block| {
            let mut members = block.members.iter();
            members.all(|it| it.decorations.iter().any(|it| it.kind == Decoration::NonWritable))
        })
}

impl Hazards {
    fn find(module: &Module, cx: &mut Context, body: &[Value]) -> Self {
        let (mut loops, mut writes) = (Vec::new(), Vec::new());
        for (position, &inst) in body.iter().enumerate() {
            if module[inst].op == Op::Loop {
                loops.push(position);
            } else if cx.memory.effects(module, inst).writes.contains(AliasClasses::BUFFER) {
                writes.push((inst, position));
            }
        }
        Self { loops, writes }
    }

    /// Whether nothing at these positions may change a buffer.
    fn spare(
        &self,
        module: &Module,
        cx: &mut Context,
        buffer: &Object,
        span: Range<usize>,
    ) -> bool {
        let [start, end] =
            [span.start, span.end].map(|at| self.writes.partition_point(|it| it.1 < at));
        let is_apart = |&(write, _): &(Value, usize)| {
            module[write].op == Op::Store && !cx.memory.accessed(module, write).may_share(buffer)
        };
        end - start <= MAX_WRITES && self.writes[start..end].iter().all(is_apart)
    }
}

/// Gives an access the storage class and the layout of its base, if that has changed.
fn retype(module: &mut Module, retyped: &mut FxHashSet<Value>, inst: Value) {
    let old = module.operands(inst).first().copied();
    module.resolve(inst);
    if let (Op::Access, Some(old), [base, indices @ ..]) =
        (module[inst].op, old, module.operands(inst))
        && let Some(class) = module.types.storage_class(module[*base].ty)
        && (*base != old || retyped.contains(base))
    {
        let pointee = module.accessed_type(*base, indices).expect("the types match logically");
        module.stand_for(*base, inst);
        module[inst].ty = module.types.pointer(class, pointee);
        retyped.insert(inst);
    }
}
