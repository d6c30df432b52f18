//! Compiles modules to Direct3D bytecode, and has Microsoft's library read it. dxbc-spirv then turns
//! it back into SPIR-V, which runs on a device against the original.

mod job;
mod listing;
mod microsoft;
mod pipelines;
mod reflection;
mod tessellation;
mod varyings;

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use lapidary::{Error, Optimizer, dxbc};
use lapidary_generate::Program;
use lapidary_grammar::ExecutionModel;
use lapidary_ir::Module;
use lapidary_judges::d3dcompiler::{self, D3dCompiler};
use lapidary_judges::files;
use lapidary_judges::spirv_tools::Layout;
use lapidary_judges::translator::{self, Translator};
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
use crate::validator::Validator;

/// How many generated programs go with the examples, in the fixed sample and otherwise. Real
/// shaders have few of their ways of leaving a construct.
const PROGRAMS: [u64; 2] = [20, 200];

/// How far a module got.
enum Verdict {
    Failed,
    Excepted(Exception),
    /// Microsoft's library agrees, and the sample leaves out the run.
    NotRun,
    Same,
}

/// The harness, and the judges that only this check needs.
struct Panel<'a> {
    harness: &'a Harness<'a>,
    microsoft: D3dCompiler,
    translator: Translator,
    validator: Validator<'a>,
}

/// Compiles every module, runs a fixed sample of them or all, and prints what came of it.
pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let (microsoft, translator) =
        (D3dCompiler::install()?, Translator::install(&translator::DXBC)?);
    let panel =
        Panel { harness, microsoft, translator, validator: Validator::new(&harness.tools)? };
    let sampled = sample(shaders, harness.full)?;
    let has_examples = shaders.iter().any(|shader| shader.corpus == Corpus::Examples);
    let generated = generated(if has_examples { PROGRAMS[usize::from(harness.full)] } else { 0 })?;
    let mut all = sample(shaders, true)?;
    all.extend(&generated);
    let reports = all.into_par_iter().with_max_len(1).map(|shader| {
        let runs = matches!(shader.corpus, Corpus::Traps | Corpus::Examples)
            || sampled.iter().any(|it| it.path == shader.path);
        let (stage, verdict) = guarded(|| panel.judge(shader, runs)).or_else(|error| {
            harness
                .failures
                .add(shader, "dxbc", &error, None)
                .map(|()| (STAGES[0], Verdict::Failed))
        })?;
        Ok((format!("{} {stage}", shader.corpus.name()), verdict))
    });
    let reports = reports.collect::<Result<Vec<_>>>()?;
    println!("\nDirect3D bytecode, read by {}", d3dcompiler::VERSION);
    println!("and run through dxbc-spirv {}, on {}", translator::VERSION, harness.runner.name);
    print(reports);
    if has_examples {
        println!("{} whole pipelines draw the same", pipelines::check(&panel)?);
    }
    println!("{} planted faults are noticed", microsoft::plant_faults(&panel.microsoft)?);
    let followed = microsoft::follow_fxc(&panel.microsoft)?;
    println!("{followed} of FXC's programs get its own listing and statistics from us");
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
    println!("{:<30}{}", "", COLUMNS.map(|name| format!("{name:>13}")).concat());
    for (name, row) in rows.into_iter().chain([("all".into(), all)]) {
        println!("{name:<30}{}", row.map(|count| format!("{count:>13}")).concat());
    }
}

/// Compiles and validates an entry point. The exception is a refusal.
fn compile(
    words: &[u32],
    entry: &str,
    constants: &[(u32, Vec<u8>)],
) -> Result<Result<dxbc::Output, Exception>> {
    let (mut options, mut target) = (Setting::O.options(), dxbc::Options::default());
    (options.verify, target.entry) = (true, Some(entry.into()));
    target.tessellation = tessellation::modes(words, entry)?;
    for (id, bytes) in constants {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        options.spec.push((id.to_string(), format!("{bits:#x}")));
    }
    match Optimizer::new(options).dxbc(words, &target) {
        Err(Error::Lacks { feature, .. }) => Ok(Err(Status::Refused.because(feature))),
        // Some modules are valid only once their constants are set, and bytecode must fix them.
        Err(error @ Error::Spec(_)) if constants.is_empty() => {
            Ok(Err(Status::Refused.because(error)))
        }
        output => Ok(Ok(output?)),
    }
}

impl Panel<'_> {
    /// The test named for the module compiles it, and the one that ends with `run` runs the result.
    fn judge(&self, shader: &Shader, runs: bool) -> Result<(ExecutionModel, Verdict)> {
        if self.harness.verbose {
            eprintln!("dxbc {}", shader.path.display());
        }
        let (words, expected) = (files::read_words(&shader.path)?, &self.harness.expected);
        let module = match lapidary_spirv::read(&words) {
            Ok(input) => input.module,
            Err(error) => {
                let refused = Status::Refused.because(error);
                expected.report(Check::Dxbc, shader.id(), Some(refused.clone()));
                return Ok((STAGES[0], Verdict::Excepted(refused)));
            }
        };
        let entries: Vec<_> =
            module.entry_points.iter().filter(|it| STAGES.contains(&it.model)).collect();
        let (stage, mut outputs, mut refusal) = (entries[0].model, Vec::new(), None);
        for entry in entries {
            match compile(&words, &entry.name, &[])? {
                Ok(output) => outputs.push(output),
                Err(refused) => _ = refusal.get_or_insert(refused),
            }
        }
        outputs.iter().try_for_each(|it| microsoft::agree(&self.microsoft, &it.bytes, it))?;
        expected.report(Check::Dxbc, shader.id(), refusal.clone());
        if refusal.is_some() || !runs {
            return Ok((stage, refusal.map_or(Verdict::NotRun, Verdict::Excepted)));
        }

        // A module that the device cannot judge must translate all the same.
        let translations = outputs.iter().map(|output| Ok(self.translate(output)?.err()));
        let found = match translations.collect::<Result<Vec<_>>>()?.into_iter().flatten().next() {
            None if shader.is_compute_trap() => self.run_trap(shader, &words)?,
            None => self.compare(&module, &words)?,
            rejection => rejection,
        };
        expected.report(Check::Dxbc, format!("{} run", shader.id()), found.clone());
        Ok((stage, found.map_or(Verdict::Same, Verdict::Excepted)))
    }

    /// The valid SPIR-V that dxbc-spirv makes of an output, without a word of complaint.
    fn translate(&self, output: &dxbc::Output) -> Result<Result<Vec<u32>, Exception>> {
        let words = self.translator.translate(&output.bytes)?.and_then(|words| {
            let valid = self.validator.check(&words, "vulkan1.3", Layout::Scalar);
            valid.map(|()| words).map_err(|error| format!("its translation is {error}"))
        });
        Ok(words.map_err(|complaint| Status::Rejected.because(complaint)))
    }

    /// The same job for the bytecode. All of its trials must have the same constants.
    fn translate_job(&self, mut job: Job) -> Result<Result<Job, Exception>> {
        let (stage, constants) = (&job.stages[0], &job.trials[0].constants);
        let output = match compile(&stage.words, &stage.entry, constants)? {
            Ok(output) => output,
            Err(refusal) => return Ok(Err(refusal)),
        };
        match self.translate(&output)? {
            Ok(words) => job::rebind(&mut job, &words, &output).map(|()| Ok(job)),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    /// A trap holds its own answer.
    fn run_trap(&self, shader: &Shader, words: &[u32]) -> Result<Option<Exception>> {
        let trap = Trap::read(&files::root().join(shader.id()))?;
        let job = match self.translate_job(trap.job(words))? {
            Ok(job) => job,
            Err(exception) => return Ok(Some(exception)),
        };
        let outcome = self.harness.runner.run(&job, TIME_LIMIT)?;
        outcome.failure.map_or(Ok(()), |failure| Err(anyhow!(failure)))?;
        trap.check_results(&outcome.finished[0]).map(|()| None)
    }

    /// Runs the original and its bytecode on the same inputs. A difference is an error.
    fn compare(&self, module: &Module, words: &[u32]) -> Result<Option<Exception>> {
        let Baselines { entries, inconclusive: mut found } =
            Baselines::new(self.harness, module, words)?;
        let run = |baseline: &mut Baseline| {
            baseline.against_translation(self.harness, |job, rig| {
                let domain = tessellation::modes(words, &job.stages[0].entry)?.domain;
                let Ok(mut job) = self.translate_job(job)? else { return Ok(None) };
                if let Some(domain) = domain {
                    let route = |slot| varyings::route(&rig.interface, domain, slot);
                    rig.reroute(self.harness, &mut job, &route)?;
                }
                Ok(Some(job))
            })
        };
        for mut baseline in entries {
            baseline.exempt(tessellation::is_clamped);
            let had_cases = baseline.cases();
            if let Some(difference) = run(&mut baseline)? {
                // The translation is valid and its accesses are robust, so the driver is at fault.
                if difference.starts_with("the driver crashed") {
                    return Ok(Some(Status::Rejected.because(difference)));
                }
                // The device may be wrong about the original. Then the interpreter is the judge.
                ensure!(baseline.trust_interpreter(), "{difference}");
                let message = match run(&mut baseline)? {
                    None => "the bytecode agrees with the interpreter, and the original does not",
                    Some(_) => "the original, the interpreter and the bytecode all differ",
                };
                found = Some(Status::Differs.because(format!("{message}\n{difference}")));
            } else if baseline.cases() < had_cases && !baseline.is_conclusive() {
                let message = "it has no bytecode to run with the constants of its inputs";
                found.get_or_insert(Status::Inconclusive.because(message));
            }
        }
        Ok(found)
    }
}
