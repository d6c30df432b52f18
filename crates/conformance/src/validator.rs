//! Validates modules, and remembers the valid ones across runs.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;

use anyhow::{Result, bail};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{self as judges, files};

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
