//! `vectorize-access`: merges loads, or stores, of neighbouring bytes.
//!
//! ```text
//! %a = load %at0                %v = load %at0to8
//! %b = load %at4          =>    %a = extract %v, 0
//!                               %b = extract %v, 1
//! ```
//!
//! It looks at straight code, and at accesses whose [`ByteAddress`]es differ in the constant alone.
//! Loads merge at the first of them and stores at the last, so a run of loads ends at whatever may
//! write their memory, and a run of stores at whatever may touch it.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{ByteAddress, Effect, Module, Op, Type, Value, Values};
use lapidary_options::lower::{Bounds, VectorizeAccess};
use rustc_hash::FxHashMap;

use super::emit::{Edit, Emitter, Job, rewrite};
use super::uses::target;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::layout::size_of;
use lapidary_analysis::memory::{AliasClasses, Memory, Object};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "vectorize-access",
    summary: "Merge neighbouring loads and stores by byte address",
    requires: Form::BYTE_ADDRESSES,
    is_wanted: |options| options.lower.vectorize_access.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.vectorize_access, run)
    }),
    ..Pass::LOWERING
};

/// How many runs are open at a time, and how long each may be. They keep the pass linear.
const MAX_RUNS: usize = 16;
const MAX_RUN: usize = 256;

#[derive(Clone, Copy)]
struct Access {
    inst: Value,
    /// Its place in the body.
    position: usize,
    address: ByteAddress,
    ty: Type,
    end: u32,
}

/// Accesses that may all happen at the same time.
struct Run {
    object: Object,
    is_store: bool,
    accesses: Vec<Access>,
}

/// Accesses that become one, in the order of their addresses.
struct Merge {
    accesses: Vec<Access>,
    /// The one whose place it takes.
    leader: Value,
    ty: Type,
}

struct Planner<'a> {
    module: &'a mut Module,
    options: &'a VectorizeAccess,
    wants: Filter<'a>,
    runs: Vec<Run>,
    merges: Vec<Merge>,
}

/// Whether a load or a store may be merged.
type Filter<'a> = &'a dyn Fn(&Module, Value) -> bool;

fn run(module: &mut Module, options: &VectorizeAccess, job: &mut Job) {
    merge(module, options, job, &|_, _| true);
}

pub fn merge(module: &mut Module, options: &VectorizeAccess, job: &mut Job, wants: Filter) {
    let mut memory = Memory::new(module, job.assumes_no_alias);
    let insts: Vec<_> = instructions(module).collect();
    let mut planner = Planner { module, options, wants, runs: Vec::new(), merges: Vec::new() };
    for (position, inst) in insts.into_iter().enumerate() {
        planner.visit(&mut memory, job, position, inst);
    }
    let merges = planner.merges;
    if merges.is_empty() {
        return;
    }
    let members =
        merges.iter().flat_map(|merge| merge.accesses.iter().map(move |it| (it.inst, merge)));
    let merge_of: FxHashMap<_, _> = members.collect();
    let mut loaded = FxHashMap::default();
    rewrite(module, job, |e, inst| match (merge_of.get(&inst), e.module[inst].op) {
        (None, _) => Edit::Keep,
        (Some(merge), Op::Load) => {
            let vector = *loaded.entry(merge.leader).or_insert_with(|| {
                let pointer = merge.pointer(e, None);
                e.load(pointer)
            });
            let access = merge.accesses.iter().find(|it| it.inst == inst).expect("it is a member");
            let lanes = merge.lanes(e.module, access);
            let lanes = e.swizzle(vector, lanes);
            Edit::Replace(e.convert(Op::Bitcast, access.ty, lanes))
        }
        (Some(merge), _) if merge.leader == inst => Edit::Replace(merge.store(e)),
        _ => Edit::Drop,
    });
}

impl Planner<'_> {
    fn visit(&mut self, memory: &mut Memory, job: &Job, position: usize, inst: Value) {
        let op = self.module[inst].op;
        match op.effect() {
            Effect::Read | Effect::Write if matches!(op, Op::Load | Op::Store) => {}
            Effect::Read if op == Op::Local => return,
            Effect::Read => return self.close(|run| run.is_store),
            Effect::Write | Effect::Control => return self.close(|_| true),
            _ => return,
        }
        let (object, is_store) = (memory.accessed(self.module, inst), op == Op::Store);
        let access = self.candidate(job, position, inst).filter(|_| !object.is_observable());
        let joins = |module: &Module, run: &Run| {
            let (first, Some(access)) = (run.accesses[0], access) else { return false };
            let lane_bits = |it: Access| module.types.shape(it.ty).bits;
            let overlaps =
                |it: &Access| it.address.constant < access.end && access.address.constant < it.end;
            run.is_store == is_store
                && run.accesses.len() < MAX_RUN
                && first.address.plus(access.address.constant)
                    == access.address.plus(first.address.constant)
                && lane_bits(first) == lane_bits(access)
                && !(is_store && run.accesses.iter().any(overlaps))
        };
        let own =
            self.runs.iter().position(|run| joins(self.module, run)).map(|at| self.runs.remove(at));
        let is_full = self.runs.len() == MAX_RUNS;
        self.close(|run| {
            let may_meet =
                run.object.classes.intersects(object.classes) && run.object.may_share(&object);
            is_full || object.is_observable() || ((run.is_store || is_store) && may_meet)
        });
        if let Some(access) = access {
            let mut run = own.unwrap_or(Run { object, is_store, accesses: Vec::new() });
            run.accesses.push(access);
            self.runs.push(run);
        }
    }

    fn candidate(&self, job: &Job, position: usize, inst: Value) -> Option<Access> {
        let (module, operands) = (&*self.module, self.module.operands(inst));
        let address = module.byte_address(operands[0]).filter(|it| it.mask.is_none())?;
        let (class, ty) = target(module, operands[0]);
        let may_end_anywhere =
            !matches!(class, StorageClass::PushConstant | StorageClass::Workgroup);
        let is_plain = operands.len() == 1 + usize::from(module[inst].op == Op::Store)
            && (self.wants)(module, inst)
            && !module.types.holds(ty).intersects(job.storage_only)
            && !(may_end_anywhere && self.options.bounds == Bounds::Whole);
        let (ty, end) =
            (module.types.signless(ty), address.constant.checked_add(size_of(module, ty))?);
        is_plain.then_some(Access { inst, position, address, ty, end })
    }

    fn close(&mut self, ends: impl Fn(&Run) -> bool) {
        let ended: Vec<_> = self.runs.extract_if(.., |run| ends(run)).collect();
        for mut run in ended {
            lapidary_ir::sort_by_key(&mut run.accesses, |access| access.address.constant);
            let mut rest = &run.accesses[..];
            while !rest.is_empty() {
                let mut counts = (2..=rest.len().min(16)).rev();
                let found =
                    counts.find_map(|count| Some((count, self.merged_type(&run, &rest[..count])?)));
                let (accesses, after) = rest.split_at(found.map_or(1, |found| found.0));
                if let Some((_, ty)) = found {
                    let order =
                        |it: &&Access| if run.is_store { !it.position } else { it.position };
                    let leader = accesses.iter().min_by_key(order).expect("there are several").inst;
                    self.merges.push(Merge { accesses: accesses.to_vec(), leader, ty });
                }
                rest = after;
            }
        }
    }

    /// The type of one access that can do for these.
    fn merged_type(&mut self, run: &Run, accesses: &[Access]) -> Option<Type> {
        let (first, types) = (accesses[0], &self.module.types);
        let (start, lane) = (first.address.constant, types.lane(first.ty));
        let (lane_size, mut end, mut has_gap) = (size_of(self.module, lane), start, false);
        for access in accesses {
            (access.address.constant - start).is_multiple_of(lane_size).then_some(())?;
            has_gap |= access.address.constant > end;
            end = end.max(access.end);
        }
        // Another invocation may be writing the gap, and to read it would be a race.
        let allows_gap = if run.is_store {
            self.options.masks
        } else {
            run.object.classes == AliasClasses::empty()
        };
        let (size, is_mixed) = (end - start, accesses.iter().any(|it| types.lane(it.ty) != lane));
        let fits = size <= self.options.max_bytes.min(4 * lane_size)
            && (allows_gap || !has_gap)
            && (!is_mixed || lane_size == 4)
            && (!self.options.natural_alignment
                || first.address.alignment() >= size.next_power_of_two().min(16));
        fits.then(|| {
            self.module
                .types
                .vector(if is_mixed { Type::I32 } else { lane }, (size / lane_size) as u8)
        })
    }
}

impl Merge {
    /// The lanes that one of its accesses covers.
    fn lanes(&self, module: &Module, access: &Access) -> std::ops::Range<u8> {
        let (start, size) =
            (self.accesses[0].address.constant, size_of(module, module.types.lane(self.ty)));
        ((access.address.constant - start) / size) as u8..((access.end - start) / size) as u8
    }

    fn pointer(&self, e: &mut Emitter, mask: Option<u8>) -> Value {
        let mut address = self.accesses[0].address;
        address.mask = mask;
        // An earlier merge may have replaced the load that gave the index.
        address.index = address.index.map(|index| e.module.resolved(index));
        e.pointer_at(address, self.ty)
    }

    fn store(&self, e: &mut Emitter) -> Value {
        let (lane, count) = (e.module.types.lane(self.ty), e.module.types.shape(self.ty).lanes);
        let (mut parts, mut mask, mut next) = (Values::new(), 0, 0);
        for access in &self.accesses {
            let lanes = self.lanes(e.module, access);
            parts.extend((next..lanes.start).map(|_| e.module.zero(lane)));
            let ty = e.module.types.vector(lane, lanes.len() as u8);
            let value = e.module.operands(access.inst)[1];
            parts.push(e.convert(Op::Bitcast, ty, value));
            (mask, next) = (mask | ((1 << lanes.end) - (1 << lanes.start)), lanes.end);
        }
        let vector = e.vector(&parts);
        let pointer = self.pointer(e, Some(mask).filter(|&mask| mask != (1 << count) - 1));
        e.store(pointer, vector)
    }
}
