//! Shows, by outside judges, that what lapidary writes is valid and computes the same.
//!
//! [`run`] is `cargo xtask conformance`. `docs/testing.md` describes each check.

mod check;
mod checks;
pub mod corpus;
mod device;
mod expectations;
mod failures;
pub mod front_end;
mod harness;
mod passed;
pub mod piglit;
pub mod setting;
pub mod size;
mod trap;
mod validator;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use lapidary_judges::Judges;
use lapidary_judges::spirv_tools::SpirvTools;
use lapidary_vulkan::Runner;

pub use crate::device::STAGES;

use crate::check::Check;
use crate::checks::{
    consumers, direct3d, drop_in, dxc, glsl, linked, reflection, traps, validity, wgsl,
};
use crate::corpus::{Corpus, Selection};
use crate::expectations::Expectations;
use crate::failures::Failures;
use crate::harness::Harness;
use crate::setting::Setting;

/// The options of the task.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run everything, not a fixed sample, of the checks that take long.
    #[arg(long)]
    full: bool,
    /// Make only these checks.
    #[arg(long, value_delimiter = ',')]
    check: Vec<Check>,
    /// Optimise only at these settings.
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    level: Vec<Setting>,
    /// Run shaders on the installed Vulkan device whose name contains this, not on the judges' lavapipe.
    #[arg(long, value_name = "NAME", requires = "expected")]
    device: Option<String>,
    /// Also plant a fault in each module, and report how many the device shows.
    #[arg(long)]
    mutants: bool,
    /// In `dxil`, only compile each module and ask validator 1.8.
    #[arg(long, conflicts_with = "full")]
    validate_only: bool,
    #[command(flatten)]
    expectations: expectations::Args,
    /// Name each module as it starts, to find one that hangs.
    #[arg(long, short)]
    verbose: bool,
}

/// Runs every check, and fails if one does.
pub fn run(args: &Args) -> Result<()> {
    let (judges, selection) = (Judges::install()?, &args.selection);
    let found = selection.find(&judges, &Corpus::USUAL)?;
    let levels = |usual| if args.level.is_empty() { usual } else { &args.level[..] };
    let harness = Harness {
        tools: SpirvTools::load(&judges)?,
        runner: Runner::new(&judges, args.device.clone())?,
        judges,
        checks: if args.check.is_empty() { Check::value_variants() } else { &args.check },
        settings: levels(Setting::value_variants()),
        device_settings: levels(&[Setting::O, Setting::Os, Setting::AllLowered]),
        // Whoever narrows the selection has chosen a sample already.
        full: args.full || !selection.is_everything(),
        verbose: args.verbose,
        failures: Failures::new()?,
        expected: Expectations::load(&args.expectations)?,
    };
    let shaders = &found.shaders;
    let on_device = [Check::Device, Check::Specialised, Check::Interpreter];
    let first_on_device = on_device.into_iter().find(|&check| harness.makes(check));
    let make = |check| match check {
        Check::Validity => validity::check(&harness, shaders),
        Check::Wgsl => wgsl::check(&harness, selection.wgsl_sources(shaders)),
        Check::Traps => traps::check(&harness, shaders),
        _ if Some(check) == first_on_device => {
            checks::device::check(&harness, shaders, args.mutants)
        }
        Check::Device | Check::Specialised | Check::Interpreter => Ok(()),
        Check::Consumers => consumers::check(&harness, shaders),
        Check::Linked => linked::check(&harness, shaders),
        Check::Reflection => reflection::check(&harness, shaders),
        Check::Dxbc => direct3d::dxbc::check(&harness, selection, shaders),
        Check::Dxil => direct3d::dxil::check(&harness, selection, shaders, args.validate_only),
        Check::Options => drop_in::options::check(&harness, shaders),
        Check::Refusals => drop_in::refusals::check(&harness, shaders),
        Check::Hlsl => drop_in::hlsl::check(&harness),
        Check::DebugInfo => {
            let suites = shaders.iter().filter(|it| it.corpus == Corpus::Suites).cloned();
            drop_in::debug_info::check(&harness, &selection.glsl_sources(&Vec::from_iter(suites))?)
        }
        Check::GlslDevice if harness.makes(Check::Glsl) => Ok(()),
        Check::Glsl | Check::GlslDevice => glsl::check(&harness, selection, shaders),
        Check::Dxc | Check::Piglit | Check::GlslPiglit | Check::GlslParser
            if !selection.is_everything() =>
        {
            Ok(())
        }
        Check::Dxc => dxc::check(&harness, &selection.folder()),
        Check::Piglit => piglit::conformance(args.full, &args.level, &harness.expected),
        Check::GlslPiglit => piglit::from_source::check(args.full, &harness.expected),
        Check::GlslParser => piglit::parser_tests::check(args.full, &harness.expected),
    };
    // One that fails must not hide what the others find.
    let mut errors = Vec::new();
    for &check in Check::value_variants().iter().filter(|&&check| harness.makes(check)) {
        errors.extend(make(check).err().map(|error| format!("{check}: {error:#}")));
    }

    let failures = harness.failures.print()?;
    let has_corpora = found.missing.is_none() && selection.folder().join("dxc.tsv").exists();
    let ran_all = args.full && selection.is_everything() && args.level.is_empty() && has_corpora;
    let is_complete = ran_all && failures == 0 && errors.is_empty();
    let surprises = harness.expected.finish(if is_complete { harness.checks } else { &[] })?;
    if let Some(missing) = found.missing {
        println!("\nNOT CHECKED: {missing}");
    }
    errors.extend((failures > 0).then(|| format!("{failures} tests failed")));
    errors.extend((surprises > 0).then(|| format!("{surprises} tests are not as expected")));
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}
