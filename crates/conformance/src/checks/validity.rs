//! Checks that every output is valid, repeatable and readable, and that few modules come back as they were.

use anyhow::{Context, Result, ensure};
use lapidary::Optimizer;
use lapidary_judges::files;
use rayon::prelude::*;

use crate::corpus::{Corpus, Shader};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};
use crate::validator::Validator;

/// How many modules of a corpus may come back unchanged.
fn unchanged_limit(corpus: Corpus) -> usize {
    if corpus == Corpus::Suites { 5 } else { 0 }
}

enum Verdict {
    Valid,
    Unchanged(anyhow::Error),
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
        let corpus = shaders[0].corpus;
        for &setting in harness.settings {
            let verdicts = shaders.par_iter().map_init(
                || Optimizer::new(setting.options()),
                |reused, shader| judge(harness, &validator, shader, setting, reused),
            );
            let (mut valid, mut unchanged, mut failed) = (0, Vec::new(), 0);
            for (shader, verdict) in shaders.iter().zip(verdicts.collect::<Result<Vec<_>>>()?) {
                match verdict {
                    Verdict::Valid => valid += 1,
                    Verdict::Unchanged(why) => unchanged.push((shader, why)),
                    Verdict::Failed => failed += 1,
                }
            }
            let (name, level, total) = (corpus.name(), setting.name(), shaders.len());
            println!("{name:<10}{level:<12}{total:>8}{valid:>8}{:>11}{failed:>8}", unchanged.len());
            for (shader, why) in &unchanged {
                if unchanged.len() > unchanged_limit(corpus) {
                    harness.failures.add(shader, level, why, None)?;
                } else if setting == harness.settings[0] {
                    println!("    {}: {why}", shader.name);
                }
            }
        }
    }
    Ok(())
}

fn judge(
    harness: &Harness,
    validator: &Validator,
    shader: &Shader,
    setting: Setting,
    reused: &mut Optimizer,
) -> Result<Verdict> {
    if harness.verbose {
        eprintln!("{} {}", setting.name(), shader.path.display());
    }
    let fail = |error, output| {
        harness.failures.add(shader, setting.name(), &error, output).map(|()| Verdict::Failed)
    };
    let input = files::read_words(&shader.path)?;
    let output = match setting.process(&input) {
        Ok(Ok(words)) => words,
        Ok(Err(why)) => return Ok(Verdict::Unchanged(why)),
        Err(error) => return fail(error, None),
    };
    let words = &output[..];
    let mut checks = || {
        validator.check_output(&input, words, &shader.env)?;
        let again = guarded(|| Ok(reused.run(&input)?)).context("in a reused optimiser")?;
        ensure!(again.words == words, "a reused optimiser gives other bytes than a new one");
        Setting::O0.process(words).flatten().map(drop).context("the output does not read back")
    };
    checks().map_or_else(|error| fail(error, Some(words)), |()| Ok(Verdict::Valid))
}
