//! Shader model 6: two releases of DXC validate the containers, and dxil-spirv translates them.

mod faults;
mod microsoft;

use anyhow::{Context, Result};
use lapidary::dxil;
use lapidary_direct3d::bindings::Binding;
use lapidary_direct3d::signature::Element;
use lapidary_judges::translator;

use self::microsoft::Microsoft;
use super::job::class;
use super::model::{Compiled, ShaderModel, Source};
use super::round_trip::RoundTrip;
use crate::check::Check;
use crate::corpus::Shader;
use crate::harness::Harness;

/// How many a geometry shader may have.
const STREAMS: u32 = 4;

/// Checks every module, and then the judges. With `validates_only`, only validator 1.8 is asked.
pub fn check(harness: &Harness, shaders: &[Shader], validates_only: bool) -> Result<()> {
    let model = Dxil(Microsoft::install()?);
    if validates_only {
        println!("\nDXIL, read by Microsoft's validator 1.8");
        return super::survey(harness, &model, None, shaders);
    }
    println!("\nDXIL, read by Microsoft's validators 1.8 and 1.10");
    let round_trip = RoundTrip::new(harness, &model, &translator::DXIL)?;
    super::survey(harness, &model, Some(&round_trip), shaders)?;
    println!("{} planted faults are noticed", faults::plant(&model.0, &round_trip)?);
    Ok(())
}

struct Dxil(Microsoft);

fn compile(source: &Source, root_signature: bool) -> Result<dxil::Output> {
    let mut target = dxil::Options::default();
    (target.entry, target.tessellation) = (Some(source.entry.into()), source.tessellation);
    target.other_stage = source.other_stage.map(|it| Box::new(it.to_vec().into()));
    target.root_signature = root_signature;
    Ok(source.optimizer.dxil(source.words, &target)?)
}

impl ShaderModel for Dxil {
    fn check(&self) -> Check {
        Check::Dxil
    }

    fn compile(&self, source: &Source) -> Result<Compiled> {
        let output = compile(source, false)?;
        self.0.validate(&output.bytes)?;
        if source.is_run {
            self.0.validate_and_hash(&output.bytes)?;
            self.0.agree(&output.bytes, &output.listing(), &output.map)?;
            // Not being able to have one is no refusal of the shader, so the cause becomes text.
            let signed = compile(source, true).map_err(|error| anyhow::anyhow!("{error:#}"));
            let valid = signed.and_then(|it| self.0.validate_root_signature(&it.bytes));
            valid.context("with a root signature")?;
        }
        let dxil::Output { bytes, map, stage, inputs, outputs, patch_constants, .. } = output;
        Ok(Compiled { bytes, map, stage, inputs, outputs, patch_constants })
    }

    fn descriptor(&self, registers: &Binding) -> [u32; 2] {
        [registers.space.wrapping_mul(4) + class(registers), registers.slot]
    }

    fn first_location(&self, before: &[&Element]) -> u32 {
        let rows = |stream| {
            let own = before.iter().filter(|it| it.stream == stream);
            own.map(|it| it.register.wrapping_add(1)).max()
        };
        (0..STREAMS).filter_map(rows).sum()
    }

    fn clamps_levels(&self) -> bool {
        false
    }
}
