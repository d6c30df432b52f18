//! `lapidary print`: shows a shader's IR.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use lapidary::{Level, Optimizer};

use crate::input::{self, InputArgs};
use crate::options::OptimizerArgs;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V, GLSL, WGSL or .lir file, or - for standard input
    input: PathBuf,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let words = args.source.load_words(&args.input)?;
    let name = input::name(&args.input).display().to_string();
    let mut optimizer = Optimizer::new(args.optimizer.options(Level::None, &args.source)?);
    let lowered = optimizer.lower(&words).context(name.clone())?;
    lowered.warnings.iter().for_each(|it| output::say(format!("warning: {name}: {it}")));
    output::print(&lowered.code.print())?;
    Ok(ExitCode::SUCCESS)
}
