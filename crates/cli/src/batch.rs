//! Turns many shaders into as many files, on several threads.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::{HumanBytes, ProgressBar};
use lapidary::embed::Identifier;
use lapidary::{Code, Error, Level, Options, Response, Target, dxbc};

use crate::input::{self, InputArgs};
use crate::jobs::{self, Found, Job};
use crate::options::OptimizerArgs;
use crate::{depfile, guard, output};

// The inputs and where their outputs go, for a subcommand to flatten into its flags. It must
// have a group named `destination`.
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
    /// Write a C header that defines the code as an array of this name
    #[arg(long, value_name = "NAME", requires = "output", conflicts_with = "out_dir")]
    c_array: Option<Identifier>,
    /// Negate the position's Y; give it to all the stages of a pipeline
    #[arg(long)]
    flip_y: bool,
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
    /// More files that every output depends on.
    #[arg(skip)]
    pub also_read: Vec<PathBuf>,
}

/// One shader that has been compiled.
pub struct Compiled<'a> {
    pub job: &'a Job,
    pub code: Code,
    pub bindings: Option<dxbc::Map>,
}

/// Writes the files of a compiled shader, and gives the size of its code in bytes.
type Write<'a> = &'a (dyn Fn(Compiled) -> Result<usize> + Sync);

/// A job that succeeded.
struct Done<'a> {
    job: &'a Job,
    includes: Vec<PathBuf>,
    /// The bytes that it took, as SPIR-V, and gave.
    before: usize,
    after: usize,
}

impl BatchArgs {
    /// Compiles each input for the target. `more` gives the other files that `write` writes, from the
    /// name of the output.
    pub fn run(
        &self,
        target: &Target,
        more: impl Fn(&Path) -> Option<PathBuf>,
        write: Write,
    ) -> Result<ExitCode> {
        let (start, mut options) =
            (Instant::now(), self.optimizer.options(Level::Speed, &self.source)?);
        options.flip_y = self.flip_y;
        let extension = match target {
            Target::Dxbc(_) => "dxbc",
            Target::Dxil(_) => "dxil",
            _ => "spv",
        };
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
        let outcomes = self.run_all(&jobs, &options, target, write)?;
        let untried = jobs.len() - outcomes.len();
        let mut done: Vec<_> = outcomes.into_iter().flatten().collect();
        // A shader that failed early may include files that nobody knows of.
        if let Some(path) = self.depfile.as_ref().filter(|_| !done.is_empty()) {
            done.sort_by_key(|done| &done.job.output);
            let rules = done.iter().map(|Done { job, includes, .. }| {
                let inputs = [&job.input]
                    .into_iter()
                    .chain(includes)
                    .chain(&self.optimizer.rules)
                    .chain(&self.also_read);
                depfile::rule(&job.output, inputs.map(PathBuf::as_path))
            });
            output::write(path, rules.collect::<Result<String>>()?.as_bytes())?;
        }
        if self.out_dir.is_some() {
            output::say(totals(&done, [count - done.len() - untried, untried, skipped], start));
        }
        Ok(if done.len() == count { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// What the output holds.
    pub fn contents(&self, code: &Code) -> Vec<u8> {
        let header = self.c_array.as_ref().and_then(|name| code.to_c_header(name));
        header.unwrap_or_else(|| code.to_bytes())
    }

    pub fn has_outputs(&self) -> bool {
        self.output.is_some() || self.out_dir.is_some()
    }

    /// Runs the jobs on several threads, and gives an outcome for each that it tries.
    fn run_all<'a>(
        &self,
        jobs: &'a [Job],
        options: &Options,
        target: &Target,
        write: Write,
    ) -> Result<Vec<Option<Done<'a>>>> {
        let bar = if jobs.len() > 1 {
            ProgressBar::new(jobs.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        let next = AtomicUsize::new(0);
        let run_one = |job: &'a Job| {
            let shader = self.source.load(&job.input, options)?;
            // Only SPIR-V may take the place of SPIR-V.
            if matches!(target, Target::SpirV)
                && shader.language.is_none()
                && self.c_array.is_none()
            {
                guard::allow_in_place(&job.input, &job.output);
            }
            let Response { code, bindings, warnings, includes, .. } =
                shader.compile(options, target);
            if !warnings.is_empty() {
                bar.suspend(|| output::warn(&job.input, &warnings));
            }
            let code = code.map_err(|error| named(error, &job.input))?;
            let after = write(Compiled { job, code, bindings })?;
            let before = self.out_dir.as_ref().and_then(|_| shader.words().ok());
            Ok(Done { job, includes, before: before.map_or(after, |it| size_of_val(&*it)), after })
        };
        let work = || {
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
        };
        // A build runs this once for each shader, and would spend much of that on starting a thread.
        if jobs.len() <= 1 {
            return Ok(work());
        }
        let threads = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZero::get).min(jobs.len());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.ok().with_context(|| format!("cannot start {threads} threads"))?;
        let done = pool.broadcast(|_| work());
        bar.finish_and_clear();
        Ok(done.into_iter().flatten().collect())
    }
}

/// An error that names its input, once.
fn named(error: Error, input: &Path) -> anyhow::Error {
    let name = input::name(input).display().to_string();
    let is_named = matches!(&error, Error::Lacks { place: Some(place), .. }
        if place.starts_with(&format!("{name}:")));
    if is_named { error.into() } else { anyhow::Error::from(error).context(name) }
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
