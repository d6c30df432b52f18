//! What an instruction or a call does to memory, and whether it may go when nothing uses it.

use lapidary_ir::grammar::MemorySemantics;
use lapidary_ir::{Effect, Module, Op, Value};

use crate::addresses::root;
use crate::calls::CallGraph;
use crate::memory::{AliasClasses, Memory, Qualifiers};
use crate::outline::{Contents, Outlines};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// What it reads, or lets others see.
    pub reads: AliasClasses,
    /// What may hold something else afterwards, whoever wrote it.
    pub writes: AliasClasses,
    /// Whether it must run even if nothing uses its result.
    pub has_side_effects: bool,
    /// Whether it reads what others may change at any time, so that a loop can wait on it.
    pub polls: bool,
}

/// What another invocation can write.
const COMMON: AliasClasses = AliasClasses::PRIVATE.union(AliasClasses::LOCAL).complement();

impl Effects {
    const ANY: Self = Self {
        reads: AliasClasses::all(),
        writes: AliasClasses::all(),
        has_side_effects: true,
        polls: true,
    };

    fn with_side_effects(reads: AliasClasses, writes: AliasClasses) -> Self {
        Self { reads, writes, has_side_effects: true, polls: false }
    }

    fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.has_side_effects |= other.has_side_effects;
        self.polls |= other.polls;
    }
}

/// The classes whose accesses these memory semantics order.
fn ordered(module: &Module, semantics: Value) -> AliasClasses {
    use MemorySemantics as S;
    let Some(bits) = module.bits(module.resolved(semantics)) else { return COMMON };
    [
        (
            S::UniformMemory.0 | S::AtomicCounterMemory.0 | S::CrossWorkgroupMemory.0,
            AliasClasses::BUFFER,
        ),
        (S::WorkgroupMemory.0 | S::SubgroupMemory.0, AliasClasses::SHARED | AliasClasses::OTHER),
        (S::ImageMemory.0, AliasClasses::IMAGE),
        (S::OutputMemory.0, AliasClasses::OUTPUT),
    ]
    .into_iter()
    .filter_map(|(mask, classes)| (bits as u32 & mask != 0).then_some(classes))
    .collect()
}

/// The classes that an atomic operation orders. Front ends name classes on relaxed ones too.
pub fn ordered_by_atomic(module: &Module, inst: Value) -> AliasClasses {
    use MemorySemantics as S;
    let orderings = S::Acquire.0 | S::Release.0 | S::AcquireRelease.0 | S::SequentiallyConsistent.0;
    let count = if module[inst].op == Op::AtomicCompareExchange { 2 } else { 1 };
    let is_relaxed = |semantics| {
        module.bits(module.resolved(semantics)).is_some_and(|bits| bits as u32 & orderings == 0)
    };
    let semantics = module.operands(inst)[2..2 + count].iter().filter(|&&it| !is_relaxed(it));
    semantics.map(|&semantics| ordered(module, semantics)).collect()
}

#[inline]
fn may_have_effects(op: Op) -> bool {
    matches!(op.effect(), Effect::Read | Effect::Write) || op.halts()
}

impl Memory {
    /// Works out what each function does, unless that is known. Optimising only takes effects away.
    pub fn summarise_calls(&mut self, module: &Module, outlines: &mut Outlines) {
        if !self.calls.is_empty() || module.functions.len() < 2 {
            return;
        }
        let is_entry = module.entry_functions();
        for func in CallGraph::new(module, outlines).callees_first(module) {
            let function = &module.functions[func];
            if is_entry[func] {
                continue;
            }
            let mut all = if function.body.is_empty() { Effects::ANY } else { Effects::default() };
            let has_loop = outlines.of(module, func).has(Contents::LOOP);
            for &inst in function.body.iter().filter(|&&inst| may_have_effects(module[inst].op)) {
                let is_own = matches!(module[inst].op, Op::Load | Op::Store)
                    && module[root(module, module.operands(inst)[0])].op == Op::Local;
                if !is_own {
                    all.add(self.of_impure(module, inst));
                }
            }
            // It may be waiting for another invocation.
            all.has_side_effects |=
                all.polls || (has_loop && all.reads.contains(AliasClasses::SHARED));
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
        match may_have_effects(module[inst].op) {
            true => self.of_impure(module, inst),
            false => Effects::default(),
        }
    }

    fn of_impure(&mut self, module: &Module, inst: Value) -> Effects {
        let (op, operands, none) = (module[inst].op, module.operands(inst), AliasClasses::empty());
        let mut effects = match op {
            Op::Load | Op::ImageRead | Op::Fetch => {
                let object = self.accessed(module, inst);
                let has_side_effects = object.qualifiers.contains(Qualifiers::VOLATILE);
                return Effects {
                    reads: object.classes,
                    writes: none,
                    has_side_effects,
                    polls: object.is_observable(),
                };
            }
            Op::Store | Op::ImageWrite => {
                return Effects::with_side_effects(none, self.accessed(module, inst).classes);
            }
            Op::CopyMemory => {
                let [target, source] =
                    [0, 1].map(|side| self.object(module, operands[side]).classes);
                return Effects::with_side_effects(source, target);
            }
            _ if op.is_atomic() => {
                let classes = self.accessed(module, inst).classes | ordered_by_atomic(module, inst);
                return Effects::with_side_effects(classes, classes);
            }
            Op::ControlBarrier => Effects::with_side_effects(COMMON, COMMON),
            Op::MemoryBarrier => {
                let classes = ordered(module, operands[1]);
                Effects::with_side_effects(classes, classes)
            }
            Op::EmitVertex | Op::EndPrimitive => {
                Effects::with_side_effects(AliasClasses::OUTPUT, AliasClasses::OUTPUT)
            }
            // Stores before it count, and those after it do not.
            Op::Demote => Effects::with_side_effects(COMMON, none),
            Op::Call => self.calls.get(&operands[0]).copied().unwrap_or(Effects::ANY),
            _ if op.clobbers() => Effects::ANY,
            _ if op.is_untracked() => Effects { reads: AliasClasses::all(), ..Effects::default() },
            _ if op.halts() => Effects::with_side_effects(COMMON, none),
            _ => return Effects::default(),
        };
        let is_pointer = |&operand: &Value| module.pointee(operand).is_some();
        if (effects.reads | effects.writes).contains(AliasClasses::LOCAL)
            && !operands.iter().any(is_pointer)
        {
            effects.reads -= AliasClasses::LOCAL;
            effects.writes -= AliasClasses::LOCAL;
        }
        effects
    }
}
