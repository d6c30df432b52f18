//! What shader model 5 lacks beyond what all of Direct3D does.

use lapidary_analysis::calls::instructions;
use lapidary_backend::{Error, Shader};
pub use lapidary_direct3d::refusals::*;
use lapidary_ir::grammar::Dim;
use lapidary_ir::{Effect, Family, Op, Value};

use super::{Result, Selected};
use crate::machine::{self, Instruction, Stage, Traits, control, limits};
use crate::validate::counts_cubes;

pub fn too_many_temps() -> Error {
    Error::lacks(format!("more than {} temporaries", limits::TEMPS))
}

/// Refuses instructions that belong to another stage. The reader does not check for those.
pub fn check_stage(shader: &Selected) -> Result {
    let opcode =
        shader.phases.iter().flatten().map(|it| it.opcode).find(|it| it.has(Traits::PIXEL));
    if let Some(name) = opcode.map(machine::Opcode::name).filter(|_| shader.stage != Stage::Pixel) {
        return Err(Error::lacks(format!("{name} outside pixel shaders")));
    }
    let mut syncs = shader.phases.iter().flatten().filter(|it| it.opcode == machine::Opcode::Sync);
    let has_group = !shader.shared.is_empty() || syncs.any(|it| it.control != control::SYNC_VIEWS);
    if has_group && shader.stage != Stage::Compute {
        return Err(Error::lacks("shared memory and barriers outside compute shaders"));
    }
    Ok(())
}

/// Refuses to count the cubes of an array. Only allocated code shows which lanes of a size are read.
pub fn check_cube_counts(shader: &Shader, code: &[Instruction]) -> Result {
    if !code.iter().any(counts_cubes) {
        return Ok(());
    }
    let module = shader.module();
    let is_query = |&inst: &Value| {
        let image = || module.types.image(module[module.operands(inst)[0]].ty);
        matches!(module[inst].op, Op::QuerySize | Op::QuerySizeLod)
            && image().is_some_and(|it| it.dim == Dim::Cube && it.arrayed)
    };
    let query = instructions(module).find(is_query).expect("the code came from one");
    Err(Error::lacks("a query for the number of cubes in an array").at(module, query))
}

/// Whether the machine has nothing like an operation, whatever its operands.
pub fn is_absent(op: Op) -> bool {
    use Op::*;
    matches!(op.family(), Family::Opaque | Family::RayQuery | Family::IntDot)
        || op.effect() == Effect::Convergent
        || matches!(
            op,
            Call | PointerAccess
                | ArrayLength
                | PointerToInt
                | IntToPointer
                | IsHelper
                | TexelsResident
        )
        || matches!(op, AtomicFAdd | AtomicFMin | AtomicFMax)
}
