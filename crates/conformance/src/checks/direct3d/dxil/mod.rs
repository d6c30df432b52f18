//! Shader model 6: two releases of DXC validate the containers, and dxil-spirv translates them.

mod faults;
mod microsoft;

use anyhow::{Context, Result, anyhow};
use lapidary::dxil;
use lapidary_direct3d::bindings::Binding;
use lapidary_direct3d::signature::Element;
use lapidary_judges::translator::{self, Translator};

use self::microsoft::Microsoft;
use super::job::class;
use super::model::{Compiled, ShaderModel, Source};
use super::round_trip::RoundTrip;
use super::{generated, has_examples, pipelines, report, survey};
use crate::check::Check;
use crate::corpus::{self, Selection, Shader};
use crate::harness::Harness;

/// How many a geometry shader may have.
const STREAMS: u32 = 4;

/// Checks every module, and then the judges. With `validates_only`, only validator 1.8 is asked.
pub fn check(
    harness: &Harness,
    selection: &Selection,
    shaders: &[Shader],
    validates_only: bool,
) -> Result<()> {
    let microsoft = &Microsoft::install()?;
    let translator =
        (!validates_only).then(|| Translator::install(&translator::DXIL)).transpose()?;
    let [model, capped] =
        [None, Some(dxil::ShaderModel::LOWEST)].map(|cap| Dxil { microsoft, cap });
    let way_back =
        |model| translator.as_ref().map(|it| RoundTrip::new(harness, model, it)).transpose();
    let (round_trip, capped_trip) = (way_back(&model)?, way_back(&capped)?);
    let versions = if validates_only { "validator 1.8" } else { "validators 1.8 and 1.10" };
    println!("\nDXIL, read by Microsoft's {versions}");
    round_trip.iter().for_each(RoundTrip::introduce);

    let (mut all, mut cases) = (shaders.to_vec(), Vec::new());
    if has_examples(shaders) {
        cases =
            selection.pick(corpus::cases_for("vulkan1.3", "dxil", &harness.judges)?, Shader::id);
        all.extend(generated(harness, selection)?.into_iter().chain(cases.clone()));
    }
    let mut reports = survey(harness, &model, round_trip.as_ref(), &all)?;
    // What needs a later model is lowered then, or refused.
    cases.iter_mut().for_each(|case| case.name += " at 6.0");
    reports.extend(survey(harness, &capped, capped_trip.as_ref(), &cases)?);
    report::print(&reports);

    let Some(round_trip) = round_trip else { return Ok(()) };
    if has_examples(shaders) {
        pipelines::check(&round_trip, selection)?;
    }
    println!("{} planted faults are noticed", faults::plant(&model, &round_trip)?);
    Ok(())
}

struct Dxil<'a> {
    microsoft: &'a Microsoft,
    /// The highest shader model that may be used.
    cap: Option<dxil::ShaderModel>,
}

impl Dxil<'_> {
    fn output(&self, source: &Source, root_signature: bool) -> Result<dxil::Output> {
        let mut target = dxil::Options::default();
        (target.entry, target.tessellation) = (Some(source.entry.into()), source.tessellation);
        target.other_stage = source.other_stage.map(|it| Box::new(it.to_vec().into()));
        (target.shader_model, target.root_signature) = (self.cap, root_signature);
        Ok(source.optimizer.dxil(source.words, &target)?)
    }
}

impl ShaderModel for Dxil<'_> {
    fn check(&self) -> Check {
        Check::Dxil
    }

    fn compile(&self, source: &Source) -> Result<Compiled> {
        let output = self.output(source, false)?;
        self.microsoft.validate(&output.bytes)?;
        if source.is_run {
            self.microsoft.validate_and_hash(&output.bytes)?;
            self.microsoft.agree(&output.bytes, &output.listing(), &output.map)?;
            // Not being able to have one is no refusal of the shader, so the cause becomes text.
            let signed = self.output(source, true).map_err(|error| anyhow!("{error:#}"));
            let valid = signed.and_then(|it| self.microsoft.validate_root_signature(&it.bytes));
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
