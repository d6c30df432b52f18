//! Gives pointers their true storage classes and layouts.
//!
//! HLSL compilers pass any variable for a parameter that claims to point to a local, and the reader
//! carries such an argument through a [cast](lapidary_ir::cast). If there is one, this inlines all
//! calls and drops the casts. No other pass may run before it: they would take the memory for a local.

use lapidary_ir::Module;
use lapidary_ir::grammar::StorageClass;

use super::{Outcome, legalise_hlsl};
use crate::Settings;
use crate::runner::{Pass, Run};
use lapidary_analysis::calls::instructions;

pub static PASS: Pass = Pass {
    name: "fix-storage-classes",
    summary: "Give the pointers that HLSL compilers mistype their true storage classes",
    run: Run::Effect(run),
};

pub fn run(module: &mut Module, settings: &Settings) -> Outcome {
    let poses_as_local = |inst| {
        module.cast_source(inst).is_some()
            && module.types.storage_class(module[inst].ty) == Some(StorageClass::Function)
    };
    if instructions(module).any(poses_as_local) {
        legalise_hlsl::inline(module, settings)?;
    }
    Ok(())
}
