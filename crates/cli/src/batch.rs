//! Turns many shaders into as many files, on several threads.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::{HumanBytes, ProgressBar};
use lapidary::{Level, Optimizer, Options, Warning};

use crate::input::{self, InputArgs};
use crate::jobs::{self, Found, Job};
use crate::options::OptimizerArgs;
use crate::{depfile, guard, output};

/// The inputs and where their outputs go, for a subcommand to flatten into its flags. It must
/// have a group named `destination`.
#[derive(clap::Args)]
pub struct BatchArgs {
    /// SPIR-V, GLSL, WGSL or .lir files, folders of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Write to this file, or - for standard output
    #[arg(short, long, value_name = "FILE", group = "destination", conflicts_with = "out_dir")]
    pub output: Option<PathBuf>,
    /// Write into this folder, keeping the inputs' names and the tree under a folder
    #[arg(long, value_name = "DIR", group = "destination")]
    pub out_dir: Option<PathBuf>,
    /// Write Make rules that say which files each output was made from
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Work on N shaders at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub optimizer: OptimizerArgs,
    #[command(flatten)]
    pub source: InputArgs,
}

/// One shader that has been read.
pub struct Task<'a> {
    pub words: &'a [u32],
    pub output: &'a Path,
    pub optimizer: &'a mut Optimizer,
    name: &'a Path,
    bar: &'a ProgressBar,
}

impl Task<'_> {
    /// What messages call it.
    pub fn name(&self) -> String {
        self.name.display().to_string()
    }

    pub fn warn(&self, warning: impl std::fmt::Display) {
        self.bar.suspend(|| output::say(format_args!("warning: {}: {warning}", self.name())));
    }

    pub fn pass_on(&self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| self.warn(warning));
    }
}

/// Writes a task's output, and gives its size in bytes.
type Work<'a> = &'a (dyn Fn(Task) -> Result<usize> + Sync);

/// A job that succeeded.
struct Done<'a> {
    job: &'a Job,
    includes: Vec<PathBuf>,
    /// The bytes that it took, as SPIR-V, and gave.
    before: usize,
    after: usize,
}

impl BatchArgs {
    /// Does the work for each input. In a folder, outputs get the `extension`. `more` gives the other
    /// files that the work writes, from the name of its output.
    pub fn run(
        &self,
        extension: &str,
        more: impl Fn(&Path) -> Option<PathBuf>,
        work: Work,
    ) -> Result<ExitCode> {
        let (start, options) =
            (Instant::now(), self.optimizer.options(Level::Speed, &self.source)?);
        let Found { items: jobs, skipped } = match &self.out_dir {
            Some(folder) => jobs::to_folder(&self.inputs, folder, extension)?,
            None => jobs::to_file(&self.inputs, self.output.as_deref().unwrap_or("-".as_ref()))?,
        };
        let count = jobs.len();
        let jobs: Vec<_> =
            jobs.into_iter().filter_map(|job| job.inspect_err(output::report).ok()).collect();
        jobs.iter().for_each(|job| guard::protect(&job.input));
        let more: Vec<_> = jobs.iter().filter_map(|job| more(&job.output)).collect();
        let written = jobs.iter().filter(|_| self.has_outputs());
        let others = more.iter().chain(&self.depfile).map(|path| (&**path, None));
        guard::plan(written.map(|job| (&*job.output, Some(&*job.input))).chain(others))?;
        // If no output can be written, one message says so, before any work is done.
        let mut probes = jobs.iter().map(|job| output::probe(&job.output));
        if let Some(folder) = &self.out_dir
            && let Some(Err(error)) = probes.next()
            && probes.all(|probe| probe.is_err())
        {
            return Err(error).with_context(|| format!("cannot write into {}", folder.display()));
        }
        let outcomes = self.run_all(&jobs, extension, &options, work)?;
        let untried = jobs.len() - outcomes.len();
        let mut done: Vec<_> = outcomes.into_iter().flatten().collect();
        // A shader that failed early may include files that nobody knows of.
        if let Some(path) = self.depfile.as_ref().filter(|_| !done.is_empty()) {
            done.sort_by_key(|done| &done.job.output);
            let rules = done.iter().map(|Done { job, includes, .. }| {
                let inputs = [&job.input].into_iter().chain(includes).chain(&self.optimizer.rules);
                depfile::rule(&job.output, inputs.map(PathBuf::as_path))
            });
            output::write(path, rules.collect::<Result<String>>()?.as_bytes())?;
        }
        if self.out_dir.is_some() {
            output::say(totals(&done, [count - done.len() - untried, untried, skipped], start));
        }
        Ok(if done.len() == count { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    pub fn has_outputs(&self) -> bool {
        self.output.is_some() || self.out_dir.is_some()
    }

    /// Runs the jobs on several threads, and gives an outcome for each that it tries.
    fn run_all<'a>(
        &self,
        jobs: &'a [Job],
        extension: &str,
        options: &Options,
        work: Work,
    ) -> Result<Vec<Option<Done<'a>>>> {
        let threads = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZero::get).min(jobs.len().max(1));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.ok().with_context(|| format!("cannot start {threads} threads"))?;
        let bar = if jobs.len() > 1 {
            ProgressBar::new(jobs.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        let (next, source) = (AtomicUsize::new(0), self.source.with_spec(&options.spec));
        let run_one = |job: &'a Job| {
            let (name, shader) = (input::name(&job.input), source.load(&job.input)?);
            // Only SPIR-V may take the place of SPIR-V.
            if extension == "spv" && shader.source_warnings.is_none() {
                guard::allow_in_place(&job.input, &job.output);
            }
            shader.source_warnings.iter().flatten().for_each(|it| bar.suspend(|| output::say(it)));
            let (words, output) = (&shader.words[..], &*job.output);
            let optimizer = &mut Optimizer::new(shader.remaining(options.clone()));
            let after = work(Task { words, output, optimizer, name, bar: &bar })?;
            Ok(Done { job, before: size_of_val(words), after, includes: shader.includes })
        };
        let done = pool.broadcast(|_| {
            let mut done = Vec::new();
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let outcome = run_one(job).inspect_err(|error| {
                    bar.suspend(|| output::report(error));
                    if output::is_fatal(error) {
                        next.store(jobs.len(), Ordering::Relaxed);
                    }
                });
                done.push(outcome.ok());
                bar.inc(1);
            }
            done
        });
        bar.finish_and_clear();
        Ok(done.into_iter().flatten().collect())
    }
}

fn totals(done: &[Done], [failed, untried, skipped]: [usize; 3], start: Instant) -> String {
    let mut line =
        format!("{} shader{} written", done.len(), if done.len() == 1 { "" } else { "s" });
    for (count, what) in [(failed, "failed"), (untried, "not tried"), (skipped, "skipped")] {
        if count > 0 {
            line += &format!(", {count} {what}");
        }
    }
    line += &format!(" in {:.2} s", start.elapsed().as_secs_f64());
    if !done.is_empty() {
        let before: usize = done.iter().map(|done| done.before).sum();
        let after: usize = done.iter().map(|done| done.after).sum();
        let change = (after as f64 / before as f64 - 1.0) * 100.0;
        let [before, after] = [before, after].map(|bytes| HumanBytes(bytes as u64));
        line += &format!(": {before} -> {after} ({change:+.1}%)");
    }
    line
}
