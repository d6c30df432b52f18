//! `lapidary passes`: lists the passes.

use std::process::ExitCode;

use anyhow::Result;

use crate::output;

pub fn run() -> Result<ExitCode> {
    let width = lapidary::passes().map(|pass| pass.name.len()).max().unwrap_or(0);
    let lines = lapidary::passes().map(|pass| format!("{:width$}  {}\n", pass.name, pass.summary));
    output::print(&lines.collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
