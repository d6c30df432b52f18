//! How variables are used, for the lowerings that must rewrite every access of one or none.

use lapidary_analysis::arrays::is_aggregate;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Flags, Holds, MemoryOperands, Module, Op, Table, Type, Value, Values};
use smallvec::SmallVec;

use super::emit::{Edit, Emitter, Job, leaf_count, rewrite};
use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::is_arrayed;

/// The most scalars and vectors that one access is split into.
pub const MAX_LEAVES: u32 = 1 << 14;

/// The one obstacle that leaves all other accesses free to change, if the declaration does not.
pub const PINNED: &str = "an instruction that is not modelled has a pointer to it";

/// All uses of one variable.
#[derive(Debug)]
pub struct Usage {
    pub variable: Value,
    /// Why its accesses cannot all be rewritten.
    pub obstacle: Option<&'static str>,
    pub is_used: bool,
    pub is_written: bool,
    pub has_dynamic_index: bool,
    /// The types that atomics work on.
    pub atomics: SmallVec<[Type; 1]>,
}

impl Usage {
    /// Whether its outermost array is over vertices or primitives, in any stage that lists it.
    pub fn is_arrayed(&self, module: &Module) -> bool {
        module.entry_points.iter().any(|entry| {
            is_arrayed(module, entry.model, self.variable)
                && entry.interface.contains(&self.variable)
        })
    }
}

/// The uses of every variable of some storage classes.
pub struct Uses {
    pub variables: Vec<Usage>,
    /// For a pointer, the position of its variable.
    owners: Table<Option<u32>>,
}

/// A pointer, as a variable and all indices from there.
pub struct Path {
    pub variable: Value,
    pub indices: Values,
    pub is_non_uniform: bool,
}

impl Path {
    pub fn of(module: &Module, mut pointer: Value) -> Self {
        let (mut indices, mut flags) = (Values::new(), Flags::empty());
        while let (Op::Access | Op::Copy, [base, more @ ..]) =
            (module[pointer].op, module.operands(pointer))
        {
            indices.insert_from_slice(0, more);
            flags |= module[pointer].flags;
            pointer = *base;
        }
        Self { variable: pointer, indices, is_non_uniform: flags.contains(Flags::NON_UNIFORM) }
    }
}

/// The storage class of a pointer, and what it points to.
pub fn target(module: &Module, pointer: Value) -> (StorageClass, Type) {
    let (types, ty) = (&module.types, module[pointer].ty);
    types.storage_class(ty).zip(types.pointee(ty)).expect("it is a pointer")
}

/// Whether each invocation has such memory to itself, and no other stage sees it.
pub fn is_own(class: StorageClass) -> bool {
    matches!(class, StorageClass::Function | StorageClass::Private)
}

/// What a store stores, and the memory operands of a load or a store, less the alignment.
pub fn transfer_operands(module: &Module, inst: Value) -> (Option<Value>, Option<MemoryOperands>) {
    let stored = (module[inst].op == Op::Store).then(|| module.operands(inst)[1]);
    let memory = module.memory_operands(inst).map(|it| MemoryOperands { alignment: None, ..it });
    (stored, memory)
}

impl Uses {
    /// Looks at the variables of these storage classes. Copies of them become loads and stores.
    pub fn new(module: &mut Module, job: &mut Job, wants: impl Fn(StorageClass) -> bool) -> Self {
        let mut uses = Self { variables: Vec::new(), owners: Table::new() };
        let is_wanted = |module: &Module, pointer: Value| {
            module.types.storage_class(module[pointer].ty).is_some_and(&wants)
        };
        for &global in module.globals.iter().filter(|&&it| module[it].op == Op::Global) {
            uses.escape(module.operands(global), "a variable is initialised with a pointer to it");
            if is_wanted(module, global) {
                uses.declare(global);
            }
        }
        let has_locals = wants(StorageClass::Function);
        if uses.variables.is_empty() && !has_locals {
            return uses;
        }
        let is_plain_copy = |module: &Module, inst: Value| {
            module[inst].op == Op::CopyMemory
                && module.operands(inst).len() <= 3
                && module.operands(inst).iter().any(|&side| is_wanted(module, side))
        };
        if instructions(module).any(|it| is_plain_copy(module, it)) {
            rewrite(module, job, |e, inst| {
                is_plain_copy(e.module, inst).then(|| split_copy(e, inst))
            });
        }
        uses.owners.resize(module.value_count());
        for inst in instructions(module) {
            match module[inst].op {
                Op::Local if has_locals => uses.declare(inst),
                op if op.is_arithmetic() && op != Op::Select && op != Op::Bitcast => {}
                _ => uses.visit(module, job.storage_only, inst),
            }
        }
        uses
    }

    fn declare(&mut self, variable: Value) {
        self.owners[variable] = Some(self.variables.len() as u32);
        self.variables.push(Usage {
            variable,
            obstacle: None,
            is_used: false,
            is_written: false,
            has_dynamic_index: false,
            atomics: SmallVec::new(),
        });
    }

    fn visit(&mut self, module: &Module, storage_only: Holds, inst: Value) {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let accesses = op.is_atomic()
            || op.interpolates()
            || matches!(op, Op::Access | Op::Copy | Op::Load | Op::Store | Op::ArrayLength);
        let reason = match op {
            Op::Call => "a pointer to it is passed to a function",
            Op::Offset | Op::BufferLength => "it has byte addresses already",
            Op::CopyMemory => "it is copied with memory operands",
            _ if op.is_opaque() || op.is_untracked() => PINNED,
            _ => "it is reached through variable pointers",
        };
        self.escape(&operands[accesses.into()..], reason);
        let Some(owner) = accesses.then(|| self.owners[operands[0]]).flatten() else { return };
        let (usage, pointee) = (&mut self.variables[owner as usize], target(module, operands[0]).1);
        usage.is_used = true;
        usage.is_written |= op == Op::Store || op.is_atomic();
        match op {
            Op::Access | Op::Copy => {
                usage.has_dynamic_index |=
                    operands[1..].iter().any(|&it| module.bits(it).is_none());
                self.owners[inst] = Some(owner);
            }
            Op::Load | Op::Store if is_aggregate(module, pointee) => {
                if leaf_count(module, pointee, MAX_LEAVES).is_none() {
                    usage.obstacle = Some("an array of great or open length is accessed whole");
                } else if module.types.holds(pointee).intersects(storage_only) {
                    usage.obstacle = Some("an aggregate of storage-only types is accessed whole");
                }
            }
            _ if op.is_atomic() => usage.atomics.push(module.types.signless(pointee)),
            _ => {}
        }
    }

    fn escape(&mut self, operands: &[Value], reason: &'static str) {
        for owner in operands.iter().filter_map(|&operand| self.owners[operand]) {
            let usage = &mut self.variables[owner as usize];
            usage.obstacle = usage.obstacle.filter(|&it| it != PINNED).or(Some(reason));
            (usage.is_used, usage.is_written) = (true, true);
        }
    }

    /// Offers `visit` each access of a variable that has a plan, and drops the pointers that led to
    /// it. There is one entry of `plans` for each of the variables.
    pub fn rewrite<P>(
        &self,
        module: &mut Module,
        job: &mut Job,
        plans: &[Option<P>],
        mut visit: impl FnMut(&mut Emitter, Value, &P, Path) -> Value,
    ) {
        if plans.iter().all(Option::is_none) {
            return;
        }
        rewrite(module, job, |e, inst| {
            let pointer = e.module.operands(inst).first().copied();
            let Some(owner) = pointer.and_then(|it| self.owners[it]) else { return Edit::Keep };
            let is_pinned = self.variables[owner as usize].obstacle == Some(PINNED);
            match (pointer.zip(plans[owner as usize].as_ref()), e.module[inst].op) {
                (None, _) => Edit::Keep,
                (_, Op::Access | Op::Copy) if is_pinned => Edit::Keep,
                (_, Op::Access | Op::Copy) => Edit::Drop,
                (Some((pointer, plan)), _) => {
                    let path = Path::of(e.module, pointer);
                    Edit::Replace(visit(e, inst, plan, path))
                }
            }
        });
    }
}

/// A load and a store in place of a copy.
pub fn split_copy(e: &mut Emitter, copy: Value) -> Value {
    let operands = Values::from_slice(e.module.operands(copy));
    let [target, source] = e.module.copy_operands(copy);
    let value = e.transfer(operands[1], None, source);
    e.transfer(operands[0], Some(value), target)
}

impl Emitter<'_> {
    /// An instruction like `access`, through another pointer.
    pub fn redirect(&mut self, access: Value, pointer: Value) -> Value {
        let mut operands = Values::from_slice(self.module.operands(access));
        operands[0] = pointer;
        let ty = self.ty(access);
        self.clone_with(access, ty, &operands)
    }
}
