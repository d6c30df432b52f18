//! Barriers, and the fences that keep a driver from merging accesses.
//!
//! Direct3D has nothing like `volatile`. A driver may collapse accesses to one address unless a
//! fence lies between them (section 22.17.7), even in a coherent view and across a loop.

use lapidary_analysis::addresses::{image_root, root};
use lapidary_analysis::descriptors::is_handle;
use lapidary_analysis::interface::{Interface, Usage, is_marked};
use lapidary_analysis::loops;
use lapidary_ir::grammar::{Decoration, ExecutionModel, MemorySemantics, Scope};
use lapidary_ir::{AccessFlags, Effect, Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::resources::has_unordered;

bitflags::bitflags! {
    /// What a barrier orders and waits for. Both instruction sets number the flags like this.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Fence: u32 {
        /// It waits for the whole thread group.
        const THREADS = 1 << 0;
        /// Unordered access views, for the whole device.
        const VIEWS = 1 << 1;
        /// Unordered access views, for the thread group.
        const VIEWS_IN_GROUP = 1 << 2;
        /// Shared memory.
        const SHARED = 1 << 3;
    }
}

impl Fence {
    /// One that does the work of both. It may not name views for both the device and the group.
    #[must_use]
    pub fn joined(self, other: Self) -> Self {
        match self | other {
            both if both.contains(Self::VIEWS) => both - Self::VIEWS_IN_GROUP,
            both => both,
        }
    }
}

/// The fences that one function needs.
#[derive(Default)]
pub struct Fences {
    implied: FxHashMap<Value, Fence>,
    is_compute: bool,
    has_unordered: bool,
}

impl Fences {
    /// Those of an entry point's body, whose calls are inlined.
    pub fn new(module: &Module, interface: &Interface, body: &[Value]) -> Self {
        let resources = interface.resources.iter();
        let coherent =
            resources.filter(|it| interface.usage_of_binding(it).contains(Usage::COHERENT));
        let kinds = [
            (Fence::VIEWS, coherent.map(|it| it.variable).collect()),
            (Fence::SHARED, interface.shared.clone()),
        ];
        let mut implied = FxHashMap::default();
        for (fence, variables) in kinds.into_iter().filter(|it| !it.1.is_empty()) {
            let is_volatile: Vec<_> =
                variables.iter().map(|&it| is_marked(module, it, Decoration::Volatile)).collect();
            let mut reads = Vec::new();
            for (position, &inst) in body.iter().enumerate() {
                let number = |variable| variables.iter().position(|&it| it == variable);
                let Some(number) = accessed(module, inst).and_then(number) else { continue };
                reads.extend((module[inst].op.effect() == Effect::Read).then_some(position));
                if is_volatile[number] || module.access_flags(inst).contains(AccessFlags::VOLATILE)
                {
                    implied.insert(inst, fence);
                }
            }
            for it in loops::find(module, body) {
                let first_read = reads.get(reads.partition_point(|&at| at < it.start));
                if first_read.is_some_and(|&at| at < it.end)
                    && it.bound_test(module, body).is_none()
                {
                    *implied.entry(body[it.start]).or_default() |= fence;
                }
            }
        }
        let is_compute = interface.stage == ExecutionModel::GLCompute;
        Self { implied, is_compute, has_unordered: has_unordered(interface) }
    }

    /// The fence before a volatile access, or at the head of a loop that may be waiting for another
    /// thread: one that does not count, and that reads shared or coherent memory.
    pub fn implied(&self, inst: Value) -> Fence {
        self.implied.get(&inst).copied().unwrap_or_default()
    }

    /// That of a control or a memory barrier. Only one for the whole workgroup waits.
    pub fn of_barrier(&self, module: &Module, inst: Value) -> Fence {
        match *module.operands(inst) {
            [execution, scope, semantics] if is_scope(module, execution, Scope::Workgroup) => {
                Fence::THREADS | Fence::SHARED | self.ordering(module, scope, semantics)
            }
            [.., scope, semantics] => self.ordering(module, scope, semantics),
            _ => unreachable!("the body verifies"),
        }
    }

    /// Those before and after an atomic, which itself orders nothing.
    pub fn around_atomic(&self, module: &Module, inst: Value) -> [Fence; 2] {
        use MemorySemantics as S;
        let &[_, scope, semantics, ..] = module.operands(inst) else {
            unreachable!("the body verifies");
        };
        let bits = module.bits(semantics).unwrap_or(0) as u32;
        [S::Release, S::Acquire].map(|side| {
            match bits & (side.0 | S::AcquireRelease.0 | S::SequentiallyConsistent.0) {
                0 => Fence::empty(),
                _ => self.ordering(module, scope, semantics),
            }
        })
    }

    /// The fence that orders the memory that some semantics name.
    fn ordering(&self, module: &Module, scope: Value, semantics: Value) -> Fence {
        use MemorySemantics as S;
        let names = |memory: S| module.bits(semantics).is_none_or(|it| it as u32 & memory.0 != 0);
        let is_near =
            [Scope::Workgroup, Scope::Subgroup].iter().any(|&it| is_scope(module, scope, it));
        let views = if self.is_compute && is_near { Fence::VIEWS_IN_GROUP } else { Fence::VIEWS };
        let mut fence = Fence::empty();
        fence.set(views, self.has_unordered && (names(S::UniformMemory) || names(S::ImageMemory)));
        fence.set(Fence::SHARED, self.is_compute && names(S::WorkgroupMemory));
        fence
    }
}

/// Whether an operand is this scope.
pub fn is_scope(module: &Module, operand: Value, scope: Scope) -> bool {
    module.bits(operand) == Some(scope.0.into())
}

/// The variable whose memory a plain load or store touches.
fn accessed(module: &Module, inst: Value) -> Option<Value> {
    match module[inst].op {
        Op::Load if is_handle(module, inst) => None,
        Op::Load | Op::Store => Some(root(module, module.operands(inst)[0])),
        Op::ImageRead | Op::ImageWrite => module.tex(inst).map(|tex| image_root(module, tex.image)),
        _ => None,
    }
}
