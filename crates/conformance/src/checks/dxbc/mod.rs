//! Compiles modules to Direct3D bytecode, has vkd3d turn that back into SPIR-V, and runs it on a
//! device against the original.

mod vkd3d;

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use lapidary::{Error, Optimizer, dxbc};
use lapidary_dxbc::container::Features;
use lapidary_dxbc::machine::control::PRECISE;
use lapidary_generate::Program;
use lapidary_grammar::ExecutionModel;
use lapidary_ir::Module;
use lapidary_judges::files;
use lapidary_vulkan::Job;
use rayon::prelude::*;

use crate::check::Check;
use crate::corpus::{Corpus, Shader};
use crate::device::baseline::{Baseline, Baselines};
use crate::device::{STAGES, sample};
use crate::expectations::{Exception, Status};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};
use crate::trap::{TIME_LIMIT, Trap};

/// How many generated programs go with the examples, in the fixed sample and otherwise. Real
/// shaders have few of their ways of leaving a construct.
const PROGRAMS: [u64; 2] = [20, 200];

/// How far a module got.
enum Verdict {
    Failed,
    Excepted(Exception),
    /// vkd3d takes its bytecode, and the sample leaves out the run.
    NotRun,
    Same,
}

/// Compiles every module, runs a fixed sample of them or all, and prints what came of it.
pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let (version, sampled) = (vkd3d::version()?, sample(shaders, harness.full)?);
    let has_examples = shaders.iter().any(|shader| shader.corpus == Corpus::Examples);
    let generated = generated(if has_examples { PROGRAMS[usize::from(harness.full)] } else { 0 })?;
    let mut all = sample(shaders, true)?;
    all.extend(&generated);
    let reports = all.into_par_iter().with_max_len(1).map(|shader| {
        let runs = matches!(shader.corpus, Corpus::Traps | Corpus::Examples)
            || sampled.iter().any(|it| it.path == shader.path);
        let (stage, verdict) = guarded(|| judge(harness, shader, runs)).or_else(|error| {
            harness
                .failures
                .add(shader, "dxbc", &error, None)
                .map(|()| (STAGES[0], Verdict::Failed))
        })?;
        Ok((format!("{} {stage}", shader.corpus.name()), verdict))
    });
    let reports = reports.collect::<Result<Vec<_>>>()?;
    println!("\nDirect3D bytecode, through {version}, on {}", harness.runner.name);
    print(reports);
    Ok(())
}

fn generated(count: u64) -> Result<Vec<Shader>> {
    let shader = |seed| {
        let (name, words) =
            (format!("generated/{seed}"), lapidary_spirv::write(&Program::new(seed).module)?);
        let path = files::scratch(&format!("{name}.spv"));
        files::write(&path, &files::bytes(&words))?;
        Ok(Shader {
            corpus: Corpus::Examples,
            name,
            path,
            env: lapidary_judges::spirv_tools::ANY_ENV.into(),
        })
    };
    (0..count).map(shader).collect()
}

fn print(reports: Vec<(String, Verdict)>) {
    const COLUMNS: [&str; 7] =
        ["modules", "refused", "rejected", "inconclusive", "not run", "same", "failed"];
    let mut rows = BTreeMap::<_, [usize; 7]>::new();
    for (name, verdict) in reports {
        let column = match verdict {
            Verdict::Excepted(Exception { status: Status::Refused, .. }) => 1,
            Verdict::Excepted(Exception { status: Status::Rejected, .. }) => 2,
            Verdict::Excepted(_) => 3,
            Verdict::NotRun => 4,
            Verdict::Same => 5,
            Verdict::Failed => 6,
        };
        let row = rows.entry(name).or_default();
        (row[0], row[column]) = (row[0] + 1, row[column] + 1);
    }
    let all = std::array::from_fn(|column| rows.values().map(|row| row[column]).sum());
    println!("{:<20}{}", "", COLUMNS.map(|name| format!("{name:>13}")).concat());
    for (name, row) in rows.into_iter().chain([("all".into(), all)]) {
        println!("{name:<20}{}", row.map(|count| format!("{count:>13}")).concat());
    }
}

/// Compiles and validates an entry point, and has vkd3d read it. The exception is where that stops.
///
/// `is_lenient` makes allowances for what vkd3d lacks.
fn compile(
    words: &[u32],
    entry: &str,
    constants: &[(u32, Vec<u8>)],
    is_lenient: bool,
) -> Result<Result<(Vec<u32>, dxbc::Map), Exception>> {
    let (mut options, mut target) = (Setting::O.options(), dxbc::Options::default());
    (options.verify, target.entry) = (true, Some(entry.into()));
    if is_lenient {
        // The textures of traps have one level.
        options.lower.tex_offsets.get_or_insert_default().assume_one_level = true;
    }
    for (id, bytes) in constants {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        options.spec.push((id.to_string(), format!("{bits:#x}")));
    }
    let output = match Optimizer::new(options).dxbc(words, &target) {
        Err(Error::Lacks { feature, .. }) => return Ok(Err(Status::Refused.because(feature))),
        // Some modules are valid only once their constants are set, and bytecode must fix them.
        Err(error @ Error::Spec(_)) if constants.is_empty() => {
            return Ok(Err(Status::Refused.because(error)));
        }
        output => output?,
    };
    let container = lapidary_dxbc::validate(&output.bytes)?;
    if container.features.contains(Features::DOUBLES) {
        return Ok(Err(Status::Inconclusive.because("vkd3d has no doubles")));
    }
    let is_precise = container.program.instructions().any(|it| it.control & PRECISE != 0);
    Ok(match vkd3d::translate(&output.bytes, is_lenient) {
        Ok(_) if let Some(what) = vkd3d::mistranslates(&container.program) => {
            Err(Status::Inconclusive.because(format!("vkd3d mistranslates {what}")))
        }
        Ok(words) if is_precise => Ok((vkd3d::make_precise(&words), output.map)),
        Ok(words) => Ok((words, output.map)),
        Err(error) => Err(Status::Rejected.because(error)),
    })
}

/// The same job for the bytecode. All of its trials must have the same constants.
fn translate(mut job: Job, is_lenient: bool) -> Result<Result<Job, Exception>> {
    match compile(&job.stages[0].words, &job.stages[0].entry, &job.trials[0].constants, is_lenient)?
    {
        Ok((words, map)) => vkd3d::rebind(&mut job, words, &map).map(|()| Ok(job)),
        Err(exception) => Ok(Err(exception)),
    }
}

/// The test named for the module compiles it, and the one that ends with `run` runs the result.
fn judge(harness: &Harness, shader: &Shader, runs: bool) -> Result<(ExecutionModel, Verdict)> {
    if harness.verbose {
        eprintln!("dxbc {}", shader.path.display());
    }
    let words = files::read_words(&shader.path)?;
    let module = match lapidary_spirv::read(&words) {
        Ok(input) => input.module,
        Err(error) => {
            let refused = Status::Refused.because(error);
            harness.expected.report(Check::Dxbc, shader.id(), Some(refused.clone()));
            return Ok((STAGES[0], Verdict::Excepted(refused)));
        }
    };
    let entries: Vec<_> =
        module.entry_points.iter().filter(|it| STAGES.contains(&it.model)).collect();
    let stops = entries.iter().map(|entry| Ok(compile(&words, &entry.name, &[], false)?.err()));
    let stop = stops.collect::<Result<Vec<_>>>()?.into_iter().flatten().next();
    harness.expected.report(Check::Dxbc, shader.id(), stop.clone());

    let (stage, is_trap) = (entries[0].model, shader.corpus == Corpus::Traps);
    let found = match stop {
        Some(Exception { status: Status::Rejected, .. }) if is_trap => {
            run_trap(harness, shader, &words, true)?
        }
        Some(exception) => return Ok((stage, Verdict::Excepted(exception))),
        None if !runs => return Ok((stage, Verdict::NotRun)),
        None if is_trap => run_trap(harness, shader, &words, false)?,
        None => compare(harness, &module, &words)?,
    };
    harness.expected.report(Check::Dxbc, format!("{} run", shader.id()), found.clone());
    Ok((stage, found.map_or(Verdict::Same, Verdict::Excepted)))
}

/// A trap holds its own answer.
fn run_trap(
    harness: &Harness,
    shader: &Shader,
    words: &[u32],
    is_lenient: bool,
) -> Result<Option<Exception>> {
    let trap = Trap::read(&files::root().join(shader.id()))?;
    let job = match translate(trap.job(words), is_lenient)? {
        Ok(job) => job,
        Err(exception) => return Ok(Some(exception)),
    };
    let outcome = harness.runner.run(&job, TIME_LIMIT)?;
    outcome.failure.map_or(Ok(()), |failure| Err(anyhow!(failure)))?;
    trap.check_results(&outcome.finished[0]).map(|()| None)
}

/// Runs the original and its bytecode on the same inputs. A difference is an error.
fn compare(harness: &Harness, module: &Module, words: &[u32]) -> Result<Option<Exception>> {
    let Baselines { entries, inconclusive: mut found } = Baselines::new(harness, module, words)?;
    let run = |baseline: &mut Baseline| {
        baseline.against_translation(harness, |job| Ok(translate(job, false)?.ok()))
    };
    for mut baseline in entries {
        let had_cases = baseline.cases();
        if let Some(difference) = run(&mut baseline)? {
            // The device may be wrong about the original. Then the interpreter is the judge.
            if !baseline.trust_interpreter() || run(&mut baseline)?.is_some() {
                bail!("{difference}");
            }
            let message = "the bytecode agrees with the interpreter, and the original does not";
            found = Some(Status::Differs.because(format!("{message}\n{difference}")));
        } else if baseline.cases() < had_cases && !baseline.is_conclusive() {
            let message = "it has no bytecode to run with the constants of its inputs";
            found.get_or_insert(Status::Inconclusive.because(message));
        }
    }
    Ok(found)
}
