//! Compiles modules to Direct3D bytecode, has vkd3d turn that back into SPIR-V, and runs it on a
//! device against the original.

mod vkd3d;

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use lapidary::{Error, Optimizer, dxbc};
use lapidary_dxbc::container::Features;
use lapidary_dxbc::machine::control::PRECISE;
use lapidary_generate::Program;
use lapidary_grammar::ExecutionModel;
use lapidary_interp::{Check, Options};
use lapidary_ir::Module;
use lapidary_judges::files;
use lapidary_vulkan::Job;
use rayon::prelude::*;

use crate::corpus::{Corpus, Shader};
use crate::device::baseline::Baseline;
use crate::device::{STAGES, sample};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};
use crate::trap::{PATIENCE, Trap};

/// The least share of outputs that vkd3d must take, of those without doubles. It lacks a few
/// instructions and flags that have no equivalent.
const ACCEPTED_PERCENT: usize = 98;

/// How many generated programs go with the examples, in the fixed sample and otherwise. Real
/// shaders have few of their ways of leaving a construct.
const PROGRAMS: [u64; 2] = [20, 200];

/// How far a module got. One with several entry points gets as far as the worst of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Failed,
    /// For the lack of this feature.
    Refused(String),
    HasDoubles,
    /// By vkd3d, with this message.
    Rejected(String),
    Differs,
    /// By vkd3d, which is known to get this wrong.
    Mistranslated(&'static str),
    NotRun,
    /// The bytecode gives what the interpreter expects of the original, and the original does not.
    Disputed,
    Inconclusive,
    Same,
}

/// Compiles every module, runs a fixed sample of them or all, and prints what came of it.
pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let Some(version) = vkd3d::version() else {
        println!("\nNOT CHECKED: Direct3D bytecode, as vkd3d-compiler is not installed");
        return Ok(());
    };
    let sampled = sample(shaders, harness.full)?;
    let has_examples = shaders.iter().any(|shader| shader.corpus == Corpus::Examples);
    let generated = generated(if has_examples { PROGRAMS[usize::from(harness.full)] } else { 0 })?;
    let reports = sample(shaders, true)?
        .into_par_iter()
        .chain(&generated)
        .collect::<Vec<_>>()
        .into_par_iter()
        .with_max_len(1)
        .map(|shader| {
            let runs = matches!(shader.corpus, Corpus::Traps | Corpus::Examples)
                || sampled.iter().any(|it| it.path == shader.path);
            guarded(|| harness.round_trip(shader, runs))
                .or_else(|error| {
                    harness
                        .failures
                        .add(shader, "dxbc", &error, None)
                        .map(|()| (STAGES[0], Verdict::Failed))
                })
                .map(|(stage, verdict)| (shader, stage, verdict))
        });
    let reports = reports.collect::<Result<Vec<_>>>()?;
    println!("\nDirect3D bytecode, through {version}, on {}", harness.runner.name);
    print(&reports)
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

fn print(reports: &[(&Shader, ExecutionModel, Verdict)]) -> Result<()> {
    use Verdict::*;
    const COLUMNS: [&str; 8] =
        ["modules", "refused", "doubles", "rejected", "differ", "not run", "unsure", "same"];
    let (mut rows, mut reasons, mut lines) =
        (BTreeMap::<_, [usize; 8]>::new(), BTreeMap::<_, usize>::new(), String::new());
    for (shader, stage, verdict) in reports {
        let (column, reason) = match verdict {
            Refused(feature) => (1, Some(format!("refused: {feature}"))),
            HasDoubles => (2, None),
            Rejected(message) => (3, Some(format!("rejected: {message}"))),
            Failed | Differs => (4, None),
            Mistranslated(what) => (5, Some(format!("not run: vkd3d mistranslates {what}"))),
            NotRun => (5, None),
            Disputed => (6, Some("unsure: only the original differs from the interpreter".into())),
            Inconclusive => (6, None),
            Same => (7, None),
        };
        let row = rows.entry(format!("{} {stage}", shader.corpus.name())).or_default();
        (row[0], row[column]) = (row[0] + 1, row[column] + 1);
        lines += &format!("{}\t{}\n", shader.id(), reason.as_deref().unwrap_or(COLUMNS[column]));
        reason.into_iter().for_each(|reason| *reasons.entry(reason).or_default() += 1);
    }
    files::write(&files::scratch("dxbc.tsv"), lines.as_bytes())?;
    let all = std::array::from_fn(|column| rows.values().map(|row| row[column]).sum());
    println!("{:<20}{}", "", COLUMNS.map(|name| format!("{name:>9}")).concat());
    for (name, row) in rows.into_iter().chain([("all".into(), all)]) {
        println!("{name:<20}{}", row.map(|count| format!("{count:>9}")).concat());
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    reasons.iter().for_each(|(reason, count)| println!("{count:>8} {reason}"));

    // Traps and generated programs go out of their way to have what vkd3d lacks.
    let real = reports.iter().filter(|it| matches!(it.0.corpus, Corpus::Apps | Corpus::Suites));
    let offered = real.clone().filter(|it| it.2 > HasDoubles).count();
    let rejected = real.filter(|it| matches!(it.2, Rejected(_))).count();
    println!(
        "Of the {offered} outputs of apps and suites without doubles, vkd3d rejects {rejected}."
    );
    // A few modules make no share.
    ensure!(
        100 * rejected <= (100 - ACCEPTED_PERCENT) * offered.max(500),
        "vkd3d rejects {rejected} of {offered}"
    );
    Ok(())
}

/// Compiles and validates an entry point, and has vkd3d read it. The verdict is where that stops.
///
/// `is_lenient` makes allowances for what vkd3d lacks.
fn compile(
    words: &[u32],
    entry: &str,
    constants: &[(u32, Vec<u8>)],
    is_lenient: bool,
) -> Result<Result<(Vec<u32>, dxbc::Map), Verdict>> {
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
        Err(Error::Lacks { feature, .. }) => return Ok(Err(Verdict::Refused(feature))),
        // Some modules are valid only once their constants are set, and bytecode must fix them.
        Err(error @ Error::Spec(_)) if constants.is_empty() => {
            return Ok(Err(Verdict::Refused(error.to_string())));
        }
        output => output?,
    };
    let container = lapidary_dxbc::validate(&output.bytes)?;
    if container.features.contains(Features::DOUBLES) {
        return Ok(Err(Verdict::HasDoubles));
    }
    let is_precise = container.program.instructions().any(|it| it.control & PRECISE != 0);
    Ok(match vkd3d::translate(&output.bytes, is_lenient) {
        Ok(_) if let Some(what) = vkd3d::mistranslates(&container.program) => {
            Err(Verdict::Mistranslated(what))
        }
        Ok(words) if is_precise => Ok((vkd3d::make_precise(&words), output.map)),
        Ok(words) => Ok((words, output.map)),
        Err(error) => Err(Verdict::Rejected(error.to_string())),
    })
}

/// The same job for the bytecode. All of its trials must have the same constants.
fn translate(mut job: Job, is_lenient: bool) -> Result<Result<Job, Verdict>> {
    match compile(&job.stages[0].words, &job.stages[0].entry, &job.trials[0].constants, is_lenient)?
    {
        Ok((words, map)) => vkd3d::rebind(&mut job, words, &map).map(|()| Ok(job)),
        Err(verdict) => Ok(Err(verdict)),
    }
}

impl Harness<'_> {
    fn round_trip(&self, shader: &Shader, runs: bool) -> Result<(ExecutionModel, Verdict)> {
        if self.verbose {
            eprintln!("dxbc {}", shader.path.display());
        }
        let words = files::read_words(&shader.path)?;
        let module = match lapidary_spirv::read(&words) {
            Ok(input) => input.module,
            Err(error) => return Ok((STAGES[0], Verdict::Refused(error.to_string()))),
        };
        let entries: Vec<_> =
            module.entry_points.iter().filter(|it| STAGES.contains(&it.model)).collect();
        let stops = entries.iter().map(|entry| Ok(compile(&words, &entry.name, &[], false)?.err()));
        let verdict = match stops.collect::<Result<Vec<_>>>()?.into_iter().flatten().min() {
            Some(Verdict::Rejected(_)) if shader.corpus == Corpus::Traps => {
                self.spring(shader, &words, true)?
            }
            Some(verdict) => verdict,
            None if !runs => Verdict::NotRun,
            None if shader.corpus == Corpus::Traps => self.spring(shader, &words, false)?,
            None => self.compare_bytecode(shader, &module, &words)?,
        };
        Ok((entries[0].model, verdict))
    }

    /// A trap holds its own answer.
    fn spring(&self, shader: &Shader, words: &[u32], is_lenient: bool) -> Result<Verdict> {
        let trap = Trap::read(&files::root().join(shader.id()))?;
        let job = match translate(trap.job(words), is_lenient)? {
            Ok(job) => job,
            Err(Verdict::Rejected(message)) => bail!("vkd3d rejects the trap: {message}"),
            Err(verdict) => return Ok(verdict),
        };
        let outcome = self.runner.run(&job, PATIENCE)?;
        outcome.failure.map_or(Ok(()), |failure| Err(anyhow!(failure)))?;
        trap.check_results(&outcome.finished[0]).map(|()| Verdict::Same)
    }

    fn compare_bytecode(&self, shader: &Shader, module: &Module, words: &[u32]) -> Result<Verdict> {
        let (check, mut verdict) = (Check::new(module, &Options::default()), Verdict::Same);
        for (entry, searched) in check.trials().filter(|(entry, _)| STAGES.contains(&entry.model)) {
            let original = lapidary_interp::Shader::new(module, entry);
            let baseline =
                searched.ok().map(|it| Baseline::new(self, original, words, it)).transpose()?;
            let Some(Ok(mut baseline)) = baseline else {
                verdict = Verdict::Inconclusive;
                continue;
            };
            if let Some(difference) =
                baseline.against_translation(self, |job| Ok(translate(job, false)?.ok()))?
            {
                // The device may be wrong about the original. Then the interpreter is the judge.
                if baseline.trust_interpreter()
                    && baseline
                        .against_translation(self, |job| Ok(translate(job, false)?.ok()))?
                        .is_none()
                {
                    return Ok(Verdict::Disputed);
                }
                self.failures.add(shader, "dxbc", &anyhow!(difference), None)?;
                return Ok(Verdict::Differs);
            }
            if !baseline.is_conclusive() {
                verdict = Verdict::Inconclusive;
            }
        }
        Ok(verdict)
    }
}
