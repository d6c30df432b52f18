//! Execution modes: what the machine does anyway, what it can be told, and what it lacks.

use lapidary_ir::grammar::{BuiltIn, ExecutionMode};
use lapidary_ir::{Op, Value};
use lapidary_passes::lower::Slot;

use super::{Selector, Step};
use crate::Error;
use crate::machine::{Stage, limits};

impl Selector<'_> {
    pub fn has_mode(&self, kind: ExecutionMode) -> bool {
        self.module.entry_points[0].modes.iter().any(|mode| mode.kind == kind)
    }

    pub fn execution_modes(&mut self) -> Step {
        use ExecutionMode as M;
        let (module, mut size) = (self.module, &[][..]);
        for mode in &module.entry_points[0].modes {
            let width = mode.operands.first().and_then(|&it| module.word(it));
            match mode.kind {
                M::LocalSize | M::LocalSizeId => size = &mode.operands,
                M::EarlyFragmentTests => self.shader.tests_early = true,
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
                // The machine flushes floats and keeps doubles. Halves are refused where they are used.
                M::DenormFlushToZero if width != Some(64) => {}
                M::DenormPreserve if width != Some(32) => {}
                M::RoundingModeRTZ if width == Some(16) => {}
                kind => return Err(Error::lacks(format!("the execution mode {kind}"))),
            }
        }
        if self.shader.stage == Stage::Compute {
            // The built-in overrules the mode.
            let is_size = |&&it: &&Value| {
                module[it].op == Op::Declare
                    && Slot::of(module, it) == Some(Slot::BuiltIn(BuiltIn::WorkgroupSize))
            };
            let size = module
                .globals
                .iter()
                .find(is_size)
                .map_or(size, |&it| module.operands(module.operands(it)[0]));
            let side = |axis: usize| {
                size.get(axis)
                    .and_then(|&it| module.word(it).or(module.bits(it).map(|it| it as u32)))
            };
            let group = [0, 1, 2].map(|axis| side(axis).unwrap_or(0));
            self.shader.group = Some(group);
            if !limits::is_group_size(group) {
                return Err(Error::lacks(
                    "workgroups of no threads, of more than 1024, or deeper than 64",
                ));
            }
        }
        Ok(())
    }
}
