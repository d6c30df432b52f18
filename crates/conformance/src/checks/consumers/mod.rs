//! Hands each output to the tools that come after us in a build: naga and SPIRV-Cross.
//!
//! Each must take our output wherever it takes the input. Where what it makes can be run, that must
//! compute what the input does, unless it gets the input itself wrong.

mod cross;
mod naga;

use anyhow::{Context, Result, anyhow, bail};
use lapidary_grammar::StorageClass;
use lapidary_ir::{Module, Op};
use lapidary_judges::files;
use lapidary_vulkan::{Job, Runner};
use rayon::prelude::*;

use self::cross::{Cross, Language};
use crate::check::Check;
use crate::corpus::{self, Corpus, Shader};
use crate::device::SAMPLE_BYTES;
use crate::device::baseline::Baselines;
use crate::expectations::{Exception, Status};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};
use crate::trap::{TIME_LIMIT, Trap};

const LEVELS: [Setting; 3] = [Setting::O0, Setting::O, Setting::Os];
/// The fixed sample is one in so many of the small modules of the outside corpora.
const SAMPLE_EVERY: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Consumer {
    Naga,
    Cross(Language),
}

const CONSUMERS: [(Consumer, &str); 6] = [
    (Consumer::Naga, "naga"),
    (Consumer::Cross(Language::Vulkan), "glsl-vulkan"),
    (Consumer::Cross(Language::Es300), "glsl-es-300"),
    (Consumer::Cross(Language::Es100), "glsl-es-100"),
    (Consumer::Cross(Language::Hlsl), "hlsl"),
    (Consumer::Cross(Language::Msl), "msl"),
];

/// The first so many give SPIR-V again, which can be run.
const RUN: usize = 2;

/// How far a consumer got with a module, at the worst of the levels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Failed,
    /// It refuses an output.
    Rejects,
    /// It refuses the input.
    Refuses,
    /// What it makes of the input already computes something else.
    Misreads,
    Takes,
    /// It takes the output, and a device shows that to compute the same.
    Same,
}

struct Consumers<'a> {
    harness: &'a Harness<'a>,
    cross: Cross<'a>,
}

/// One module, and what has been made of it.
struct Subject<'a> {
    shader: &'a Shader,
    input: &'a [u32],
    outputs: Vec<(Setting, Vec<u32>)>,
}

/// Checks a fixed sample of the modules, or all, and prints a line for each consumer.
pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let consumers = Consumers { harness, cross: Cross::new(&harness.judges)? };
    let mut own = Vec::new();
    if shaders.iter().any(|shader| shader.corpus == Corpus::Examples) {
        own.extend(corpus::cases("consumers", &harness.judges)?);
        own.iter().try_for_each(|case| consumers.check_case(case))?;
    }
    let (inside, outside): (Vec<_>, Vec<_>) =
        shaders.iter().partition(|it| matches!(it.corpus, Corpus::Traps | Corpus::Examples));
    let is_small =
        |shader: &&Shader| shader.path.metadata().is_ok_and(|it| it.len() <= SAMPLE_BYTES);
    let outside = outside.into_iter().filter(|shader| harness.full || is_small(shader));
    let taken: Vec<_> = outside
        .step_by(if harness.full { 1 } else { SAMPLE_EVERY })
        .chain(inside)
        .chain(&own)
        .collect();
    let verdicts = taken.par_iter().with_max_len(1).map(|shader| {
        guarded(|| consumers.judge(shader)).or_else(|error| {
            harness.failures.add(shader, "consumers", &error, None)?;
            Ok(vec![Verdict::Failed; CONSUMERS.len()])
        })
    });
    print(&harness.runner, &verdicts.collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn print(runner: &Runner, verdicts: &[Vec<Verdict>]) {
    use Verdict::*;
    println!("\nconsumers of {} modules, on {}", verdicts.len(), runner.name);
    let columns = [
        (Refuses, "input refused"),
        (Rejects, "output refused"),
        (Misreads, "input misread"),
        (Takes, "taken, not run"),
        (Same, "runs the same"),
        (Failed, "failed"),
    ];
    println!("{:<12}{}", "", columns.map(|(_, name)| format!("{name:>16}")).concat());
    for (at, (_, name)) in CONSUMERS.iter().enumerate() {
        let count = |verdict| verdicts.iter().filter(|row| row[at] == verdict).count();
        println!("{name:<12}{}", columns.map(|it| format!("{:>16}", count(it.0))).concat());
    }
}

impl Consumers<'_> {
    /// A case tests nothing unless the consumers that it names take it as it is.
    fn check_case(&self, case: &Shader) -> Result<()> {
        let source = files::read_text(&files::root().join(&case.name))?;
        let names = source.lines().find_map(|line| line.strip_prefix("// consumers:"));
        for name in
            names.with_context(|| format!("{} names no consumers", case.name))?.split_whitespace()
        {
            let (consumer, _) =
                CONSUMERS.iter().find(|it| it.1 == name).context("no such consumer")?;
            self.translate(*consumer, &files::read_words(&case.path)?)?
                .with_context(|| format!("{name} refuses {} as it is", case.name))?;
        }
        Ok(())
    }

    fn translate(&self, consumer: Consumer, words: &[u32]) -> Result<Result<Vec<u32>>> {
        match consumer {
            Consumer::Naga => Ok(naga::translate(words, &[])),
            Consumer::Cross(language) => self.cross.translate(words, language),
        }
    }

    /// The job that runs what a consumer makes of a module, unless it cannot have these constants.
    fn job(&self, consumer: Consumer, words: &[u32], mut job: Job) -> Result<Option<Job>> {
        let translation = match consumer {
            Consumer::Naga => naga::translate(words, &job.trials[0].constants),
            Consumer::Cross(language) => {
                job.stages[0].entry = "main".into();
                self.cross.translate(words, language)?
            }
        };
        Ok(translation.ok().map(|words| {
            job.stages[0].words = words;
            job
        }))
    }

    fn judge(&self, shader: &Shader) -> Result<Vec<Verdict>> {
        if self.harness.verbose {
            eprintln!("consumers {}", shader.path.display());
        }
        let input = files::read_words(&shader.path)?;
        let mut subject = Subject { shader, input: &input, outputs: Vec::new() };
        for setting in LEVELS {
            subject.outputs.extend(setting.process(&input)?.ok().map(|words| (setting, words)));
        }
        let verdicts =
            CONSUMERS.iter().map(|&(consumer, name)| self.offer(&subject, consumer, name));
        let mut verdicts = verdicts.collect::<Result<Vec<_>>>()?;
        let doubt = match shader.is_compute_trap() {
            true => self.run_trap(&subject, &mut verdicts[..RUN]).map(|()| None)?,
            false => self.compare(&subject, &mut verdicts[..RUN])?,
        };
        self.report_gaps(shader, &verdicts, doubt);
        Ok(verdicts)
    }

    /// Reports what went unchecked. `doubt` is why the device says nothing about the input.
    fn report_gaps(&self, shader: &Shader, verdicts: &[Verdict], doubt: Option<Exception>) {
        let report = |test, found| self.harness.expected.report(Check::Consumers, test, found);
        let gap = |message: &str| Some(Status::Inconclusive.because(message));
        let rows = || verdicts.iter().zip(CONSUMERS).map(|(&verdict, (_, name))| (verdict, name));
        let refusers: Vec<_> =
            rows().filter(|it| it.0 == Verdict::Refuses).map(|it| it.1).collect();
        let message = format!("the input is refused by {}", refusers.join(", "));
        report(shader.id(), gap(&message).filter(|_| !refusers.is_empty()));
        for (verdict, name) in rows().take(RUN) {
            let found = match verdict {
                Verdict::Failed | Verdict::Rejects | Verdict::Refuses => continue,
                Verdict::Misreads => gap("it gets the input wrong"),
                Verdict::Takes => doubt.clone().or(gap("it refuses the constants of the inputs")),
                Verdict::Same => doubt.clone(),
            };
            report(format!("{} {name} run", shader.id()), found);
        }
    }

    fn fail(
        &self,
        subject: &Subject,
        name: &str,
        output: &(Setting, Vec<u32>),
        error: anyhow::Error,
    ) -> Result<Verdict> {
        let (stage, error) =
            (format!("{name}.{}", output.0.name()), error.context(name.to_owned()));
        self.harness.failures.add(subject.shader, &stage, &error, Some(&output.1))?;
        Ok(Verdict::Failed)
    }

    fn offer(&self, subject: &Subject, consumer: Consumer, name: &str) -> Result<Verdict> {
        let (mut verdict, mut found) = (Verdict::Refuses, None);
        if self.translate(consumer, subject.input)?.is_ok() {
            verdict = Verdict::Takes;
            for (setting, words) in &subject.outputs {
                if let Err(error) = self.translate(consumer, words)? {
                    let message = format!("it refuses the output of {}\n{error:#}", setting.name());
                    (verdict, found) = (Verdict::Rejects, Some(Status::Rejected.because(message)));
                    break;
                }
            }
        }
        let test = format!("{} {name}", subject.shader.id());
        self.harness.expected.report(Check::Consumers, test, found);
        Ok(verdict)
    }

    /// Runs what a consumer makes of each output. `difference` says how that is wrong, if it is.
    fn run_outputs(
        &self,
        subject: &Subject,
        name: &str,
        mut difference: impl FnMut(&[u32]) -> Result<Option<String>>,
    ) -> Result<Verdict> {
        for output in &subject.outputs {
            match difference(&output.1)? {
                None => {}
                Some(_) if difference(subject.input)?.is_some() => return Ok(Verdict::Misreads),
                Some(how) => return self.fail(subject, name, output, anyhow!(how)),
            }
        }
        Ok(Verdict::Same)
    }

    /// A trap holds its own answer.
    fn run_trap(&self, subject: &Subject, verdicts: &mut [Verdict]) -> Result<()> {
        let trap = Trap::read(&files::root().join(subject.shader.id()))?;
        for (verdict, (consumer, name)) in verdicts.iter_mut().zip(CONSUMERS) {
            if *verdict != Verdict::Takes {
                continue;
            }
            *verdict = self.run_outputs(subject, name, |words| {
                let job = self.job(consumer, words, trap.job(words))?.context("it is refused")?;
                let outcome = self.harness.runner.run_cached(&job, TIME_LIMIT)?;
                let wrong = outcome.finished.first().and_then(|it| trap.check_results(it).err());
                Ok(outcome.failure.or(wrong.map(|error| error.to_string())))
            })?;
        }
        Ok(())
    }

    /// Compares on the device. Gives why that says nothing about some entry point, if so.
    fn compare(&self, subject: &Subject, verdicts: &mut [Verdict]) -> Result<Option<Exception>> {
        let Ok(lapidary_spirv::Input { module, .. }) = lapidary_spirv::read(subject.input) else {
            return Ok(Some(Status::Inconclusive.because("the reader does not take it")));
        };
        if !verdicts.contains(&Verdict::Takes) {
            return Ok(None);
        }
        let mut seen = vec![None; verdicts.len()];
        let Baselines { entries, inconclusive } =
            Baselines::new(self.harness, &module, subject.input)?;
        for mut baseline in entries {
            // naga comes last, as the cases whose constants it cannot take are dropped.
            for (column, &(consumer, name)) in CONSUMERS[..verdicts.len()].iter().enumerate().rev()
            {
                let is_first = baseline.entry() == module.entry_points[0].name;
                if verdicts[column] != Verdict::Takes || !(is_first || consumer == Consumer::Naga) {
                    continue;
                }
                // SPIRV-Cross drops such an initial value, so a run would read what chance left there.
                if consumer != Consumer::Naga && clears_shared_memory(&module) {
                    seen[column] = Some(Verdict::Misreads);
                    continue;
                }
                let verdict = self.run_outputs(subject, name, |words| {
                    baseline.against_translation(self.harness, |job, _| {
                        match self.job(consumer, words, job.clone())? {
                            None if self.job(consumer, subject.input, job)?.is_some() => {
                                bail!("{name} takes some constants for the input, and not for an output")
                            }
                            translation => Ok(translation),
                        }
                    })
                })?;
                if verdict != Verdict::Same || baseline.is_conclusive() {
                    seen[column] = Some(seen[column].unwrap_or(verdict).min(verdict));
                }
            }
        }
        verdicts
            .iter_mut()
            .zip(seen)
            .for_each(|(verdict, seen)| *verdict = seen.unwrap_or(*verdict));
        Ok(inconclusive)
    }
}

fn clears_shared_memory(module: &Module) -> bool {
    module.globals.iter().any(|&global| {
        module[global].op == Op::Global
            && module.types.storage_class(module[global].ty) == Some(StorageClass::Workgroup)
            && !module.operands(global).is_empty()
    })
}
