//! `lapidary link`: optimises the stages of a pipeline together.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lapidary::{Level, Linked, Optimizer};

use crate::ignored::Entry;
use crate::input::InputArgs;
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
    args.source.refuse_ignored(&args.inputs, Entry::OfSource);
    let mut options = args.optimizer.options(Level::Speed, &args.source)?;
    let jobs = jobs::to_folder(&args.inputs, &args.out_dir, "spv")?.items;
    let jobs = jobs.into_iter().collect::<Result<Vec<_>>>()?;
    ensure!(jobs.len() > 1, "linking needs at least two stages");
    let source = InputArgs { ignore_unknown_spec: true, ..args.source.with_spec(&options.spec) };
    let (mut shaders, mut modules) = (Vec::new(), Vec::new());
    for job in &jobs {
        let shader = source.load_and_warn(&job.input)?;
        // The optimiser's error would not say which of them is at fault.
        modules.push(shader.module(&job.input)?);
        if shader.source_warnings.is_none() {
            guard::allow_in_place(&job.input, &job.output);
        }
        shaders.push(shader);
    }
    guard::plan(jobs.iter().map(|job| (&*job.output, None)))?;
    // One value may set an override of one stage, and a constant of another.
    options.spec.retain(|(key, _)| {
        !shaders.iter().any(|shader| shader.overridden.contains(key))
            || modules.iter().any(|module| lapidary_passes::has_constant(module, key))
    });
    let stages: Vec<_> = shaders.iter().map(|shader| &shader.words[..]).collect();
    let linked = Optimizer::new(options).link(&stages, args.pack)?;
    let files = jobs.iter().zip(&linked).map(|(job, Linked { output, .. })| {
        (&*job.output, output.words.iter().flat_map(|word| word.to_ne_bytes()).collect())
    });
    output::write_together(&files.collect::<Vec<(_, Vec<u8>)>>())?;
    for (job, Linked { output, before, after, .. }) in jobs.iter().zip(linked) {
        for warning in &output.warnings {
            output::say(format_args!("warning: {}: {warning}", job.input.display()));
        }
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
