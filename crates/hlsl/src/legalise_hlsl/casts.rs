//! Pushes [casts](lapidary_ir::cast) towards their uses, until they meet one that takes any type.
//!
//! ```text
//! %p = cast %light                 %q.1 = access %light, 1
//! %q = access %p, 1          =>    %x = load %q.1
//! %x = load %q
//! ```
//!
//! A cast that is stored, passed or put in a struct stays until promotion brings its use into view.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Effect, Flags, Holds, Module, Op, Value};

use lapidary_analysis::calls::instructions;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;

pub fn has_casts(module: &Module) -> bool {
    instructions(module).any(|inst| module.cast_source(inst).is_some())
}

/// Gives whether anything changed.
pub fn resolve(module: &mut Module) -> Result<bool> {
    if !has_casts(module) {
        return Ok(false);
    }
    let mut changed = false;
    rewrite_bodies(module, |builder, inst| {
        let stand_in = match builder.module.cast_source(inst) {
            Some(source) => shorten(builder, inst, source),
            None => push_through(builder, inst),
        };
        let op = builder.module[inst].op.name();
        match stand_in.map_err(|cause| format!("cannot give `{op}` its true types: {cause}"))? {
            Some(value) => {
                changed = true;
                builder.module.replace(inst, value);
            }
            None => builder.body.push(inst),
        }
        Ok(())
    })?;
    remove_unused(module);
    Ok(changed)
}

type Rewrite = Result<Option<Value>, &'static str>;

/// What stands for a cast of a cast, or for the address of a resource that was loaded.
fn shorten(builder: &mut Builder, cast: Value, source: Value) -> Rewrite {
    let module = &*builder.module;
    let (ty, origin) = (module[cast].ty, module.uncast(source));
    if let (Op::Load, Some(_), None) =
        (module[origin].op, module.pointee(cast), module.pointee(origin))
        && let pointer = module.operands(origin)[0]
        && !matches!(
            module.types.storage_class(module[pointer].ty),
            Some(StorageClass::Function | StorageClass::Private)
        )
    {
        let flags = module[origin].flags & Flags::NON_UNIFORM;
        if module[pointer].op == Op::Access {
            builder.module[pointer].flags |= flags;
        }
        return builder.coerce(pointer, ty).map(Some);
    }
    (origin != source).then(|| builder.coerce(origin, ty)).transpose()
}

/// Does an instruction on the sources of its casts, and casts its result in turn.
fn push_through(builder: &mut Builder, inst: Value) -> Rewrite {
    let module = &mut *builder.module;
    let count = match module[inst].op {
        Op::Store => 1,
        Op::Call | Op::Construct | Op::Insert | Op::Select => 0,
        op if op.effect() == Effect::Control && op != Op::EmitMeshTasks => 0,
        _ => module.operands(inst).len(),
    };
    let mut copy = None;
    for position in 0..count {
        let operand = module.operands(inst)[position];
        if let Some(source) = module.cast_source(operand)
            && module.pointee(source).is_some() == module.pointee(operand).is_some()
        {
            let is_address = |it: Value| module.types.holds(module[it].ty).contains(Holds::ADDRESS);
            if is_address(source) && !is_address(operand) {
                return Err("a buffer address poses as another pointer, so its alignment is lost");
            }
            let copy = *copy.get_or_insert_with(|| module.duplicate(inst));
            module.operands_mut(copy)[position] = source;
            if module[operand].flags.contains(Flags::NON_UNIFORM)
                && module.types.holds(module[source].ty).contains(Holds::HANDLE)
                && module[source].op.effect() != Effect::Detached
            {
                module[source].flags |= Flags::NON_UNIFORM;
            }
        }
    }
    let Some(copy) = copy else { return Ok(None) };
    builder.retype(copy)?;
    builder.body.push(copy);
    builder.coerce(copy, builder.module[inst].ty).map(Some)
}

pub fn remove_unused(module: &mut Module) {
    let mut is_used = module.table::<bool>();
    for func in module.functions.keys() {
        let mut body = std::mem::take(&mut module.functions[func].body);
        for &inst in body.iter().rev() {
            if is_used[inst] || module.cast_source(inst).is_none() {
                module.operands(inst).iter().for_each(|&operand| is_used[operand] = true);
            }
        }
        body.retain(|&inst| is_used[inst] || module.cast_source(inst).is_none());
        module.functions[func].body = body;
    }
}
