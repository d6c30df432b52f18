//! Execution modes: what Direct3D does anyway, what it can be told, and what it lacks.

use lapidary_analysis::interface::Interface;
use lapidary_backend::Error;
use lapidary_ir::Module;
use lapidary_ir::grammar::ExecutionMode;

use crate::geometry::Geometry;
use crate::limits::is_group_size;
use crate::patches::Patches;
use crate::stage::Stage;

/// What a shader declares of its stage.
#[derive(Clone, Debug)]
pub struct Modes {
    /// The stage.
    pub stage: Stage,
    /// The patches of a hull or a domain shader.
    pub patches: Option<Patches>,
    /// The primitives of a geometry shader.
    pub geometry: Option<Geometry>,
    /// The thread group of a compute shader.
    pub group: Option<[u32; 3]>,
    /// Whether depth and stencil are tested before a pixel shader runs.
    pub tests_early: bool,
}

impl Modes {
    /// Those of an entry point. `has` says whether the shader model has a mode that not all do, and
    /// gets the mode's first operand too.
    pub fn of(
        module: &Module,
        interface: &Interface,
        patches: Option<Patches>,
        has: impl Fn(ExecutionMode, Option<u32>) -> bool,
    ) -> Result<Self, Error> {
        use ExecutionMode as M;
        let stage = Stage::of(interface.stage)?;
        let (is_geometry, has_patches) = (stage == Stage::Geometry, patches.is_some());
        let geometry = is_geometry.then(|| Geometry::of(module, interface)).transpose()?;
        for mode in &interface.modes {
            let width = mode.operands.first().and_then(|&it| module.word(it));
            match mode.kind {
                M::LocalSize | M::LocalSizeId => {}
                M::EarlyFragmentTests if stage == Stage::Pixel => {}
                M::OriginUpperLeft | M::OriginLowerLeft | M::PixelCenterInteger => {}
                M::DepthReplacing | M::DepthGreater | M::DepthLess | M::DepthUnchanged => {}
                M::StencilRefReplacingEXT => {}
                M::SignedZeroInfNanPreserve | M::FPFastMathDefault | M::ContractionOff => {}
                M::MaximallyReconvergesKHR | M::SubgroupUniformControlFlowKHR => {}
                M::RoundingModeRTE => {}
                M::DenormPreserve if width != Some(32) => {}
                M::Xfb if matches!(stage, Stage::Vertex | Stage::Domain | Stage::Geometry) => {}
                M::Triangles | M::OutputVertices if is_geometry || has_patches => {}
                M::InputPoints | M::InputLines | M::InputLinesAdjacency if is_geometry => {}
                M::InputTrianglesAdjacency | M::Invocations if is_geometry => {}
                M::OutputPoints | M::OutputLineStrip | M::OutputTriangleStrip if is_geometry => {}
                M::Quads | M::Isolines | M::PointMode if has_patches => {}
                M::VertexOrderCw | M::VertexOrderCcw | M::SpacingEqual if has_patches => {}
                M::SpacingFractionalEven | M::SpacingFractionalOdd if has_patches => {}
                kind if has(kind, width) => {}
                kind => return Err(Error::lacks(format!("the execution mode {kind}"))),
            }
        }
        let group = (stage == Stage::Compute).then(|| interface.workgroup_size.unwrap_or_default());
        if group.is_some_and(|it| !is_group_size(it)) {
            return Err(Error::lacks(
                "workgroups of no threads, of more than 1024, or deeper than 64",
            ));
        }
        let tests_early = interface.has_mode(M::EarlyFragmentTests);
        Ok(Self { stage, patches, geometry, group, tests_early })
    }

    /// How many vertices the shader takes, if its inputs are arrays over those.
    pub fn input_vertices(&self) -> u32 {
        let of_geometry = self.geometry.as_ref().map(|it| it.input.vertices());
        self.patches.as_ref().map(Patches::input_points).or(of_geometry).unwrap_or(0)
    }
}
