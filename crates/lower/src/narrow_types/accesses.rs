//! Narrow loads and stores by byte address become accesses of the words that they lie in.
//!
//! Another invocation may be writing the other bytes of a word, so a store that leaves any out is
//! two atomics. The first clears the bits that become 0 and the second sets those that become 1:
//! storing what is there already disturbs no reader.

use lapidary_analysis::addresses::root;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::layout::{Size, size_of};
use lapidary_edit::set_pointee;
use lapidary_ir::grammar::{Decoration, MemoryModel, MemorySemantics, Scope, StorageClass};
use lapidary_ir::{AccessFlags, ByteAddress, Holds, Module, Op, Type, TypeKind, Value, Values};
use lapidary_options::lower::{Bounds, VectorizeAccess};
use lapidary_rules::Facts;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::low_mask;
use crate::emit::{Edit, Emitter, Job, rewrite};
use crate::explicit_offsets::{Kind, classify};
use crate::uses::{target, transfer_operands};
use crate::{flatten, vectorize_access};

/// Which accesses are lowered.
struct Plan {
    widths: Holds,
    /// The variables that have such accesses, in order. A flat array among them becomes one of words.
    /// It has no second view, so its numbers of 16 bits go by words too, whatever the widths.
    variables: Vec<Value>,
}

pub fn run(module: &mut Module, job: &mut Job, widths: Holds) {
    let Some(plan) = Plan::new(module, widths) else { return };
    if realign(module, job, &plan) {
        let mut options = VectorizeAccess::default();
        (options.max_bytes, options.natural_alignment, options.bounds) =
            (4, true, Bounds::EachWord);
        let is_narrow_store = |module: &Module, inst: Value| {
            module[inst].op == Op::Store && plan.address(module, module.operands(inst)[0]).is_some()
        };
        vectorize_access::merge(module, &options, job, &is_narrow_store);
        // Atomics read.
        let is_kept = |kind| kind != Decoration::NonReadable;
        module.types.retain_decorations(is_kept);
        plan.variables.iter().for_each(|&variable| module.retain_decorations(variable, is_kept));
    }
    rewrite(module, job, |e, inst| {
        let op = e.module[inst].op;
        let pointer =
            if matches!(op, Op::Load | Op::Store) { e.module.operands(inst)[0] } else { inst };
        match (op, plan.address(e.module, pointer)) {
            (_, None) => Edit::Keep,
            (Op::Offset, _) => Edit::Drop,
            (_, Some(address)) => Edit::Replace(transfer(e, inst, address)),
        }
    });
    for variable in plan.variables {
        if is_flat(module, variable) {
            redeclare(module, variable);
        }
    }
}

impl Plan {
    fn new(module: &Module, widths: Holds) -> Option<Self> {
        let is_narrow = |pointer| module.types.holds(target(module, pointer).1).intersects(widths);
        // A narrow atomic, a pointer with the declared type, or an initial value other than zeros
        // needs the variable as it is.
        let (mut variables, mut pinned) = (Vec::new(), FxHashSet::default());
        for inst in instructions(module) {
            let (op, operands) = (module[inst].op, module.operands(inst));
            if op == Op::Offset {
                let variable = root(module, inst);
                let holds_narrow =
                    is_narrow(inst) || (is_narrow(variable) && is_flat(module, variable));
                variables.extend(holds_narrow.then_some(variable));
            } else if !matches!(op, Op::Load | Op::Store) {
                let is_part_of_word =
                    |&&it: &&Value| module[it].op == Op::Offset && lane_size(module, it) < 4;
                pinned.extend(operands.iter().filter(is_part_of_word).map(|&it| root(module, it)));
            }
            let is_typed_use = |&&it: &&Value| {
                op != Op::Offset && module[it].op == Op::Global && is_flat(module, it)
            };
            pinned.extend(operands.iter().filter(is_typed_use));
        }
        variables.sort_unstable();
        variables.dedup();
        let has_bytes = |&variable: &Value| {
            is_flat(module, variable)
                && module.operands(variable).iter().any(|&it| module[it].op != Op::Zero)
        };
        variables.retain(|variable| !pinned.contains(variable) && !has_bytes(variable));
        (!variables.is_empty()).then_some(Self { widths, variables })
    }

    /// Where a pointer points, if its accesses are lowered.
    fn address(&self, module: &Module, pointer: Value) -> Option<ByteAddress> {
        let address = module.byte_address(pointer).filter(|_| lane_size(module, pointer) < 4)?;
        let variable = self.variables[self.variables.binary_search(&root(module, pointer)).ok()?];
        let is_narrow = module.types.holds(target(module, pointer).1).intersects(self.widths);
        (is_narrow || is_flat(module, variable)).then_some(address)
    }
}

fn is_flat(module: &Module, variable: Value) -> bool {
    module[variable].op == Op::Global
        && classify(module, variable).0 == Kind::Plain
        && matches!(module.types[target(module, variable).1], TypeKind::Array { .. })
}

fn lane_size(module: &Module, pointer: Value) -> u32 {
    size_of(module, module.types.lane(target(module, pointer).1))
}

/// Moves the low zeros that an index is known to have into its scale. Says whether there are stores.
fn realign(module: &mut Module, job: &mut Job, plan: &Plan) -> bool {
    let (mut facts, mut has_stores) = (Facts::new(job.floats), false);
    // Stores merge only if they share their index, and only within straight code.
    let mut shifted = FxHashMap::default();
    rewrite(module, job, |e, inst| {
        match e.module[inst].op {
            Op::Store => has_stores |= plan.address(e.module, e.module.operands(inst)[0]).is_some(),
            op if op.is_control() && !shifted.is_empty() => shifted = FxHashMap::default(),
            _ => {}
        }
        let mut address = plan.address(e.module, inst).filter(|it| it.scale < 4)?;
        let index = address.index?;
        let zeros = facts.int(e.module, index).zeros.trailing_ones().min(2 - address.scale.ilog2());
        (zeros > 0).then_some(())?;
        let divide = index_shift(e.module, address);
        let index = shifted
            .entry((divide, index, zeros))
            .or_insert_with(|| e.op_word(divide, index, zeros));
        (address.index, address.scale) = (Some(*index), address.scale << zeros);
        Some(e.pointer_at(address, target(e.module, inst).1))
    });
    has_stores
}

/// The shift that divides an index. That is negative where the constant part makes up for it, and a
/// machine may count shared memory in elements, which do not wrap around where bytes do.
fn index_shift(module: &Module, address: ByteAddress) -> Op {
    if target(module, address.buffer).0 == StorageClass::Workgroup { Op::SShr } else { Op::UShr }
}

/// Splits an access into pieces that are each sure to lie within one word.
fn transfer(e: &mut Emitter, inst: Value, address: ByteAddress) -> Value {
    let pointer = e.module.operands(inst)[0];
    let ty = e.module.types.signless(target(e.module, pointer).1);
    let (lane, size) = (e.module.types.lane(ty), lane_size(e.module, pointer));
    let alignment = address.scale.clamp(size, 4);
    let is_wanted = |lane: &u32| address.mask.is_none_or(|mask| mask >> lane & 1 == 1);
    let lanes = (0..e.module.types.shape(ty).lanes.into()).filter(is_wanted);
    // Each lane, with the start of its piece and its place in that.
    let lanes = Vec::from_iter(lanes.map(|lane| {
        let at = address.plus(lane * size).constant;
        let slot = at % alignment / size;
        (lane, at - slot * size, slot)
    }));
    let (stored, memory) = transfer_operands(e.module, inst);
    let (slots, mut loaded) = (e.module.types.vector(lane, (4 / size) as u8), Values::new());
    for piece in lanes.chunk_by(|a, b| a.1 == b.1) {
        let (at, shift) = locate(e, address, piece[0].1);
        let word = e.pointer_at(at, Type::I32);
        e.module.stand_for(pointer, word);
        let Some(stored) = stored else {
            let bits = e.transfer(word, None, memory);
            let bits = shift.map_or(bits, |shift| e.op(Op::UShr, &[bits, shift]));
            let all = e.convert(Op::Bitcast, slots, bits);
            loaded.extend(piece.iter().map(|it| e.member(all, it.2)));
            continue;
        };
        let (mut all, mut mask) = (Values::from_elem(e.module.zero(lane), (4 / size) as usize), 0);
        for &(lane, _, slot) in piece {
            all[slot as usize] = e.member(stored, lane);
            mask |= low_mask(8 * size) << (8 * size * slot);
        }
        let all = e.vector(&all);
        let bits = e.convert(Op::Bitcast, Type::I32, all);
        match mask {
            u32::MAX => _ = e.transfer(word, Some(bits), memory),
            _ => store_part(e, inst, word, bits, mask, shift),
        }
    }
    stored.unwrap_or_else(|| e.vector(&loaded))
}

/// The word that holds the byte at `constant`, and how many bits into it that lies, unless it is 0.
fn locate(e: &mut Emitter, mut at: ByteAddress, constant: u32) -> (ByteAddress, Option<Value>) {
    (at.constant, at.mask) = (constant & !3, None);
    let Some(index) = at.index.filter(|_| at.scale < 4) else { return (at, None) };
    let (units, per_word) = (e.op_word(Op::IAdd, index, constant % 4 / at.scale), 4 / at.scale);
    let within = e.op_word(Op::IAnd, units, per_word - 1);
    let shift = e.op_word(Op::Shl, within, (8 * at.scale).ilog2());
    let divide = index_shift(e.module, at);
    (at.index, at.scale) = (Some(e.op_word(divide, units, per_word.ilog2())), 4);
    (at, Some(shift))
}

/// Writes the bits of a word that `mask` has, both shifted left.
fn store_part(
    e: &mut Emitter,
    store: Value,
    word: Value,
    bits: Value,
    mask: u32,
    shift: Option<Value>,
) {
    let is_vulkan = e.module.header.memory_model == MemoryModel::Vulkan;
    let scope = match target(e.module, word).0 {
        StorageClass::Workgroup => Scope::Workgroup,
        _ if is_vulkan => Scope::QueueFamily,
        _ => Scope::Device,
    };
    let is_volatile = is_vulkan && e.module.access_flags(store).contains(AccessFlags::VOLATILE);
    let semantics = if is_volatile { MemorySemantics::Volatile.0 } else { 0 };
    let [scope, semantics, mask] = [scope.0, semantics, mask].map(|it| e.module.int(it));
    let [set, mask] = [bits, mask].map(|it| shift.map_or(it, |shift| e.op(Op::Shl, &[it, shift])));
    let others = e.op(Op::INot, &[mask]);
    let kept = e.op(Op::IOr, &[set, others]);
    e.inst(Op::AtomicAnd, Type::I32, &[word, scope, semantics, kept]);
    e.inst(Op::AtomicOr, Type::I32, &[word, scope, semantics, set]);
}

/// Makes a flat array one of words.
fn redeclare(module: &mut Module, variable: Value) {
    let TypeKind::Array { element, len, .. } = module.types[target(module, variable).1] else {
        unreachable!("it was flattened")
    };
    let stride = size_of(module, element);
    let size = match len.and_then(|len| module.bits(len)) {
        Some(len) => Size::Fixed(stride.saturating_mul(len as u32)),
        None => Size::Open { start: 0, stride, len },
    };
    let len = flatten::length(module, variable, size, 4);
    let array = module.types.intern(TypeKind::Array { element: Type::I32, len, stride: None });
    set_pointee(module, variable, array);
    if !module.operands(variable).is_empty() {
        module.operands_mut(variable)[0] = module.zero(array);
    }
}
