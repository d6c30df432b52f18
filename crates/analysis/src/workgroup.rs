//! The size of a workgroup.
//!
//! An entry point gives it by the mode `LocalSize` or `LocalSizeId`. A constant that is decorated
//! `WorkgroupSize` overrules the modes of every entry point.

use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel};
use lapidary_ir::{Annotation, EntryPoint, Module, Op, Value};

/// The width, height and depth, each a literal, a constant or a specialisation constant.
pub type Sides = [Value; 3];

/// The size of an entry point's workgroups, if it has any.
pub fn sides(module: &Module, entry: &EntryPoint) -> Option<Sides> {
    let by_mode = by_mode(entry);
    let has_groups = by_mode.is_some() || entry.model == ExecutionModel::GLCompute;
    built_in(module).filter(|_| has_groups).unwrap_or(by_mode)
}

/// The numbers of a size, unless specialisation may change one.
pub fn numbers(module: &Module, sides: Sides) -> Option<[u32; 3]> {
    let [x, y, z] = sides.map(|it| module.word(it).or_else(|| module.bits(it)?.try_into().ok()));
    Some([x?, y?, z?])
}

/// The greatest size in each dimension over all entry points, if each has a fixed size.
pub fn bound(module: &Module) -> Option<[u32; 3]> {
    if let Some(sides) = built_in(module) {
        return numbers(module, sides?);
    }
    let sizes = module.entry_points.iter().map(|entry| numbers(module, by_mode(entry)?));
    sizes.reduce(|a, b| a.zip(b).map(|(a, b)| [0, 1, 2].map(|axis| a[axis].max(b[axis]))))?
}

/// Whether a global is the decorated constant, and says only what every entry point's mode says.
pub fn repeats_modes(module: &Module, global: Value) -> bool {
    let size = built_in(module).flatten().and_then(|sides| numbers(module, sides));
    let agrees = |entry| by_mode(entry).and_then(|sides| numbers(module, sides)) == size;
    is_size(module, global)
        && size.is_some()
        && !module.entry_points.is_empty()
        && module.entry_points.iter().all(agrees)
}

/// Whether a global is decorated `WorkgroupSize`.
pub fn is_size(module: &Module, global: Value) -> bool {
    module.annotation_word(module.decorations(global), Decoration::BuiltIn)
        == Some(BuiltIn::WorkgroupSize.0)
}

fn by_mode(entry: &EntryPoint) -> Option<Sides> {
    let is_size = |kind| matches!(kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId);
    entry.modes.iter().find(|mode| is_size(mode.kind))?.operands[..].try_into().ok()
}

/// If there is a decorated constant, its sides. One that is computed as a whole has none.
fn built_in(module: &Module) -> Option<Option<Sides>> {
    let &global = module.globals.iter().find(|&&global| is_size(module, global))?;
    let vector = if module[global].op == Op::Declare { module.operands(global)[0] } else { global };
    let has_lanes = matches!(module[vector].op, Op::Composite | Op::Construct);
    Some(module.operands(vector).try_into().ok().filter(|_| has_lanes))
}

/// What is wrong with the size of some entry point's workgroup, as far as that size is known.
pub fn fault(module: &Module) -> Option<&'static str> {
    let built_in = built_in(module).flatten();
    let in_entry = |entry: &EntryPoint| {
        // Beside the built-in, literals are placeholders.
        let counts = |sides: &Sides| built_in.is_none() || module.word(sides[0]).is_none();
        let mut sizes = by_mode(entry).filter(counts).into_iter().chain(built_in);
        sizes.find_map(|sides| fault_of(module, &entry.modes, &sides))
    };
    module.entry_points.iter().find_map(in_entry).or_else(|| fault_of(module, &[], &built_in?))
}

fn fault_of(
    module: &Module,
    modes: &[Annotation<ExecutionMode>],
    sides: &[Value],
) -> Option<&'static str> {
    let has = |kind| modes.iter().any(|mode| mode.kind == kind);
    let sides = sides.iter().map(|&side| module.word(side).map(u64::from).or(module.bits(side)));
    let total = sides.clone().try_fold(1u64, |total, side| Some(total.wrapping_mul(side?)));
    if sides.clone().any(|side| side == Some(0)) {
        Some("a workgroup would have no invocations")
    } else if has(ExecutionMode::DerivativeGroupQuadsKHR)
        && sides.take(2).flatten().any(|side| side % 2 == 1)
    {
        Some("a workgroup would have an odd width or height, and derivatives need whole quads")
    } else if has(ExecutionMode::DerivativeGroupLinearKHR) && total.is_some_and(|it| it % 4 != 0) {
        Some("a workgroup's invocations would be no multiple of the four that derivatives need")
    } else {
        None
    }
}
