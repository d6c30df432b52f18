//! `lapidary print`: shows a shader's IR.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use lapidary::{Level, Optimizer};

use crate::ignored::Entry;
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
    args.optimizer.refuse_stripped_lines(&args.source);
    args.source.refuse_ignored([&args.input], Entry::OfSource);
    let (words, options) = args.optimizer.load(Level::None, &args.source, &args.input)?;
    let name = input::name(&args.input).display().to_string();
    let mut optimizer = Optimizer::new(options);
    let lowered = optimizer.lower(&words).context(name.clone())?;
    lowered.warnings.iter().for_each(|it| output::say(format!("warning: {name}: {it}")));
    output::print(&lowered.code.print())?;
    Ok(ExitCode::SUCCESS)
}
