//! `lapidary link`: optimises the stages of a pipeline together.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use lapidary::{Level, Linked, Optimizer};

use crate::input::InputArgs;
use crate::options::OptimizerArgs;
use crate::{jobs, output};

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
    let jobs = jobs::to_folder(&args.inputs, &args.out_dir, "spv")?
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    ensure!(jobs.len() > 1, "linking needs at least two stages");
    let mut shaders = Vec::new();
    for job in &jobs {
        let words = args.source.load_words(&job.input)?;
        // The optimiser's error would not say which of them is at fault.
        lapidary_spirv::read(&words).with_context(|| job.input.display().to_string())?;
        shaders.push(words);
    }
    let stages: Vec<_> = shaders.iter().map(Vec::as_slice).collect();
    let linked = Optimizer::new(args.optimizer.options(Level::Speed, &args.source)?)
        .link(&stages, args.pack)?;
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
