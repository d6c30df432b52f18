//! Reads an array where it is, in place of a local copy that is never changed.
//!
//! ```text
//! %all = load %table
//! store %copy, %all           =>    %p = access %table, %i
//! %p = access %copy, %i
//! ```
//!
//! The source must be a uniform buffer, or a local that nothing writes while the copy is read. Push
//! constants and arrays of descriptors will not do, since they take only uniform indices.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Flags, Module, Op, Value};

use lapidary_analysis::addresses::root;
use lapidary_analysis::arrays::Arrays;
use lapidary_analysis::places::descriptor_levels;
use lapidary_pass::Context;
use lapidary_pass::{Body, Form, Pass, Result};

pub static PASS: Pass = Pass {
    name: "forward-array-copies",
    summary: "Read an array where it is, in place of a copy that never changes",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    for func in cx.functions(module) {
        let (locals, body) =
            (Arrays::locals(module, cx.outlines.of(module, func)), &module.functions[func].body);
        if locals.is_empty() || !body.iter().any(|&inst| copies_to_local(module, inst)) {
            continue;
        }
        let mut arrays = Arrays::survey(module, body, locals);
        let mut has_changed = false;
        for local in std::mem::take(&mut arrays.locals) {
            if let Some(source) = source(module, cx, &arrays, local)
                && cx.spend(&PASS, "copy", module, local)
                && let Some(uses) = arrays.uses.remove(&local)
            {
                // The source now has these reads too, and so is no longer as the survey found it.
                arrays.uses.entry(root(module, source)).and_modify(|it| it.follows_store = false);
                module.remove(uses.stores[0].0);
                module.replace(local, source);
                has_changed = true;
            }
        }
        if has_changed {
            let mut body = std::mem::take(&mut module.functions[func].body);
            body.retain(|&inst| module[inst].op != Op::Removed);
            body.iter().for_each(|&inst| retype(module, inst));
            module.functions[func].body = body;
            cx.revisit(module, func);
        }
    }
    Ok(())
}

fn copies_to_local(module: &Module, inst: Value) -> bool {
    module[inst].op == Op::Store
        && matches!(*module.operands(inst), [target, value]
            if module[target].op == Op::Local && matches!(module[value].op, Op::Load | Op::CopyLogical))
}

/// The pointer that can stand for a local.
fn source(module: &Module, cx: &mut Context, arrays: &Arrays, local: Value) -> Option<Value> {
    let uses = &arrays.uses[&local];
    let &[(store, _)] = &uses.stores[..] else { return None };
    let &[target, mut value] = module.operands(store) else { return None };
    if module[value].op == Op::CopyLogical && !uses.is_copied {
        value = module.operands(value)[0];
    }
    let (&loaded_at, &[pointer]) = (arrays.copies.get(&value)?, module.operands(value)) else {
        return None;
    };
    let object = cx.memory.accessed(module, value);
    let stays_the_same = match module.types.storage_class(module[pointer].ty)? {
        StorageClass::Uniform => object.is_constant() && descriptor_levels(module, pointer) == 0,
        _ => arrays.uses.get(&object.root).is_some_and(|source| {
            let first_after = source.stores.partition_point(|store| store.1 < loaded_at);
            // A loop that starts between the two would bring later writes before the reads.
            let is_beside = uses.stores[0].1 == loaded_at + 1;
            is_beside
                && !source.escapes
                && source.stores.get(first_after).is_none_or(|store| store.1 > uses.live_to)
        }),
    };
    let is_plain = !uses.escapes && !module[local].flags.contains(Flags::DECORATED);
    (target == local && uses.follows_store && is_plain && stays_the_same).then_some(pointer)
}

/// Gives an access the storage class and the layout of its new base.
fn retype(module: &mut Module, inst: Value) {
    let old = module.operands(inst).first().copied();
    module.resolve(inst);
    if let (Op::Access, Some(old), [base, indices @ ..]) =
        (module[inst].op, old, module.operands(inst))
        && let Some(class) = module.types.storage_class(module[*base].ty)
        && (*base != old || Some(class) != module.types.storage_class(module[inst].ty))
    {
        let pointee = module.accessed_type(*base, indices).expect("the types match logically");
        module.stand_for(*base, inst);
        module[inst].ty = module.types.pointer(class, pointee);
    }
}
