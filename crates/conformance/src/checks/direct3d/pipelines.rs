//! Compiles each stage of a pipeline by itself, and draws with the translations as they come.
//!
//! Nothing is moved back to its location, so this shows that the stages link by register, and that
//! the hull shader has the modes which the evaluation shader declared.

use anyhow::{Context, Result, anyhow, bail};
use ash::vk::ShaderStageFlags as Flags;
use lapidary_judges::files;

use super::model::Source;
use super::round_trip::RoundTrip;
use super::{job, varyings};
use crate::corpus::{self, Selection, Shader};
use crate::device::drawing::{Drawing, pipeline};
use crate::setting::guarded;

/// Prints how many of `cases/pipelines` draw what they do as SPIR-V.
pub fn check(round_trip: &RoundTrip, selection: &Selection) -> Result<()> {
    let (harness, check) = (round_trip.harness, round_trip.model.check().to_string());
    let (shaders, mut same) = (corpus::cases("pipelines", &harness.judges)?, 0);
    let all = shaders.iter().filter_map(|vertex| pipeline(&shaders, vertex)).collect();
    for stages in selection.pick(all, |stages| stages[0].id()) {
        match guarded(|| compare(round_trip, &stages)) {
            Ok(()) => same += 1,
            Err(error) => harness.failures.add(stages[0], &check, &error, None)?,
        }
    }
    println!("{same} whole pipelines draw the same");
    Ok(())
}

fn compare(round_trip: &RoundTrip, shaders: &[&Shader]) -> Result<()> {
    let harness = round_trip.harness;
    let words = shaders.iter().map(|it| files::read_words(&it.path)).collect::<Result<Vec<_>>>()?;
    let mut drawing = Drawing::new(harness, &words)?;
    let stages = &drawing.stages.clone();
    let before = drawing.draw(harness, stages.iter().map(|it| it.words.clone()).collect())?;
    if let Some(doubt) = before.doubt() {
        bail!("{doubt}");
    }
    let tessellation = Flags::TESSELLATION_CONTROL | Flags::TESSELLATION_EVALUATION;
    let mut translations = Vec::new();
    for stage in stages {
        let other = stages.iter().find(|it| it.kind | stage.kind == tessellation);
        let mut source = Source::new(&stage.words, &stage.entry, &[])?;
        (source.other_stage, source.tessellation) =
            (other.map(|it| &*it.words), Default::default());
        source.tessellation.input_vertices = other.map(|_| 3);
        let compiled = round_trip.model.compile(&source)?;
        let mut module = round_trip.translate(&compiled)?.map_err(|it| anyhow!("{it}"))?;
        varyings::lower_patch_locations(round_trip.model, &mut module, &compiled);
        // These shaders have no resources, but the vertex index needs its base from a buffer.
        let trials = drawing.setups.iter_mut().map(|it| &mut it.trial).collect();
        job::bind(round_trip.model, &mut module, &compiled.map, trials)?;
        translations.push(module.finish());
    }
    before.compare(&drawing.draw(harness, translations)?).context("once translated")
}
