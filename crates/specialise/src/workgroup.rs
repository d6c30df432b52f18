//! Gives workgroups another size, whether or not a specialisation constant gives theirs.
//!
//! A side that is a specialisation constant is set as that constant, so all that follows from it
//! changes too. A side that is a number is rewritten. Code that was compiled with that number in it
//! would keep the old one, so a module whose code reads its fixed size as a whole is refused.

use lapidary_analysis::workgroup;
use lapidary_ir::grammar::{Decoration, ExecutionMode};
use lapidary_ir::{Module, Op, Value};
use lapidary_pass::Result;

/// Why a size that the code has folded in cannot be changed.
pub const IS_READ: &str = "the code reads the workgroup's size, which is fixed, so it cannot be \
    changed; declare it with `local_size_x_id` and its kin";

/// Whether a size differs from the module's in a side that is a number. A side of 0 is kept.
pub fn changes_a_number(module: &Module, size: [u32; 3]) -> bool {
    let all = module.entry_points.iter().filter_map(|entry| workgroup::sides(module, entry));
    all.flat_map(|sides| sides.into_iter().zip(size)).any(|(side, new)| differs(module, side, new))
}

fn differs(module: &Module, side: Value, new: u32) -> bool {
    let old = module.word(side).map(u64::from).or_else(|| module.bits(side));
    new != 0 && old.is_some_and(|old| old != u64::from(new))
}

/// Rewrites the sides that are numbers. Gives the id and the value of each that is a constant.
pub(crate) fn resize(module: &mut Module, size: [u32; 3]) -> Result<Vec<(u32, u32)>> {
    let constants = constants(module, size)?;
    if !changes_a_number(module, size) {
        return Ok(constants);
    }
    let had_fault = workgroup::fault(module).is_some();
    resize_built_in(module, size)?;
    let mut entries = std::mem::take(&mut module.entry_points);
    for mode in entries.iter_mut().flat_map(|entry| &mut entry.modes) {
        if let ExecutionMode::LocalSize | ExecutionMode::LocalSizeId = mode.kind {
            mode.operands = resized(module, &mode.operands, size).into();
        }
    }
    module.entry_points = entries;
    workgroup::fault(module).filter(|_| !had_fault).map_or(Ok(constants), |it| Err(it.into()))
}

fn constants(module: &Module, size: [u32; 3]) -> Result<Vec<(u32, u32)>> {
    let entries = module.entry_points.iter();
    let all = Vec::from_iter(entries.filter_map(|entry| workgroup::sides(module, entry)));
    if all.is_empty() {
        return Err("the module has no workgroup whose size could be set".into());
    }
    let mut constants = Vec::new();
    for (side, new) in all.into_iter().flat_map(|sides| sides.into_iter().zip(size)) {
        if new == 0 || module.word(side).is_some() || module.bits(side).is_some() {
            continue;
        }
        let id = module.annotation_word(module.decorations(side), Decoration::SpecId);
        let id = id.ok_or("the workgroup's size is computed from constants; set those")?;
        if constants.iter().any(|&(other, value)| other == id && value != new) {
            return Err(format!("constant {id} gives two sides of the workgroup, which differ"));
        }
        constants.push((id, new));
    }
    Ok(constants)
}

fn resize_built_in(module: &mut Module, size: [u32; 3]) -> Result {
    let is_size = |&global: &Value| workgroup::is_size(module, global);
    let Some(global) = module.globals.iter().copied().find(is_size) else { return Ok(()) };
    let is_fixed = module[global].op == Op::Declare;
    let vector = if is_fixed { module.operands(global)[0] } else { global };
    let sides = module.operands(vector).to_vec();
    let sides = resized(module, &sides, size);
    if !is_fixed {
        module.set_operands(global, &sides);
        return Ok(());
    }
    // Equal constants are one value, so a use of this one may or may not mean the size.
    let code = module.functions.values().flat_map(|function| &function.body);
    let mut users = code.chain(module.globals.iter().filter(|&&it| it != global));
    if users.any(|&user| module.operands(user).contains(&vector)) {
        return Err(IS_READ.into());
    }
    let vector = module.composite(module[vector].ty, &sides);
    module.set_operands(global, &[vector]);
    Ok(())
}

fn resized(module: &mut Module, sides: &[Value], size: [u32; 3]) -> Vec<Value> {
    let resize = |(&side, new): (&Value, u32)| match module[side].op {
        _ if !differs(module, side, new) => side,
        Op::Literal => module.literal(new),
        _ => module.scalar(module[side].ty, new.into()),
    };
    sides.iter().zip(size).map(resize).collect()
}
