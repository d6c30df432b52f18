//! Makes the entry points and the capabilities agree with the code that is left.

use lapidary_ir::grammar::{Capability, ExecutionMode, ExecutionModel, StorageClass};
use lapidary_ir::{Effect, EntryPoint, Module, Op, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashMap;

use super::leftovers::place;
use crate::spread_volatile;
use lapidary_analysis::calls::used_by;
use lapidary_pass::Result;

pub fn finish(module: &mut Module, cx: &mut Context) -> Result {
    let order: FxHashMap<_, _> = module.globals.iter().copied().zip(0..).collect();
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        check_stage(module, entry)?;
        // DXC lists the payload of a ray for one entry point, however many trace it.
        let mut missing = used_by(module, entry);
        entry.interface.iter().for_each(|listed| _ = missing.remove(listed));
        let belongs = |&global: &Value| {
            let class = module.types.storage_class(module[global].ty);
            module.header.version >= (1, 4)
                || matches!(class, Some(StorageClass::Input | StorageClass::Output))
        };
        let mut missing: Vec<_> = missing.into_iter().filter(belongs).collect();
        missing.retain(|global| order.contains_key(global));
        missing.sort_unstable_by_key(|global| order[global]);
        module.entry_points[index].interface.extend(missing);
    }
    if module.header.is_unfinished() {
        spread_volatile::run(module, cx)?;
        trim(module);
    }
    Ok(())
}

/// Some of what DXC declares in case is not valid in the module's version. The writer trims it, but
/// the interlock that nothing uses goes at once, so that the module no longer looks unfinished.
fn trim(module: &mut Module) {
    let uses = [
        ExecutionMode::ShadingRateInterlockOrderedEXT,
        ExecutionMode::ShadingRateInterlockUnorderedEXT,
    ];
    if !module.entry_points.iter().flat_map(|it| &it.modes).any(|it| uses.contains(&it.kind)) {
        module
            .header
            .capabilities
            .retain(|&it| it != Capability::FragmentShaderShadingRateInterlockEXT);
    }
    module.header.is_trimmed = true;
}

/// DXC lets shared code do in any stage what only some can, so long as that code turns out to be dead.
fn check_stage(module: &Module, entry: &EntryPoint) -> Result {
    use ExecutionModel as M;
    let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
    let is_fragment = entry.model == M::Fragment;
    let has_derivatives = is_fragment || entry.modes.iter().any(|it| groups.contains(&it.kind));
    let has_workgroup =
        matches!(entry.model, M::GLCompute | M::TaskEXT | M::MeshEXT | M::TaskNV | M::MeshNV);
    let is_shared =
        |&it: &Value| module.types.storage_class(module[it].ty) == Some(StorageClass::Workgroup);
    let func = module.func(entry.function).filter(|_| module.header.is_from_dxc());
    for &inst in func.map_or(&[][..], |func| &module.functions[func].body) {
        let op = module[inst].op;
        let does = match op {
            Op::Gather => continue,
            _ if op.effect() == Effect::Derivative && !has_derivatives => "takes derivatives",
            Op::Discard | Op::Terminate | Op::Demote if !is_fragment => "needs fragments",
            _ if !has_workgroup && module.operands(inst).iter().any(is_shared) => {
                "uses shared memory"
            }
            _ => continue,
        };
        let (place, op, EntryPoint { model, name, .. }) = (place(module, inst), op.name(), entry);
        return Err(format!(
            "{place}`{op}` {does}, which the {model} entry point `{name}` does not have"
        ));
    }
    Ok(())
}
