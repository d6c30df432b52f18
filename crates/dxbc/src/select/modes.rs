//! Execution modes: what the machine does anyway, what it can be told, and what it lacks.

use lapidary_ir::grammar::ExecutionMode;

use super::{Result, Selector};
use crate::machine::{Stage, limits};
use lapidary_backend::Error;

impl Selector<'_> {
    pub fn execution_modes(&mut self) -> Result {
        use ExecutionMode as M;
        let (is_geometry, has_patches) = (self.out.geometry.is_some(), self.out.patches.is_some());
        for mode in &self.interface.modes {
            let width = mode.operands.first().and_then(|&it| self.module.word(it));
            match mode.kind {
                M::LocalSize | M::LocalSizeId => {}
                M::EarlyFragmentTests => self.out.tests_early = true,
                M::OriginUpperLeft
                | M::OriginLowerLeft
                | M::PixelCenterInteger
                | M::StencilRefReplacingEXT => {}
                M::DepthReplacing | M::DepthGreater | M::DepthLess | M::DepthUnchanged => {}
                M::SignedZeroInfNanPreserve
                | M::FPFastMathDefault
                | M::ContractionOff
                | M::RoundingModeRTE => {}
                M::MaximallyReconvergesKHR | M::SubgroupUniformControlFlowKHR => {}
                // The machine flushes floats and keeps doubles. Halves that stay are refused where they are used.
                M::DenormFlushToZero if width != Some(64) => {}
                M::DenormPreserve if width != Some(32) => {}
                M::RoundingModeRTZ if width == Some(16) => {}
                M::Xfb
                    if matches!(
                        self.out.stage,
                        Stage::Vertex | Stage::Domain | Stage::Geometry
                    ) => {}
                M::Triangles | M::OutputVertices if is_geometry || has_patches => {}
                M::InputPoints | M::InputLines | M::InputLinesAdjacency if is_geometry => {}
                M::InputTrianglesAdjacency | M::Invocations if is_geometry => {}
                M::OutputPoints | M::OutputLineStrip | M::OutputTriangleStrip if is_geometry => {}
                M::Quads | M::Isolines | M::PointMode if has_patches => {}
                M::VertexOrderCw | M::VertexOrderCcw | M::SpacingEqual if has_patches => {}
                M::SpacingFractionalEven | M::SpacingFractionalOdd if has_patches => {}
                kind => return Err(Error::lacks(format!("the execution mode {kind}"))),
            }
        }
        if self.out.stage == Stage::Compute {
            let group = self.interface.workgroup_size.unwrap_or_default();
            self.out.group = Some(group);
            if !limits::is_group_size(group) {
                return Err(Error::lacks(
                    "workgroups of no threads, of more than 1024, or deeper than 64",
                ));
            }
        }
        Ok(())
    }
}
