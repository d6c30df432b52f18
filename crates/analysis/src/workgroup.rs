//! Whether the sizes of a module's workgroups are allowed, as far as they are known.

use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionMode};
use lapidary_ir::{Annotation, EntryPoint, Module, Op, Value};

/// What is wrong with the size of some entry point's workgroup, if anything.
pub fn fault(module: &Module) -> Option<&'static str> {
    let is_size = |&&global: &&Value| {
        module.annotation_word(module.decorations(global), Decoration::BuiltIn)
            == Some(BuiltIn::WorkgroupSize.0)
    };
    let built_in = module.globals.iter().find(is_size).map(|&global| match module[global].op {
        Op::Declare => module.operands(module.operands(global)[0]),
        _ => module.operands(global),
    });
    let in_entry = |entry: &EntryPoint| {
        let by_mode = entry.modes.iter().find(|mode| mode.kind == ExecutionMode::LocalSizeId);
        let mut sizes = by_mode.map(|mode| &mode.operands[..]).into_iter().chain(built_in);
        sizes.find_map(|sides| fault_of(module, &entry.modes, sides))
    };
    module.entry_points.iter().find_map(in_entry).or_else(|| fault_of(module, &[], built_in?))
}

fn fault_of(
    module: &Module,
    modes: &[Annotation<ExecutionMode>],
    sides: &[Value],
) -> Option<&'static str> {
    let has = |kind| modes.iter().any(|mode| mode.kind == kind);
    let sides = sides.iter().map(|&side| module.bits(side));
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
