//! `lapidary print`: shows a shader's IR.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use lapidary::{Level, Target};

use crate::ignored::EntryUse;
use crate::input::{InFile, InputArgs};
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
    args.source.refuse_ignored([&args.input], EntryUse::OfSource);
    let options = args.optimizer.options(Level::None, &args.source)?;
    let response = args.source.load(&args.input, &options)?.compile(&options, &Target::Ir);
    output::warn(&args.input, &response.warnings);
    output::print(str::from_utf8(&response.code.in_file(&args.input)?.to_bytes())?)?;
    Ok(ExitCode::SUCCESS)
}
