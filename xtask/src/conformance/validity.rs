//! Checks that every output is valid, repeatable and readable, and that few modules come back as they were.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use lapidary::Optimizer;
use rayon::prelude::*;

use super::Run;
use crate::corpus::{Corpus, Shader};
use crate::setting::{Setting, guarded};
use crate::spirv_tools::{Layout, SpirvTools};
use crate::{files, judges};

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
pub fn check(run: &Run, shaders: &[Shader]) -> Result<()> {
    let validator = Validator::new(&run.tools)?;
    println!(
        "{:<10}{:<12}{:>8}{:>8}{:>11}{:>8}",
        "corpus", "level", "modules", "valid", "unchanged", "failed"
    );
    for shaders in shaders.chunk_by(|a, b| a.corpus == b.corpus) {
        let corpus = shaders[0].corpus;
        for &setting in run.settings {
            let verdicts = shaders.par_iter().map_init(
                || Optimizer::new(setting.options()),
                |reused, shader| judge(run, &validator, shader, setting, reused),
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
                    run.failures.add(shader, level, why, None)?;
                } else if setting == run.settings[0] {
                    println!("    {}: {why}", shader.name);
                }
            }
        }
    }
    Ok(())
}

fn judge(
    run: &Run,
    validator: &Validator,
    shader: &Shader,
    setting: Setting,
    reused: &mut Optimizer,
) -> Result<Verdict> {
    if run.verbose {
        eprintln!("{} {}", setting.name(), shader.path.display());
    }
    let fail = |error, output| {
        run.failures.add(shader, setting.name(), &error, output).map(|()| Verdict::Failed)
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

/// `spirv-val`, which takes most of a run's time, with a record of the modules that it has passed.
pub struct Validator<'a> {
    tools: &'a SpirvTools,
    passed: HashSet<[u8; 8]>,
    record: File,
}

impl<'a> Validator<'a> {
    pub fn new(tools: &'a SpirvTools) -> Result<Self> {
        let path = files::cache()?.join("valid");
        let record = File::options().create(true).append(true).open(&path)?;
        let passed = fs::read(path)?.as_chunks().0.iter().copied().collect();
        Ok(Self { tools, passed, record })
    }

    /// An output gets scalar block layout only if its input needs it.
    pub fn check_output(&self, input: &[u32], output: &[u32], env: &str) -> Result<()> {
        let standard = self.check(output, env, Layout::Standard);
        if standard.is_ok() || self.check(input, env, Layout::Standard).is_ok() {
            return standard;
        }
        if let Err(error) = self.check(input, env, Layout::Scalar) {
            bail!("the input itself is {error}");
        }
        self.check(output, env, Layout::Scalar)
    }

    pub fn check(&self, words: &[u32], env: &str, layout: Layout) -> Result<()> {
        let key = files::key((judges::PACKAGES, words, env, layout)).to_le_bytes();
        if !self.passed.contains(&key) {
            self.tools.validate(words, env, layout)?;
            (&self.record).write_all(&key)?;
        }
        Ok(())
    }
}
