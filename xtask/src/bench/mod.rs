//! `cargo xtask bench`: measures us beside the tools that we stand in for.

mod amd;
mod counts;
mod direct3d;
mod dxbc;
mod dxil;
mod fxc;
mod glsl;
mod glsl_shapes;
mod llama;
mod optimise;
mod plot;
mod program;
mod report;
pub mod shaderc;
mod shape_sources;
mod shapes;
mod specialise;
mod tables;
mod tool_shapes;
pub mod tour;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use lapidary::Optimizer;
use lapidary::reflect::Reflection;
use lapidary_conformance::corpus::{Corpus, Selection};
use lapidary_conformance::setting::Setting;
use lapidary_judges::spirv_tools::{ANY_ENV, SpirvTools};
use lapidary_judges::{self as judges, Judges, files};

use self::tables::Page;
use self::tour::Library;
use crate::install;

/// A module of fewer bytes is small.
const SMALL: usize = 10_000;

/// The options of the task.
#[derive(clap::Args)]
pub struct Args {
    /// A folder of .spv files, whose subfolders are its families [default: the application corpus].
    #[arg(conflicts_with = "only")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Do not time spirv-opt, FXC or DXC, which take minutes. Their sizes come from the cache.
    #[arg(long)]
    ours_only: bool,
    /// Measure what Mesa's RADV compiles the compute modules to, and nothing else.
    #[arg(long)]
    amd: bool,
    /// Measure specialising a prepared module, and nothing else.
    #[arg(long)]
    specialise: bool,
    /// Measure the Direct3D bytecode beside FXC's, and nothing else.
    #[arg(long)]
    dxbc: bool,
    /// Measure DXIL beside DXC's, and nothing else.
    #[arg(long)]
    dxil: bool,
    /// Measure shaders that grow along one axis each, and nothing else.
    #[arg(long)]
    shapes: bool,
    /// Count the instructions of -O, with callgrind, its allocations and its memory, and nothing else.
    #[arg(long)]
    counts: bool,
    /// Measure the program, on one small module and on a large batch, and nothing else.
    #[arg(long)]
    program: bool,
    /// Measure the GLSL front end beside glslang and naga, or with --shapes on those, and nothing else.
    #[arg(long)]
    glsl: bool,
    /// Measure llama.cpp's shader build, with glslc and with us in its place, and nothing else.
    #[arg(long)]
    llama: bool,
    /// Measure our library beside shaderc's, and nothing else [default: a release build].
    #[arg(long, value_name = "LIBRARY")]
    shaderc: Option<Option<PathBuf>>,
    /// The program to measure [default: a release build of this checkout].
    #[arg(long, value_name = "FILE")]
    lapidary: Option<PathBuf>,
    /// Our liblapidary_spirv_tools [default: a release build of this checkout].
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Write the tables into docs/performance.md: all of them, unless a flag names a part.
    #[arg(long, conflicts_with_all = ["dir", "tsv"])]
    write: bool,
    /// Also write each module's figures to this file, tab-separated.
    #[arg(long, value_name = "FILE")]
    tsv: Option<PathBuf>,
}

/// A module to measure.
struct Input {
    /// Its path within its corpus. The first folder is its family.
    name: String,
    path: PathBuf,
    env: String,
}

/// Measures the modules and prints the tables.
pub fn run(args: &Args) -> Result<()> {
    let judges = Judges::install()?;
    let tools = SpirvTools::load(&judges)?;
    if cfg!(debug_assertions) {
        println!(
            "This is not an optimised build, so our times mean nothing. Use `cargo xtask bench`.\n"
        );
    }
    let page = Page { is_written: args.write };
    let program = || args.lapidary.clone().map_or_else(build_program, Ok);
    if args.shapes && args.glsl {
        return glsl_shapes::run(&args.selection);
    } else if args.shapes {
        return shapes::run(&args.selection, &judges);
    } else if args.glsl {
        return glsl::run(&args.selection, &judges, &program()?, page);
    } else if let Some(library) = &args.shaderc {
        let library = library.clone().map_or_else(|| install::library("shaderc"), Ok)?;
        return shaderc::run(&args.selection, &judges, &library);
    } else if args.llama {
        return llama::run(&args.selection, &judges, &program()?);
    }
    let inputs = inputs(args, &judges)?;
    let dxbc = || dxbc::run(&inputs, &program()?, !args.ours_only, args.tsv.as_deref(), page);
    let dxil = || dxil::run(&inputs, !args.ours_only, args.tsv.as_deref(), page);
    if args.amd {
        return amd::run(&inputs, &judges, &tools);
    } else if args.specialise {
        return specialise::run(&inputs, &tools);
    } else if args.dxbc {
        return dxbc();
    } else if args.dxil {
        return dxil();
    } else if args.program {
        return program::run(&inputs, &judges, &program()?);
    }
    let path = args.library.clone().map_or_else(|| install::library("spirv_tools"), Ok)?;
    let ours = Library { path: &path, tools: &tools };
    if args.counts {
        return counts::run(&inputs, ours, page);
    }
    let theirs = Library { path: &SpirvTools::path(&judges), ..ours };
    let rows = optimise::measure(&inputs, ours, (!args.ours_only).then_some(theirs))?;
    if let Some(path) = &args.tsv {
        files::write(&std::path::absolute(path)?, report::tsv(&rows).as_bytes())?;
    }
    report::print(&rows, page)?;
    if args.write && !args.ours_only {
        files::write(&files::root().join("docs/speed.svg"), plot::svg(&rows).as_bytes())?;
        counts::run(&inputs, ours, page)?;
        glsl::run(&args.selection, &judges, &program()?, page)?;
        dxbc()?;
        dxil()?;
    }
    Ok(())
}

/// Builds the program as a user would.
fn build_program() -> Result<PathBuf> {
    let (mut cargo, target) = (Command::new(env!("CARGO")), files::root().join("target"));
    cargo.args(["build", "--release", "--package", "lapidary-cli", "--target-dir"]).arg(&target);
    judges::output(cargo.current_dir(files::root()))?;
    Ok(target.join("release/lapidary"))
}

fn inputs(args: &Args, judges: &Judges) -> Result<Vec<Input>> {
    let Some(dir) = &args.dir else {
        let shaders = args.selection.find(judges, &[Corpus::Apps])?.shaders.into_iter();
        return Ok(shaders.map(|it| Input { name: it.name, path: it.path, env: it.env }).collect());
    };
    let input = |file: String| {
        let name = file.strip_suffix(".spv")?.to_owned();
        Some(Input { name, path: dir.join(file), env: ANY_ENV.into() })
    };
    let inputs = files::list(dir)?.into_iter().filter_map(input).collect();
    args.selection.narrow(inputs, |input| input.name.clone())
}

fn reflect(words: &[u32]) -> Result<Reflection> {
    let mut options = Setting::O0.options();
    options.reflect = true;
    Optimizer::new(options).run(words)?.reflection.context("there is no reflection")
}

/// The first folder of a module's name.
fn family(name: &str) -> &str {
    name.split_once('/').map_or(".", |(family, _)| family)
}

/// The largest resident size so far, in bytes, of a process that is running.
fn peak_size(process: &str) -> Result<u64> {
    let status = files::read_text(format!("/proc/{process}/status").as_ref())?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("the kernel gives no peak size")?.trim().parse::<u64>()? * 1024)
}
