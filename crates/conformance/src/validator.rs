//! Validates modules, and remembers the valid ones across runs.

use anyhow::{Result, bail};
use lapidary_judges::PACKAGES;
use lapidary_judges::spirv_tools::{Layout, SpirvTools};

use crate::passed::Passed;

/// `spirv-val`, which takes most of a run's time, with a record of the modules that it has passed.
pub struct Validator<'a> {
    tools: &'a SpirvTools,
    passed: Passed,
}

impl<'a> Validator<'a> {
    pub fn new(tools: &'a SpirvTools) -> Result<Self> {
        Ok(Self { tools, passed: Passed::open("valid")? })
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
        self.passed
            .check((PACKAGES, words, env, layout), || self.tools.validate(words, env, layout))
    }
}
