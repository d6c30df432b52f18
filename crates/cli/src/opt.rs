//! `lapidary opt`: optimises shaders, many at a time.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::batch::BatchArgs;
use crate::output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(Args { batch }: &Args) -> Result<ExitCode> {
    batch.run("spv", &|task| {
        if !task.is_source && batch.source.entry.is_some() {
            task.warn("--entry does not apply to SPIR-V");
        }
        let optimised = task.optimizer.run(task.words).with_context(|| task.name())?;
        task.pass_on(&optimised.warnings);
        let bytes: Vec<u8> = optimised.words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        output::write(task.output, &bytes).map(|()| bytes.len())
    })
}
