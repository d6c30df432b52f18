//! Which variables the code reads, writes, and shares with other workgroups as it runs.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{AccessFlags, Effect, Func, Module, Op, Value};
use rustc_hash::FxHashMap;

use super::variables::is_marked;
use crate::addresses::{image_root, root};

bitflags::bitflags! {
    /// How a variable, or the image that it holds, is accessed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        /// It is loaded from or sampled.
        const READ = 1 << 0;
        /// It is stored to, or an atomic works on it.
        const WRITTEN = 1 << 1;
        /// A load must see what other workgroups store, or they must see a store.
        const COHERENT = 1 << 2;
    }
}

pub(super) fn survey(module: &Module, functions: &[Func]) -> FxHashMap<Value, Usage> {
    let mut all = FxHashMap::<Value, Usage>::default();
    // A block may have thousands of members to look through.
    let mut are_coherent = FxHashMap::default();
    for &inst in functions.iter().flat_map(|&func| &module.functions[func].body) {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let mut usage = match op.effect() {
            _ if op == Op::Local || operands.is_empty() => continue,
            Effect::Read => Usage::READ,
            Effect::Write => Usage::WRITTEN,
            _ => continue,
        };
        let variable = match module.tex(inst).map_or(operands[0], |tex| tex.image) {
            pointer if module.pointee(pointer).is_some() => root(module, pointer),
            image => image_root(module, image),
        };
        let by_variable = || {
            *are_coherent.entry(variable).or_insert_with(|| is_marked_coherent(module, variable))
        };
        usage.set(Usage::COHERENT, is_coherent(module, inst, by_variable));
        *all.entry(variable).or_default() |= usage;
        if op == Op::CopyMemory {
            *all.entry(root(module, operands[1])).or_default() |= Usage::READ;
        }
    }
    all
}

/// The Vulkan memory model says so on each access, and GLSL's on the variable. An access that is
/// only non-private counts too, since a barrier or an atomic may make it available or visible.
fn is_coherent(module: &Module, inst: Value, by_variable: impl FnOnce() -> bool) -> bool {
    let op = module[inst].op;
    let flags = AccessFlags::VOLATILE | AccessFlags::MAKE_AVAILABLE | AccessFlags::MAKE_VISIBLE;
    let by_access = module.access_flags(inst).intersects(flags | AccessFlags::NON_PRIVATE);
    by_access
        || (matches!(op, Op::Load | Op::Store | Op::ImageRead | Op::ImageWrite) && by_variable())
}

fn is_marked_coherent(module: &Module, variable: Value) -> bool {
    [Decoration::Coherent, Decoration::Volatile].iter().any(|&it| is_marked(module, variable, it))
}
