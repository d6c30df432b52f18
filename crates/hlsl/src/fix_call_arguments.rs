//! Passes a variable of its own wherever a call takes a pointer to a part of a local.
//!
//! ```text
//! %p = access %s, 1          var %t: f32
//! call @f(%p)          =>    store %t, (load %p)
//!                            call @f(%t)
//!                            store %p, (load %t)
//! ```
//!
//! SPIR-V allows only a whole variable there. HLSL compilers write such calls for `inout`, which
//! means copying in and out. Parts of other memory are passed only with variable pointers or as
//! descriptors, where SPIR-V allows it, and keep their identity.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Module, Op, Value};

use lapidary_analysis::memory::Memory;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "fix-call-arguments",
    summary: "Copy a part of a local in and out of a call, in place of passing a pointer to it",
    body: Body::Function(|module, _| {
        copy_in_and_out(module, |module, arg| (module[arg].op == Op::Access).then_some(arg))
    }),
    ..Pass::PREPARATION
};

/// Passes a copy for each pointer to a local for which `source` gives the memory that it stands for.
pub(super) fn copy_in_and_out(
    module: &mut Module,
    source: impl Fn(&Module, Value) -> Option<Value>,
) -> Result {
    let mut memory = Memory::new(module, false);
    rewrite_bodies(module, |builder, inst| {
        let mut copies = Vec::new();
        let is_call = builder.module[inst].op == Op::Call;
        for position in (1..builder.module.operands(inst).len()).take_while(|_| is_call) {
            let module = &*builder.module;
            let arg = module.operands(inst)[position];
            let (Some(StorageClass::Function), Some(pointer), Some(ty)) = (
                module.types.storage_class(module[arg].ty),
                source(module, arg),
                module.pointee(arg),
            ) else {
                continue;
            };
            let local = builder.local(ty, None);
            copy(builder, local, pointer)?;
            builder.module.operands_mut(inst)[position] = local;
            if !memory.object(builder.module, pointer).is_constant() {
                copies.push((pointer, local));
            }
        }
        builder.body.push(inst);
        copies.into_iter().try_for_each(|(pointer, local)| copy(builder, pointer, local))
    })
}

fn copy(builder: &mut Builder, target: Value, source: Value) -> Result {
    let (value, ty) = (builder.load(source), builder.module.pointee(target));
    let value = builder.coerce(value, ty.ok_or("an argument is no pointer")?)?;
    builder.store(target, value);
    Ok(())
}
