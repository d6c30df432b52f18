//! Compiles modules for Direct3D, and has Microsoft's tools read the containers. Proton's
//! translators then turn those back into SPIR-V, which runs on a device against the original.

pub mod dxbc;
pub mod dxil;
mod job;
mod model;
mod pipelines;
mod report;
mod round_trip;
mod tessellation;
mod varyings;

use anyhow::Result;
use lapidary_generate::Program;
use lapidary_grammar::ExecutionModel;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::ANY_ENV;
use rayon::prelude::*;

use self::model::{ShaderModel, Subject};
use self::report::{Report, Verdict};
use self::round_trip::RoundTrip;
use crate::corpus::{Corpus, Selection, Shader};
use crate::device::{STAGES, sample};
use crate::expectations::Status;
use crate::harness::Harness;
use crate::setting::guarded;

/// How many generated programs go with the examples, in the fixed sample and otherwise. Real
/// shaders have few of their ways of leaving a construct.
const PROGRAMS: [u64; 2] = [20, 200];

/// Whether the checks' own shaders run, which go with the examples.
fn has_examples(shaders: &[Shader]) -> bool {
    shaders.iter().any(|shader| shader.corpus == Corpus::Examples)
}

fn generated(harness: &Harness, selection: &Selection) -> Result<Vec<Shader>> {
    let shader = |seed| {
        let (name, words) =
            (format!("generated/{seed}"), lapidary_spirv::write(&Program::new(seed).module)?);
        let path = files::scratch(&format!("{name}.spv"));
        files::write(&path, &files::bytes(&words))?;
        Ok(Shader { corpus: Corpus::Examples, name, path, env: ANY_ENV.into() })
    };
    let seeds = Vec::from_iter(0..PROGRAMS[usize::from(harness.full)]);
    let seeds = selection.pick(seeds, |seed| format!("examples/generated/{seed}"));
    seeds.into_iter().map(shader).collect()
}

/// Compiles every module, and runs a fixed sample of them or all. Without a `round_trip`, it runs none.
fn survey(
    harness: &Harness,
    model: &dyn ShaderModel,
    round_trip: Option<&RoundTrip>,
    shaders: &[Shader],
) -> Result<Vec<Report>> {
    let (check, sampled) = (model.check(), sample(shaders, harness.full)?);
    let reports = shaders.par_iter().with_max_len(1).map(|shader| {
        if harness.verbose {
            eprintln!("{check} {}", shader.path.display());
        }
        let runs = matches!(shader.corpus, Corpus::Traps | Corpus::Examples)
            || sampled.iter().any(|it| it.path == shader.path);
        let words = files::read_words(&shader.path)?;
        let judged = || judge(harness, model, round_trip.filter(|_| runs), shader, &words);
        let verdict = guarded(judged).or_else(|error| {
            harness.failures.add(shader, &check.to_string(), &error, None).map(|()| Verdict::Failed)
        })?;
        Report::new(shader, &words, verdict)
    });
    reports.collect()
}

/// The test named for the module compiles it, and the one that ends with `run` runs the result.
fn judge(
    harness: &Harness,
    model: &dyn ShaderModel,
    round_trip: Option<&RoundTrip>,
    shader: &Shader,
    words: &[u32],
) -> Result<Verdict> {
    let report =
        |test, found: &Option<_>| harness.expected.report(model.check(), test, found.clone());
    let compiled = match lapidary_spirv::read(words) {
        Ok(input) => {
            let mut entries = Vec::from_iter(&input.module.entry_points);
            // One that has only stages of other kinds must be refused for its stage.
            let is_classic = |model: &ExecutionModel| STAGES.contains(model);
            if entries.iter().any(|it| is_classic(&it.model)) {
                entries.retain(|it| is_classic(&it.model));
            }
            let names = Vec::from_iter(entries.iter().map(|it| it.name.as_str()));
            Subject::new(model, words, &names, round_trip.is_some())?.map(|it| (it, input.module))
        }
        Err(error) => Err(Status::Refused.because(error)),
    };
    report(shader.id(), &compiled.as_ref().err().cloned());
    let ((subject, module), round_trip) = match (compiled, round_trip) {
        (Ok(compiled), Some(round_trip)) => (compiled, round_trip),
        (Ok(_), None) => return Ok(Verdict::NotRun),
        (Err(refusal), _) => return Ok(Verdict::Excepted(refusal.status)),
    };
    let found = match round_trip.rejection(&subject)? {
        None if shader.is_compute_trap() => round_trip.run_trap(shader, &subject)?,
        None => round_trip.compare(&module, &subject)?,
        rejection => rejection,
    };
    report(format!("{} run", shader.id()), &found);
    Ok(found.map_or(Verdict::Same, |it| Verdict::Excepted(it.status)))
}
