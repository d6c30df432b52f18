//! The stages, and the built-ins that each has.
//!
//! Vulkan forbids a built-in in the wrong stage or of the wrong size, but the reader checks neither.

use lapidary_analysis::interface::Slot;
use lapidary_backend::Error;
use lapidary_ir::grammar::{BuiltIn, ExecutionModel};
use lapidary_ir::{Type, Types};

use crate::numbered;

numbered! {
    /// A stage of the pipeline.
    Stage { 0 Pixel "ps", 1 Vertex "vs", 5 Compute "cs", }
}

impl Stage {
    /// The stage of an execution model.
    pub fn of(model: ExecutionModel) -> Result<Self, Error> {
        use ExecutionModel as M;
        match model {
            M::Vertex => Ok(Self::Vertex),
            M::Fragment => Ok(Self::Pixel),
            M::GLCompute => Ok(Self::Compute),
            M::Geometry | M::TessellationControl | M::TessellationEvaluation => {
                Err(Error::Entry(format!(
                    "the {model} stage is not supported: only vertex, fragment and compute shaders are"
                )))
            }
            _ => Err(Error::lacks(format!("the {model} stage"))),
        }
    }
}

/// Refuses an input or an output that belongs to another stage.
pub fn check_slot(stage: Stage, slot: Option<Slot>, is_output: bool) -> Result<(), Error> {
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

/// Refuses a built-in of the wrong type. That type has `count` words.
pub fn check_size(built_in: BuiltIn, types: &Types, ty: Type, count: usize) -> Result<(), Error> {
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
