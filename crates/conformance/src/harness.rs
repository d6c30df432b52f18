//! What the checks of one run share.

use lapidary_judges::Judges;
use lapidary_judges::spirv_tools::SpirvTools;
use lapidary_vulkan::Runner;

use crate::check::Check;
use crate::expectations::Expectations;
use crate::failures::Failures;
use crate::setting::Setting;

/// The judges, the options of the run, and its results so far.
pub struct Harness<'a> {
    pub judges: Judges,
    pub tools: SpirvTools,
    pub runner: Runner,
    pub checks: &'a [Check],
    pub settings: &'a [Setting],
    /// Those of them that the comparison on a device takes.
    pub device_settings: &'a [Setting],
    /// Whether the slow checks take every module, and not their fixed samples.
    pub full: bool,
    pub verbose: bool,
    pub failures: Failures,
    pub expected: Expectations,
}

impl Harness<'_> {
    /// Whether this run makes a check.
    pub fn makes(&self, check: Check) -> bool {
        self.checks.contains(&check)
    }
}
