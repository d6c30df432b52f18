//! Checks that every output is valid, repeatable and readable.

use anyhow::{Context, Result, ensure};
use lapidary::Optimizer;
use lapidary_judges::files;
use rayon::prelude::*;

use crate::check::Check;
use crate::corpus::Shader;
use crate::expectations::Status;
use crate::harness::Harness;
use crate::setting::{Setting, guarded};
use crate::validator::Validator;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Valid,
    Unchanged,
    Failed,
}

/// Checks each module at each setting, and prints a line for each corpus and setting.
pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let validator = Validator::new(&harness.tools)?;
    println!(
        "{:<10}{:<12}{:>8}{:>8}{:>11}{:>8}",
        "corpus", "level", "modules", "valid", "unchanged", "failed"
    );
    for shaders in shaders.chunk_by(|a, b| a.corpus == b.corpus) {
        for &setting in harness.settings {
            let verdicts = shaders.par_iter().map_init(
                || Optimizer::new(setting.options()),
                |reused, shader| judge(harness, &validator, shader, setting, reused),
            );
            let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
            let [valid, unchanged, failed] = [Verdict::Valid, Verdict::Unchanged, Verdict::Failed]
                .map(|verdict| verdicts.iter().filter(|&&it| it == verdict).count());
            let (name, level, total) = (shaders[0].corpus.name(), setting.name(), shaders.len());
            println!("{name:<10}{level:<12}{total:>8}{valid:>8}{unchanged:>11}{failed:>8}");
        }
    }
    Ok(())
}

fn judge(
    harness: &Harness,
    validator: &Validator,
    shader: &Shader,
    setting: Setting,
    reused: &Optimizer,
) -> Result<Verdict> {
    if harness.verbose {
        eprintln!("{} {}", setting.name(), shader.path.display());
    }
    let fail = |error, output| {
        harness.failures.add(shader, setting.name(), &error, output).map(|()| Verdict::Failed)
    };
    let input = files::read_words(&shader.path)?;
    let output = match setting.process(&input) {
        Ok(output) => output,
        Err(error) => return fail(error, None),
    };
    let unchanged = output.as_ref().err().map(|why| Status::Unchanged.because(why));
    harness.expected.report(
        Check::Validity,
        format!("{} {}", shader.id(), setting.name()),
        unchanged,
    );
    let Ok(words) = output.as_deref() else { return Ok(Verdict::Unchanged) };
    let checks = || {
        validator.check_output(&input, words, &shader.env)?;
        let again = guarded(|| Ok(reused.run(&input)?)).context("in a reused optimiser")?;
        ensure!(again.words == words, "a reused optimiser gives other bytes than a new one");
        Setting::O0.process(words).flatten().map(drop).context("the output does not read back")
    };
    checks().map_or_else(|error| fail(error, Some(words)), |()| Ok(Verdict::Valid))
}
