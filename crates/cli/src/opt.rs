//! `lapidary opt`: optimises shaders, many at a time.

use std::process::ExitCode;

use anyhow::Result;
use lapidary::{Code, Target};
use lapidary_compat::{Format, Identifier};

use crate::batch::{BatchArgs, Compiled};
use crate::ignored::EntryUse;
use crate::{guard, output};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    /// Write a C header that defines the module as an array of this name
    #[arg(long, value_name = "NAME", conflicts_with = "out_dir")]
    c_array: Option<Identifier>,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(Args { c_array, batch }: &Args) -> Result<ExitCode> {
    batch.optimizer.refuse_stripped_lines(&batch.source);
    batch.source.refuse_ignored(&batch.inputs, EntryUse::OfSource);
    batch.run(&Target::SpirV, |_| None, &|Compiled { job, code, .. }| {
        let bytes = match (c_array, &code) {
            (Some(name), Code::SpirV(words)) => {
                // A module may replace its input, and a header may not.
                guard::protect(&job.input);
                Format::Header(name.clone()).write(words)
            }
            _ => code.to_bytes(),
        };
        output::write(&job.output, &bytes).map(|()| bytes.len())
    })
}
