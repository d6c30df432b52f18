//! `lapidary passes`: lists the passes.

use std::process::ExitCode;

use anyhow::Result;
use lapidary::{PassInfo, PassKind};

use crate::output;

pub fn run() -> Result<ExitCode> {
    let width = lapidary::passes().map(|pass| pass.name.len()).max().unwrap_or(0);
    let line = |PassInfo { name, summary, kind, .. }| {
        let kind = match kind {
            PassKind::Effect => "effect",
            PassKind::Lowering => "lowering",
            _ => "optimisation",
        };
        format!("{name:width$}  {kind:12}  {summary}\n")
    };
    output::print(&lapidary::passes().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
