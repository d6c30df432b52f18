//! Shader model 5: `d3dcompiler_47.dll` reads the bytecode, and dxbc-spirv translates it.

mod listing;
mod microsoft;
mod reflection;

use anyhow::Result;
use lapidary::dxbc;
use lapidary_direct3d::bindings::Binding;
use lapidary_direct3d::signature::Element;
use lapidary_dxbc::container::Container;
use lapidary_judges::d3dcompiler::{self, D3dCompiler};
use lapidary_judges::translator::{self, Translator};

use super::job::class;
use super::model::{Compiled, ShaderModel, Source};
use super::round_trip::RoundTrip;
use super::{generated, has_examples, pipelines, report, survey};
use crate::check::Check;
use crate::corpus::{Selection, Shader};
use crate::device::sample;
use crate::harness::Harness;

/// Checks the modules whose stage shader model 5 has, and then the judges.
pub fn check(harness: &Harness, selection: &Selection, shaders: &[Shader]) -> Result<()> {
    let (model, translator) =
        (Dxbc(D3dCompiler::install()?), Translator::install(&translator::DXBC)?);
    let round_trip = RoundTrip::new(harness, &model, &translator)?;
    println!("\nDirect3D bytecode, read by {}", d3dcompiler::VERSION);
    round_trip.introduce();
    let mut all = Vec::from_iter(sample(shaders, true)?.into_iter().cloned());
    if has_examples(shaders) {
        all.extend(generated(harness, selection)?);
    }
    report::print(&survey(harness, &model, Some(&round_trip), &all)?);
    if has_examples(shaders) {
        pipelines::check(&round_trip, selection)?;
    }
    println!("{} planted faults are noticed", microsoft::plant_faults(&model.0)?);
    let followed = microsoft::follow_fxc(&model.0)?;
    println!("{followed} of FXC's programs get its own listing and statistics from us");
    Ok(())
}

struct Dxbc(D3dCompiler);

impl ShaderModel for Dxbc {
    fn check(&self) -> Check {
        Check::Dxbc
    }

    fn compile(&self, source: &Source) -> Result<Compiled> {
        let mut target = dxbc::Options::default();
        (target.entry, target.tessellation) = (Some(source.entry.into()), source.tessellation);
        target.other_stage = source.other_stage.map(|it| Box::new(it.to_vec().into()));
        let output = source.optimizer.dxbc(source.words, &target)?;
        microsoft::agree(&self.0, &output.bytes, &output)?;
        let Container { program, inputs, outputs, patch_constants, .. } =
            lapidary_dxbc::validate(&output.bytes)?;
        let dxbc::Output { bytes, map, .. } = output;
        Ok(Compiled { bytes, map, stage: program.stage, inputs, outputs, patch_constants })
    }

    fn descriptor(&self, registers: &Binding) -> [u32; 2] {
        [0, 128 * class(registers) + registers.slot]
    }

    fn first_location(&self, _: &[&Element]) -> u32 {
        0
    }

    fn clamps_levels(&self) -> bool {
        true
    }
}
