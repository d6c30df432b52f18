//! What an instruction or a call does to memory, and whether it may go when nothing uses it.

use lapidary_ir::grammar::MemorySemantics;
use lapidary_ir::{Effect, Module, Op, Value, verify};

use crate::memory::{Groups, Marks, Memory, root};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// What it reads, or lets others see.
    pub reads: Groups,
    /// What may hold something else afterwards, whoever wrote it.
    pub writes: Groups,
    /// Whether it must run even if nothing uses its result.
    pub stays: bool,
    /// Whether it reads what others may change at any time, so that a loop can wait on it.
    pub watches: bool,
}

/// What another invocation can write.
const COMMON: Groups = Groups::PRIVATE.union(Groups::LOCAL).complement();

impl Effects {
    const ANY: Self =
        Self { reads: Groups::all(), writes: Groups::all(), stays: true, watches: true };

    fn staying(reads: Groups, writes: Groups) -> Self {
        Self { reads, writes, stays: true, watches: false }
    }

    fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.stays |= other.stays;
        self.watches |= other.watches;
    }
}

/// The groups whose accesses these memory semantics order.
fn ordered(module: &Module, semantics: Value) -> Groups {
    use MemorySemantics as S;
    let Some(bits) = module.bits(module.resolved(semantics)) else { return COMMON };
    [
        (S::UniformMemory.0 | S::AtomicCounterMemory.0 | S::CrossWorkgroupMemory.0, Groups::BUFFER),
        (S::WorkgroupMemory.0 | S::SubgroupMemory.0, Groups::SHARED | Groups::OTHER),
        (S::ImageMemory.0, Groups::IMAGE),
        (S::OutputMemory.0, Groups::OUTPUT),
    ]
    .into_iter()
    .filter_map(|(mask, groups)| (bits as u32 & mask != 0).then_some(groups))
    .collect()
}

/// The groups that an atomic operation orders. Front ends name groups on relaxed ones too.
pub fn ordered_by_atomic(module: &Module, inst: Value) -> Groups {
    use MemorySemantics as S;
    let orderings = S::Acquire.0 | S::Release.0 | S::AcquireRelease.0 | S::SequentiallyConsistent.0;
    let count = if module[inst].op == Op::AtomicCompareExchange { 2 } else { 1 };
    let is_relaxed = |semantics| {
        module.bits(module.resolved(semantics)).is_some_and(|bits| bits as u32 & orderings == 0)
    };
    let semantics = module.operands(inst)[2..2 + count].iter().filter(|&&it| !is_relaxed(it));
    semantics.map(|&semantics| ordered(module, semantics)).collect()
}

impl Memory {
    /// Works out what each function does, unless that is known. Optimising only takes effects away.
    pub fn summarise_calls(&mut self, module: &Module) {
        if !self.calls.is_empty() || module.functions.len() < 2 {
            return;
        }
        let is_entry = module.entry_functions();
        for func in verify::callees_first(module).expect("the module verifies") {
            let function = &module.functions[func];
            if is_entry[func] {
                continue;
            }
            let mut all = if function.body.is_empty() { Effects::ANY } else { Effects::default() };
            let mut has_loop = false;
            for &inst in &function.body {
                has_loop |= module[inst].op == Op::Loop;
                let is_own = matches!(module[inst].op, Op::Load | Op::Store)
                    && module[root(module, module.operands(inst)[0])].op == Op::Local;
                if !is_own {
                    all.add(self.effects(module, inst));
                }
            }
            // It may be waiting for another invocation.
            all.stays |= all.watches || (has_loop && all.reads.contains(Groups::SHARED));
            self.calls.insert(function.value, all);
        }
    }

    /// Has the summaries made afresh, now that the functions may do less.
    pub fn forget_calls(&mut self) {
        self.calls.clear();
    }

    /// A local counts as touched by a call or an opaque instruction only if that has a pointer to one.
    #[inline]
    pub fn effects(&mut self, module: &Module, inst: Value) -> Effects {
        match module[inst].op.effect() {
            Effect::Read | Effect::Write | Effect::Control => self.of_impure(module, inst),
            _ => Effects::default(),
        }
    }

    fn of_impure(&mut self, module: &Module, inst: Value) -> Effects {
        let (op, operands, none) = (module[inst].op, module.operands(inst), Groups::empty());
        let mut effects = match op {
            Op::Load | Op::ImageRead | Op::Fetch => {
                let object = self.accessed(module, inst);
                let stays = object.marks.contains(Marks::VOLATILE);
                return Effects {
                    reads: object.groups,
                    writes: none,
                    stays,
                    watches: object.is_watched(),
                };
            }
            Op::Store | Op::ImageWrite => {
                return Effects::staying(none, self.accessed(module, inst).groups);
            }
            Op::CopyMemory => {
                let [target, source] =
                    [0, 1].map(|side| self.object(module, operands[side]).groups);
                return Effects::staying(source, target);
            }
            _ if op.is_atomic() => {
                let groups = self.accessed(module, inst).groups | ordered_by_atomic(module, inst);
                return Effects::staying(groups, groups);
            }
            Op::ControlBarrier => Effects::staying(COMMON, COMMON),
            Op::MemoryBarrier => {
                let groups = ordered(module, operands[1]);
                Effects::staying(groups, groups)
            }
            Op::EmitVertex | Op::EndPrimitive => Effects::staying(Groups::OUTPUT, Groups::OUTPUT),
            // Stores before it count, and those after it do not.
            Op::Demote => Effects::staying(COMMON, none),
            Op::Call => self.calls.get(&operands[0]).copied().unwrap_or(Effects::ANY),
            _ if op.clobbers() => Effects::ANY,
            _ if op.is_untracked() => Effects { reads: Groups::all(), ..Effects::default() },
            _ if op.halts() => Effects::staying(COMMON, none),
            _ => return Effects::default(),
        };
        let is_pointer = |&operand: &Value| module.pointee(operand).is_some();
        if (effects.reads | effects.writes).contains(Groups::LOCAL)
            && !operands.iter().any(is_pointer)
        {
            effects.reads -= Groups::LOCAL;
            effects.writes -= Groups::LOCAL;
        }
        effects
    }
}
