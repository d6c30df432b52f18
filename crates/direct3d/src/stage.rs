//! The stages, and the built-ins that each has.
//!
//! Vulkan forbids a built-in in the wrong stage or of the wrong size, but the reader checks neither.

use lapidary_analysis::interface::{IoVariable, Slot};
use lapidary_backend::Error;
use lapidary_ir::grammar::{BuiltIn, ExecutionModel};
use lapidary_ir::{Type, Types};

use crate::numbered;

numbered! {
    /// A stage of the pipeline.
    Stage { 0 Pixel "ps", 1 Vertex "vs", 2 Geometry "gs", 3 Hull "hs", 4 Domain "ds", 5 Compute "cs", }
}

impl Stage {
    /// The stage of an execution model.
    pub fn of(model: ExecutionModel) -> Result<Self, Error> {
        use ExecutionModel as M;
        match model {
            M::Vertex => Ok(Self::Vertex),
            M::Fragment => Ok(Self::Pixel),
            M::GLCompute => Ok(Self::Compute),
            M::Geometry => Ok(Self::Geometry),
            M::TessellationControl => Ok(Self::Hull),
            M::TessellationEvaluation => Ok(Self::Domain),
            _ => Err(Error::lacks(format!("the {model} stage"))),
        }
    }
}

/// Refuses an input or an output that belongs to another stage.
pub fn check_slot(stage: Stage, io: &IoVariable, is_output: bool) -> Result<(), Error> {
    use {BuiltIn as B, Stage::*};
    let has_patches = stage == if is_output { Hull } else { Domain };
    // Whether this side of the stage has an array for what each vertex has.
    let has_arrays = stage == Hull || !is_output && matches!(stage, Domain | Geometry);
    let is_per_vertex = io.is_arrayed == has_arrays && !io.is_patch;
    let built_in = match io.slot {
        Some(Slot::BuiltIn(built_in)) => built_in,
        _ if stage == Compute => return Err(Error::lacks("locations in compute shaders")),
        // A pixel shader's arrays hold what each vertex of its primitive gave.
        _ if stage == Pixel && io.is_arrayed => return Ok(()),
        _ if is_per_vertex || io.is_patch && has_patches => return Ok(()),
        _ => return Err(Error::lacks("such an input or output in this stage")),
    };
    let is_in = |stages: &[Stage]| stages.contains(&stage) && !io.is_arrayed;
    let is_from_vertices =
        is_per_vertex && stage != Compute && stage != if is_output { Pixel } else { Vertex };
    let belongs = match built_in {
        B::VertexIndex | B::VertexId | B::InstanceIndex | B::InstanceId => is_in(&[Vertex]),
        B::Position | B::PointSize => is_from_vertices && stage != Pixel,
        B::ClipDistance | B::CullDistance => is_from_vertices,
        B::Layer | B::ViewportIndex if is_output => is_in(&[Vertex, Domain, Geometry]),
        B::Layer | B::ViewportIndex => is_in(&[Pixel]),
        B::PrimitiveId if is_output => is_in(&[Geometry]),
        B::PrimitiveId => is_in(&[Hull, Domain, Geometry, Pixel]),
        B::InvocationId => is_in(&[Hull, Geometry]),
        B::PatchVertices => is_in(&[Hull, Domain]),
        B::TessCoord => is_in(&[Domain]),
        B::TessLevelOuter | B::TessLevelInner => has_patches,
        B::FragCoord | B::FrontFacing | B::FragDepth | B::FragStencilRefEXT => is_in(&[Pixel]),
        B::SampleId | B::SamplePosition | B::SampleMask => is_in(&[Pixel]),
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::HelperInvocation => is_in(&[Pixel]),
        B::SubgroupId | B::NumSubgroups => is_in(&[Compute]),
        B::GlobalInvocationId | B::WorkgroupId => is_in(&[Compute]),
        B::LocalInvocationId | B::LocalInvocationIndex => is_in(&[Compute]),
        _ => true,
    };
    if belongs { Ok(()) } else { Err(Error::lacks(format!("{built_in} in this stage"))) }
}

/// Refuses a built-in of the wrong type. That type has `count` words.
pub fn check_size(built_in: BuiltIn, types: &Types, ty: Type, count: usize) -> Result<(), Error> {
    use BuiltIn as B;
    let fits = match built_in {
        B::Position => count == 4,
        // glslang lets HLSL declare only the lanes that it reads.
        B::FragCoord => (1..=4).contains(&count),
        B::GlobalInvocationId | B::LocalInvocationId => count == 3,
        B::WorkgroupId | B::NumWorkgroups => count == 3,
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => count == 3,
        B::SamplePosition => count == 2,
        B::TessCoord => (2..=3).contains(&count),
        B::TessLevelOuter => (1..=4).contains(&count),
        B::TessLevelInner => (1..=2).contains(&count),
        B::InvocationId | B::PatchVertices => count == 1,
        B::VertexIndex | B::VertexId | B::InstanceIndex | B::InstanceId => count == 1,
        B::BaseVertex | B::BaseInstance | B::DrawIndex | B::LocalInvocationIndex => count == 1,
        B::Layer | B::ViewportIndex | B::PointSize | B::PrimitiveId => count == 1,
        B::FrontFacing | B::FragDepth | B::FragStencilRefEXT | B::SampleId => count == 1,
        _ => count > 0,
    };
    let fits = fits && types.shape(types.member(ty, 0).unwrap_or(ty)).bits != 64;
    if fits { Ok(()) } else { Err(Error::lacks(format!("{built_in} of this type"))) }
}
