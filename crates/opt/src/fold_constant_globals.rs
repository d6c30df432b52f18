//! Folds the loads of a private global that only ever holds one constant.
//!
//! ```text
//! store @decode, false
//! ...                         =>    if false { ... }
//! %d = load @decode
//! if %d { ... }
//! ```
//!
//! A load that came before the first store read an undefined value, so the order does not matter.
//! The constant becomes the variable's initialiser, for any load whose index is no constant.

use lapidary_analysis::addresses::{address, fixed_member, root};
use lapidary_analysis::calls::instructions;
use lapidary_analysis::memory::access_qualifiers;
use lapidary_ir::{Flags, Module, Op, Value};
use lapidary_pass::{Body, Context, Form, Pass, Result};
use rustc_hash::FxHashMap;

use crate::localise_privates::{is_plain_private, is_private};

pub static PASS: Pass = Pass {
    name: "fold-constant-globals",
    summary: "Fold the loads of private globals that only ever hold one constant",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut constants = constants(module, cx);
    if constants.is_empty() {
        return Ok(());
    }
    for global in module.globals.clone() {
        let Some(&constant) = constants.get(&global) else { continue };
        match cx.spend(&PASS, "constant", module, global) {
            true => module.set_operands(global, &[constant]),
            false => _ = constants.remove(&global),
        }
    }
    for func in cx.functions(module) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        let len = body.len();
        body.retain(|&inst| {
            module.resolve(inst);
            !fold(module, &constants, inst)
        });
        if body.len() < len {
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// The globals that only ever hold one constant, each with that.
fn constants(module: &Module, cx: &Context) -> FxHashMap<Value, Value> {
    let is_candidate = |&global: &Value| {
        is_plain_private(module, global)
            && module.pointee(global).is_some_and(|ty| cx.is_selectable(module, ty))
    };
    let candidates = module.globals.iter().copied().filter(is_candidate);
    let mut held: FxHashMap<_, _> =
        candidates.map(|global| (global, module.operands(global).first().copied())).collect();
    for inst in module.globals.iter().copied().chain(instructions(module)) {
        if held.is_empty() {
            break;
        }
        let (op, operands) = (module[inst].op, module.operands(inst));
        for (position, &pointer) in operands.iter().enumerate() {
            if !matches!(module[pointer].op, Op::Global | Op::Access | Op::Copy)
                || !is_private(module, pointer)
            {
                continue;
            }
            let global = root(module, pointer);
            let Some(value) = held.get_mut(&global) else { continue };
            let keeps_it = match (op, position) {
                (Op::Access | Op::Copy, 0) => true,
                (Op::Load | Op::Store, 0) if !access_qualifiers(module, inst).is_empty() => false,
                (Op::Load, 0) => true,
                (Op::Store, 0) => {
                    pointer == global
                        && is_defined(module, operands[1])
                        && *value.get_or_insert(operands[1]) == operands[1]
                }
                _ => false,
            };
            if !keeps_it {
                held.remove(&global);
            }
        }
    }
    let defined = |(global, value): (_, Option<_>)| {
        value.filter(|&it| is_defined(module, it)).map(|it| (global, it))
    };
    held.into_iter().filter_map(defined).collect()
}

fn is_defined(module: &Module, value: Value) -> bool {
    matches!(module[value].op, Op::Scalar | Op::Composite | Op::Zero)
}

/// Gives whether `inst` was a store to such a global, or a load of a known part, and is gone.
fn fold(module: &mut Module, constants: &FxHashMap<Value, Value>, inst: Value) -> bool {
    let op = module[inst].op;
    if !matches!(op, Op::Load | Op::Store) || !is_private(module, module.operands(inst)[0]) {
        return false;
    }
    let (global, indices) = address(module, module.operands(inst)[0]);
    let Some(&whole) = constants.get(&global) else { return false };
    if op == Op::Store {
        module.remove(inst);
        return true;
    }
    let part = indices.iter().try_fold(whole, |whole, &index| {
        let (index, _) = fixed_member(module, module[whole].ty, index)?;
        module.constant_member(whole, index)
    });
    let part = part.filter(|_| !module[inst].flags.contains(Flags::DECORATED));
    part.map(|part| module.replace(inst, part)).is_some()
}
