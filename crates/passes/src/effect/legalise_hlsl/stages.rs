//! Makes the entry points and the capabilities agree with the code that is left.

use lapidary_ir::grammar::{Capability, ExecutionMode, ExecutionModel, StorageClass};
use lapidary_ir::{Effect, EntryPoint, Module, Op};

use super::leftovers::place;
use crate::Settings;
use crate::effect::{Outcome, spread_volatile};
use crate::globals::used_by;

pub fn finish(module: &mut Module, settings: &Settings) -> Outcome {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        check_derivatives(module, entry)?;
        // DXC lists the payload of a ray for one entry point, however many trace it.
        let mut missing = used_by(module, entry);
        entry.interface.iter().for_each(|listed| _ = missing.remove(listed));
        let belongs = |&&global: &&_| {
            missing.contains(&global)
                && (module.header.version >= (1, 4)
                    || matches!(
                        module.types.storage_class(module[global].ty),
                        Some(StorageClass::Input | StorageClass::Output)
                    ))
        };
        let missing: Vec<_> = module.globals.iter().filter(belongs).copied().collect();
        module.entry_points[index].interface.extend(missing);
    }
    if module.header.is_unfinished() {
        spread_volatile::run(module, settings)?;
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

/// DXC lets shared code take derivatives in any stage, so long as that code turns out to be dead.
fn check_derivatives(module: &Module, entry: &EntryPoint) -> Outcome {
    let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
    if !module.header.is_from_dxc()
        || entry.model == ExecutionModel::Fragment
        || entry.modes.iter().any(|it| groups.contains(&it.kind))
    {
        return Ok(());
    }
    let body = module.func(entry.function).map_or(&[][..], |func| &module.functions[func].body);
    let takes_derivatives = |op: Op| op.effect() == Effect::Derivative && op != Op::Gather;
    match body.iter().find(|&&inst| takes_derivatives(module[inst].op)) {
        Some(&inst) => Err(format!(
            "{}`{}` takes derivatives, which the {} entry point `{}` does not have",
            place(module, inst),
            module[inst].op.name(),
            entry.model,
            entry.name
        )),
        None => Ok(()),
    }
}
