//! Runs the traps on a device, as compiled and at each setting.

use std::time::Duration;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::Run;
use crate::corpus::{Corpus, Shader};
use crate::files;
use crate::setting::{Setting, was_processed};
use crate::trap::Trap;
use crate::vulkan::Runner;

/// Checks those of the modules that are traps.
pub fn check(run: &Run, runner: &Runner, shaders: &[Shader]) -> Result<()> {
    let traps = shaders.par_iter().filter(|shader| shader.corpus == Corpus::Traps);
    let passed = traps.map(|shader| passes(run, runner, shader)).collect::<Result<Vec<_>>>()?;
    if !passed.is_empty() {
        let count = passed.iter().filter(|&&passed| passed).count();
        println!("\ntraps: {count} of {} pass on {}", passed.len(), runner.name);
    }
    Ok(())
}

fn passes(run: &Run, runner: &Runner, shader: &Shader) -> Result<bool> {
    let trap = Trap::read(&files::root().join(shader.id()))?;
    let meets_header = |words: &[u32]| {
        trap.check_text(&run.tools.disassemble(words)?)?;
        let outcome = runner.run(&trap.job(words), Duration::from_secs(60))?;
        match outcome.failure {
            Some(failure) => Err(anyhow!(failure)),
            None => trap.check_results(&outcome.finished[0]),
        }
    };
    let input = files::read_words(&shader.path)?;
    if let Err(error) = meets_header(&input) {
        return run.failures.add(shader, "as-compiled", &error, None).map(|()| false);
    }
    let mut passed = true;
    // Asking for every call to be inlined asks for what one trap forbids.
    for setting in run.settings.iter().filter(|&&setting| setting != Setting::InlineAll) {
        // The check of validity has reported a module that gives no output.
        let output = setting.apply(&input).ok().filter(|output| was_processed(output).is_ok());
        let Some(output) = output else { return Ok(false) };
        if let Err(error) = meets_header(&output.words) {
            run.failures.add(shader, setting.name(), &error, Some(&output.words))?;
            passed = false;
        }
    }
    Ok(passed)
}
