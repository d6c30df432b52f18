//! Gives pointers their true storage classes.
//!
//! HLSL compilers pass any variable for a parameter that claims to point to a local, and the reader
//! carries such an argument through an opaque `CopyObject`. If there is one, this inlines all calls
//! and drops the copies. No other pass may run before it: they would take the memory for a local.

use lapidary_ir::grammar::Opcode;
use lapidary_ir::{Module, Op, Value, verify};

use super::Outcome;
use crate::globals::{instructions, rewrite_bodies};
use crate::runner::{Pass, Run};
use crate::{Settings, opt};

pub static PASS: Pass = Pass {
    name: "fix-storage-classes",
    summary: "Give the pointers that HLSL compilers mistype their true storage classes",
    run: Run::Effect(run),
};

fn is_cast(module: &Module, inst: Value) -> bool {
    module[inst].op == Op::OpaquePure
        && module.word(module.operands(inst)[0]) == Some(Opcode::CopyObject.0)
        && module.pointee(inst).is_some()
}

pub fn run(module: &mut Module, _: &Settings) -> Outcome {
    if !instructions(module).any(|inst| is_cast(module, inst)) {
        return Ok(());
    }
    let settings =
        Settings { passes: Some(vec![opt::inline_all::PASS.name.into()]), ..Settings::default() };
    crate::run(module, &settings).map_err(|error| error.to_string())?;
    rewrite_bodies(module, |builder, inst| {
        let module = &mut *builder.module;
        if is_cast(module, inst) {
            module.replace(inst, module.operands(inst)[1]);
            return Ok(());
        }
        if let (Op::Access | Op::Copy, Some(pointee)) = (module[inst].op, module.pointee(inst))
            && let Some(class) = module.types.storage_class(module[module.operands(inst)[0]].ty)
            && Some(class) != module.types.storage_class(module[inst].ty)
        {
            module[inst].ty = module.types.pointer(class, pointee);
        }
        builder.body.push(inst);
        Ok(())
    })?;
    verify::module(module)
        .map_err(|fault| format!("a pointer keeps the wrong storage class: {fault}"))
}
