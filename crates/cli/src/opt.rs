//! `lapidary opt`: optimises shaders, many at a time.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{HumanBytes, ProgressBar};
use lapidary::{Level, Optimizer};

use crate::input::{self, InputArgs};
use crate::jobs::{self, Job};
use crate::options::OptimizerArgs;
use crate::{depfile, output};

/// glslang recurses once for each operator of an expression.
const STACK_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    /// SPIR-V, GLSL, WGSL or .lir files, folders of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write to this file, or - for standard output
    #[arg(short, long, value_name = "FILE", group = "destination")]
    output: Option<PathBuf>,
    /// Write into this folder, keeping the inputs' names and the tree under a folder
    #[arg(long, value_name = "DIR", group = "destination")]
    out_dir: Option<PathBuf>,
    /// Write Make rules that say which files each output was made from
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Work on N shaders at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

/// A job that succeeded.
struct Done<'a> {
    job: &'a Job,
    includes: Vec<PathBuf>,
    /// The bytes of SPIR-V that it took and gave.
    before: usize,
    after: usize,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let start = Instant::now();
    let jobs = match (&args.output, &args.out_dir) {
        (Some(file), _) => jobs::to_file(&args.inputs, file)?,
        (_, Some(folder)) => jobs::to_folder(&args.inputs, folder)?,
        (None, None) => unreachable!("clap requires a destination"),
    };
    let count = jobs.len();
    let jobs: Vec<_> =
        jobs.into_iter().filter_map(|job| job.inspect_err(output::report).ok()).collect();
    let mut done = run_all(args, &jobs)?;
    if let Some(path) = &args.depfile {
        done.sort_by_key(|done| &done.job.output);
        let rules = done.iter().map(|Done { job, includes, .. }| {
            let inputs = [&job.input].into_iter().chain(includes).chain(&args.optimizer.rules);
            depfile::rule(&job.output, inputs.map(PathBuf::as_path))
        });
        output::write(path, rules.collect::<Result<String>>()?.as_bytes())?;
    }
    if args.out_dir.is_some() {
        output::say(totals(&done, count - done.len(), start));
    }
    Ok(if done.len() == count { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs the jobs with an optimiser on each thread, and gives those that succeed.
fn run_all<'a>(args: &Args, jobs: &'a [Job]) -> Result<Vec<Done<'a>>> {
    let threads = args.jobs.or_else(|| std::thread::available_parallelism().ok());
    let threads = threads.map_or(1, NonZero::get).min(jobs.len().max(1));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
    let bar =
        if jobs.len() > 1 { ProgressBar::new(jobs.len() as u64) } else { ProgressBar::hidden() };
    let (next, options) =
        (AtomicUsize::new(0), args.optimizer.options(Level::Speed, &args.source)?);
    let done = pool.broadcast(|_| {
        let mut optimizer = Optimizer::new(options.clone());
        let mut done = Vec::new();
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            match optimise(job, &args.source, &mut optimizer, &bar) {
                Ok(one) => done.push(one),
                Err(error) => bar.suspend(|| output::report(&error)),
            }
            bar.inc(1);
        }
        done
    });
    bar.finish_and_clear();
    Ok(done.into_iter().flatten().collect())
}

fn optimise<'a>(
    job: &'a Job,
    source: &InputArgs,
    optimizer: &mut Optimizer,
    bar: &ProgressBar,
) -> Result<Done<'a>> {
    let name = input::name(&job.input).display();
    let warn = |warning: String| bar.suspend(|| output::say(warning));
    let shader = source.load(&job.input)?;
    if let Some(warnings) = &shader.source_warnings {
        ensure!(
            !is_same_file(&job.input, &job.output),
            "{name}: the output would replace its source"
        );
        warnings.iter().for_each(|warning| warn(warning.to_string()));
    } else if source.entry.is_some() {
        warn(format!("warning: {name}: --entry does not apply to SPIR-V"));
    }
    let optimised = optimizer.run(&shader.words).with_context(|| name.to_string())?;
    for warning in &optimised.warnings {
        warn(format!("warning: {name}: {warning}"));
    }
    let bytes: Vec<u8> = optimised.words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    output::write(&job.output, &bytes)?;
    let (before, after) = (size_of_val(shader.words.as_slice()), bytes.len());
    Ok(Done { job, includes: shader.includes, before, after })
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok().filter(|_| !input::is_standard(path));
    real(output).is_some_and(|output| Some(output) == real(input))
}

fn totals(done: &[Done], failed: usize, start: Instant) -> String {
    let mut line =
        format!("{} shader{} written", done.len(), if done.len() == 1 { "" } else { "s" });
    if failed > 0 {
        line += &format!(", {failed} failed");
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
