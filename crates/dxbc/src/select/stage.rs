//! Refuses what belongs to another stage, and a built-in of the wrong size. Vulkan forbids both, but
//! the reader does not check that.

use lapidary_ir::grammar::BuiltIn;
use lapidary_ir::{Type, Types};
use lapidary_passes::lower::Slot;

use super::{Shader, Step};
use crate::Error;
use crate::machine::{Opcode, Stage, Traits, control};

/// Checks an input or an output.
pub fn check_slot(stage: Stage, slot: Option<Slot>, is_output: bool) -> Step {
    use BuiltIn as B;
    let built_in = match slot {
        Some(Slot::BuiltIn(built_in)) => built_in,
        _ if stage == Stage::Compute => return Err(Error::lacks("locations in compute shaders")),
        _ => return Ok(()),
    };
    let owner = match built_in {
        B::VertexIndex | B::VertexId | B::InstanceIndex | B::InstanceId => Stage::Vertex,
        B::Position => Stage::Vertex,
        B::Layer | B::ViewportIndex | B::ClipDistance | B::CullDistance => {
            if is_output {
                Stage::Vertex
            } else {
                Stage::Pixel
            }
        }
        B::FragCoord | B::FrontFacing | B::FragDepth | B::FragStencilRefEXT => Stage::Pixel,
        B::PrimitiveId | B::SampleId | B::SamplePosition | B::SampleMask => Stage::Pixel,
        B::GlobalInvocationId | B::WorkgroupId => Stage::Compute,
        B::LocalInvocationId | B::LocalInvocationIndex => Stage::Compute,
        _ => stage,
    };
    if owner == stage { Ok(()) } else { Err(Error::lacks(format!("{built_in} in this stage"))) }
}

/// Checks the type of a built-in, which has `count` words.
pub fn check_size(built_in: BuiltIn, types: &Types, ty: Type, count: usize) -> Step {
    use BuiltIn as B;
    let fits = match built_in {
        B::Position => count == 4,
        // glslang lets HLSL declare only the lanes that it reads.
        B::FragCoord => (1..=4).contains(&count),
        B::GlobalInvocationId | B::LocalInvocationId => count == 3,
        B::WorkgroupId | B::NumWorkgroups => count == 3,
        B::SamplePosition => count == 2,
        B::VertexIndex | B::VertexId | B::InstanceIndex | B::InstanceId => count == 1,
        B::BaseVertex | B::BaseInstance | B::DrawIndex | B::LocalInvocationIndex => count == 1,
        B::Layer | B::ViewportIndex | B::PointSize | B::PrimitiveId => count == 1,
        B::FrontFacing | B::FragDepth | B::FragStencilRefEXT | B::SampleId => count == 1,
        _ => count > 0,
    };
    let fits = fits && types.shape(types.member(ty, 0).unwrap_or(ty)).bits != 64;
    if fits { Ok(()) } else { Err(Error::lacks(format!("{built_in} of this type"))) }
}

/// Checks the code that was selected.
pub fn check_code(shader: &Shader) -> Step {
    let opcode = shader.code.iter().map(|it| it.opcode).find(|it| it.has(Traits::PIXEL));
    let of_pixels = opcode.map(Opcode::name).or(shader.tests_early.then_some("early tests"));
    if let Some(name) = of_pixels.filter(|_| shader.stage != Stage::Pixel) {
        return Err(Error::lacks(format!("{name} outside pixel shaders")));
    }
    let mut syncs = shader.code.iter().filter(|it| it.opcode == Opcode::Sync);
    let has_group = !shader.shared.is_empty() || syncs.any(|it| it.control != control::SYNC_VIEWS);
    if has_group && shader.stage != Stage::Compute {
        return Err(Error::lacks("shared memory and barriers outside compute shaders"));
    }
    Ok(())
}
