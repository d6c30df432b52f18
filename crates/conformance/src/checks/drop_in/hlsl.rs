//! Legalises the shaders of `crates/conformance/shaders/hlsl` with both programs, and runs both results.

use anyhow::{Context, Result, anyhow, ensure};
use lapidary_judges::files;
use lapidary_judges::spirv_tools::Layout;
use rayon::prelude::*;

use super::{ours, own_shaders, theirs};
use crate::check::Check;
use crate::expectations::Status;
use crate::harness::Harness;
use crate::trap::Trap;

pub fn check(harness: &Harness) -> Result<()> {
    let shaders = own_shaders(&harness.judges, "hlsl", "vulkan1.1")?;
    let setup = Trap::read(&files::root().join("crates/conformance/shaders/hlsl/common.hlsli"))?;
    let results = |words: &[u32]| setup.run(&harness.runner, words);
    let counted = shaders.par_iter().map(|shader| {
        let input = files::read_words(&shader.path)?;
        let validate = |words: &[u32]| harness.tools.validate(words, &shader.env, Layout::Standard);
        let reference = theirs(&harness.judges, &["--legalize-hlsl"], shader)?
            .filter(|it| validate(it).is_ok());
        let expected = reference.as_deref().map(results).transpose()?;
        let cause = match (&expected, validate(&input)) {
            (None, _) => Some("spirv-opt does not legalise it"),
            (_, Ok(())) => Some("it is valid as compiled"),
            _ => None,
        };
        let found = cause.map(|cause| Status::Inconclusive.because(cause));
        harness.expected.report(Check::Hlsl, &shader.name, found);
        let mut counts = cause.is_none();
        for arguments in [&["--legalize-hlsl"][..], &["--legalize-hlsl", "-Os"], &["-O"]] {
            let output = ours(arguments, &input);
            let verdict = output.as_ref().map_err(|error| anyhow!("{error}")).and_then(|output| {
                validate(output)?;
                let found = results(output).context("on the device")?;
                ensure!(found.iter().any(|changes| !changes.is_empty()), "it writes nothing");
                ensure!(
                    expected.as_ref().is_none_or(|it| *it == found),
                    "it computes something else"
                );
                Ok(())
            });
            if let Err(error) = verdict {
                harness.failures.add(
                    shader,
                    &arguments.concat(),
                    &error,
                    output.ok().as_deref(),
                )?;
                counts = false;
            }
        }
        Ok(usize::from(counts))
    });
    let counted = counted.sum::<Result<usize>>()?;
    println!(
        "\nHLSL: of {} shaders, {counted} are invalid as compiled and compute the same after both programs",
        shaders.len()
    );
    Ok(())
}
