//! `lapidary link`: optimises the stages of a pipeline together.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lapidary::{Level, Linked, Optimizer};

use crate::ignored::EntryUse;
use crate::input::{self, InFile, InputArgs};
use crate::options::OptimizerArgs;
use crate::{guard, jobs, output};

#[derive(clap::Args)]
pub struct Args {
    /// One shader for each stage, in any order
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Write the modules into this folder, each under its input's name
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// Move the varyings that are left into fewer locations
    #[arg(long)]
    pack: bool,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.optimizer.refuse_stripped_lines(&args.source);
    args.source.refuse_ignored(&args.inputs, EntryUse::OfSource);
    let options = args.optimizer.options(Level::Speed, &args.source)?;
    let jobs = jobs::to_folder(&args.inputs, &args.out_dir, "spv")?.items;
    let jobs = jobs.into_iter().collect::<Result<Vec<_>>>()?;
    ensure!(jobs.len() > 1, "linking needs at least two stages");
    let reading = input::only_reading(&options.spec);
    let mut stages = Vec::new();
    for job in &jobs {
        let shader = args.source.load_and_warn(&job.input, &reading)?;
        if shader.language.is_none() {
            guard::allow_in_place(&job.input, &job.output);
        }
        stages.push(shader);
    }
    guard::plan(jobs.iter().map(|job| (&*job.output, None)))?;
    let linked =
        Optimizer::new(options.clone()).link_loaded(&stages, args.pack).or_else(|error| {
            // If one stage is at fault by itself, the error should say which.
            for (job, stage) in jobs.iter().zip(&stages) {
                stage.module(&options).and(stage.validate(&options)).in_file(&job.input)?;
            }
            anyhow::Ok(Err(error)?)
        })?;
    let files = jobs.iter().zip(&linked).map(|(job, Linked { output, .. })| {
        (&*job.output, output.words.iter().flat_map(|word| word.to_ne_bytes()).collect())
    });
    output::write_together(&files.collect::<Vec<(_, Vec<u8>)>>())?;
    for (job, Linked { output, before, after, .. }) in jobs.iter().zip(linked) {
        output::warn(&job.input, &output.warnings);
        output::say(format_args!(
            "{}: {} bytes; outputs take {} locations and {} components, from {} and {}",
            output::plain(&job.output.display().to_string()),
            size_of_val(&output.words[..]),
            after.locations,
            after.components,
            before.locations,
            before.components,
        ));
    }
    Ok(ExitCode::SUCCESS)
}
