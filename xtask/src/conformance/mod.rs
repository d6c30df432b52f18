//! `cargo xtask conformance`: shows that what we write is valid and computes the same.

mod driver;
mod drop_in;
mod failures;
mod reflection;
mod traps;
mod validity;
mod wgsl;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::failures::Failures;
use crate::corpus::{Corpus, Selection};
use crate::judges::Judges;
use crate::setting::Setting;
use crate::spirv_tools::SpirvTools;
use crate::vulkan::Runner;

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

/// What the checks share.
struct Run<'a> {
    tools: SpirvTools,
    settings: &'a [Setting],
    /// Those of them that the comparison on a device takes.
    device_settings: &'a [Setting],
    failures: Failures,
    specialises: bool,
    verbose: bool,
}

/// Runs every check, and fails if one does.
pub fn run(args: &Args) -> Result<()> {
    let judges = Judges::install()?;
    let found = args.selection.find(&judges, Corpus::value_variants())?;
    let wants = |check| args.check.is_empty() || args.check.contains(&check);
    let run = Run {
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
    };
    let (runner, shaders) = (Runner::new(&judges, args.device.clone())?, &found.shaders);
    let sources = args.selection.glsl_sources(shaders)?;
    // Whoever narrows the selection has chosen a sample already.
    let full = args.full || !args.selection.is_everything();
    // One that fails must not hide what the others find.
    let outcomes = [
        wants(Check::Validity).then(|| validity::check(&run, shaders)),
        wants(Check::Wgsl).then(|| wgsl::check(&run, args.selection.wgsl_sources(shaders))),
        wants(Check::Traps).then(|| traps::check(&run, &runner, shaders)),
        (wants(Check::Device) || wants(Check::Specialised))
            .then(|| driver::check(&run, &judges, &runner, shaders, full, args.mutants)),
        wants(Check::Consumers)
            .then(|| driver::consumers::check(&run, &judges, &runner, shaders, full)),
        wants(Check::Linked).then(|| driver::linked::check(&run, &judges, &runner, shaders, full)),
        wants(Check::Reflection).then(|| reflection::check(&run, shaders)),
        wants(Check::Dxbc).then(|| driver::dxbc::check(&run, &judges, &runner, shaders, full)),
        wants(Check::Options).then(|| drop_in::options::check(&run, &judges, shaders, full)),
        wants(Check::Refusals).then(|| {
            let is_everything = full && args.selection.is_everything() && found.missing.is_none();
            drop_in::refusals::check(&run, &judges, shaders, full, is_everything)
        }),
        wants(Check::Hlsl).then(|| drop_in::hlsl::check(&run, &judges, &runner)),
        (wants(Check::Dxc) && args.selection.is_everything())
            .then(|| driver::dxc::check(&run, &judges, &runner, &args.selection.folder(), full)),
        (wants(Check::DebugInfo) && !sources.is_empty())
            .then(|| drop_in::debug_info::check(&run, &judges, &sources, full)),
        (wants(Check::Piglit) && args.selection.is_everything())
            .then(|| crate::piglit::conformance(args.full, &args.level)),
    ];

    let count = run.failures.print()?;
    if let Some(missing) = found.missing {
        println!("\nNOT CHECKED: {missing}");
    }
    ensure!(count == 0, "{count} checks failed");
    outcomes.into_iter().flatten().collect()
}
