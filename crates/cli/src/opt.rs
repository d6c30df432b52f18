//! `lapidary opt`: optimises shaders, many at a time.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::batch::BatchArgs;
use crate::ignored::Entry;
use crate::output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(Args { batch }: &Args) -> Result<ExitCode> {
    batch.optimizer.refuse_stripped_lines(&batch.source);
    batch.source.refuse_ignored(&batch.inputs, Entry::OfSource);
    batch.run("spv", |_| None, &|task| {
        let optimised = task.optimizer.run(task.words).with_context(|| task.name())?;
        task.pass_on(&optimised.warnings);
        let bytes: Vec<u8> = optimised.words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        output::write(task.output, &bytes).map(|()| bytes.len())
    })
}
