//! Shows, by outside judges, that what lapidary writes is valid and computes the same.
//!
//! [`run`] is `cargo xtask conformance`. `docs/testing.md` describes each check.

mod checks;
pub mod corpus;
mod device;
mod failures;
mod harness;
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

use crate::checks::{
    consumers, device as on_device, drop_in, dxbc, dxc, linked, reflection, traps, validity, wgsl,
};
use crate::corpus::{Corpus, Selection};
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
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Also plant a fault in each output, and report how many the device shows.
    #[arg(long)]
    mutants: bool,
    /// Name each module as it starts, to find one that hangs.
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Check {
    /// spirv-val takes each output, which is repeatable and reads back.
    Validity,
    /// spirv-val takes what the WGSL front end writes, for each version of Vulkan.
    Wgsl,
    /// Each trap meets its header.
    Traps,
    /// A device computes the same before and after.
    Device,
    /// The device check, also with each module's constants fixed.
    Specialised,
    /// naga and SPIRV-Cross translate each output as well as they do its input.
    Consumers,
    /// Pairs of stages draw the same once linked.
    Linked,
    /// Reflection agrees with spirv-cross.
    Reflection,
    /// Direct3D bytecode is valid, and computes the same under vkd3d.
    Dxbc,
    /// spirv-opt's options leave what they leave in spirv-opt.
    Options,
    /// In spirv-opt's place we refuse the layouts and missing capabilities that spirv-val does.
    Refusals,
    /// Legalised HLSL is valid, and computes what spirv-opt's does.
    Hlsl,
    /// DXC's modules are valid once legalised, and compute what DXC's finished ones do. Any
    /// selection of modules leaves this out.
    Dxc,
    /// Debug info survives, and changes no code.
    DebugInfo,
    /// Piglit's shader tests pass. Any selection of modules leaves this out.
    Piglit,
}

/// Runs every check, and fails if one does.
pub fn run(args: &Args) -> Result<()> {
    let judges = Judges::install()?;
    let found = args.selection.find(&judges, Corpus::value_variants())?;
    let wants = |check| args.check.is_empty() || args.check.contains(&check);
    let harness = Harness {
        specialises: wants(Check::Specialised),
        tools: SpirvTools::load(&judges)?,
        settings: if args.level.is_empty() { Setting::USUAL } else { &args.level },
        device_settings: if args.level.is_empty() {
            &[Setting::O, Setting::Os]
        } else {
            &args.level
        },
        failures: Failures::new()?,
        verbose: args.verbose,
        // Whoever narrows the selection has chosen a sample already.
        full: args.full || !args.selection.is_everything(),
        runner: Runner::new(&judges, args.device.clone())?,
        judges,
    };
    let shaders = &found.shaders;
    let sources = args.selection.glsl_sources(shaders)?;
    // One that fails must not hide what the others find.
    let outcomes = [
        wants(Check::Validity).then(|| validity::check(&harness, shaders)),
        wants(Check::Wgsl).then(|| wgsl::check(&harness, args.selection.wgsl_sources(shaders))),
        wants(Check::Traps).then(|| traps::check(&harness, shaders)),
        (wants(Check::Device) || wants(Check::Specialised))
            .then(|| on_device::check(&harness, shaders, args.mutants)),
        wants(Check::Consumers).then(|| consumers::check(&harness, shaders)),
        wants(Check::Linked).then(|| linked::check(&harness, shaders)),
        wants(Check::Reflection).then(|| reflection::check(&harness, shaders)),
        wants(Check::Dxbc).then(|| dxbc::check(&harness, shaders)),
        wants(Check::Options).then(|| drop_in::options::check(&harness, shaders)),
        wants(Check::Refusals).then(|| {
            let is_everything =
                harness.full && args.selection.is_everything() && found.missing.is_none();
            drop_in::refusals::check(&harness, shaders, is_everything)
        }),
        wants(Check::Hlsl).then(|| drop_in::hlsl::check(&harness)),
        (wants(Check::Dxc) && args.selection.is_everything())
            .then(|| dxc::check(&harness, &args.selection.folder())),
        (wants(Check::DebugInfo) && !sources.is_empty())
            .then(|| drop_in::debug_info::check(&harness, &sources)),
        (wants(Check::Piglit) && args.selection.is_everything())
            .then(|| crate::piglit::conformance(args.full, &args.level)),
    ];

    let count = harness.failures.print()?;
    if let Some(missing) = found.missing {
        println!("\nNOT CHECKED: {missing}");
    }
    ensure!(count == 0, "{count} checks failed");
    outcomes.into_iter().flatten().collect()
}
