//! The `lapidary` program. `docs/cli.md` is its manual.
//!
//! Each subcommand is a module with its `Args` and a `run`. [`input`] and [`options`] hold the
//! flags that they share.

mod batch;
mod check;
mod depfile;
mod describe;
mod direct3d;
mod explain;
#[cfg(feature = "glsl")]
mod glsl;
#[cfg(feature = "glsl")]
mod glslc;
mod guard;
mod html;
mod ignored;
mod input;
mod jobs;
mod link;
mod listing;
mod opt;
mod options;
mod output;
mod panics;
mod passes;
mod print;
mod reflect;
mod response;
mod rules;
mod run;
mod signals;
mod spirv_opt;
mod stats;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
#[cfg(feature = "glsl")]
use lapidary_compat::glsl::Compiler;

/// A fast shader optimiser: SPIR-V, GLSL or WGSL in, smaller SPIR-V out.
// `defer` builds only the chosen subcommand's flags, which matters to a short run. A doc comment on
// a struct of flags would then replace the subcommand's own.
#[derive(Parser)]
#[command(name = "lapidary", version, args_override_self = true, defer = true)]
enum Command {
    /// Optimise shaders.
    Opt(opt::Args),
    /// Show a shader's IR, after -O or --passes if given.
    Print(print::Args),
    /// Run a compute shader, or draw a fragment shader, with no GPU.
    Run(run::Args),
    /// Check that a shader computes the same as another, or as its optimised form.
    Check(check::Args),
    /// Optimise the stages of a pipeline together.
    Link(link::Args),
    /// Describe a shader's bindings, blocks, inputs, outputs and constants.
    Reflect(reflect::Args),
    /// Count the instructions of shaders, by kind.
    Stats(stats::Args),
    /// Compare two sets of shaders, or of their statistics.
    Report(stats::report::Args),
    /// Say what the optimiser does to a shader, and what it cannot do.
    Explain(explain::Args),
    /// Compile shaders to Direct3D 11 bytecode.
    Dxbc(direct3d::Args),
    /// Compile shaders to DXIL, for Direct3D 12.
    Dxil(direct3d::DxilArgs),
    /// List the passes.
    Passes,
    /// List the algebraic rules, or test your own.
    #[command(subcommand)]
    Rules(rules::Args),
    /// Stand in for spirv-opt, as a link to this program by that name does.
    SpirvOpt {
        /// spirv-opt's arguments; `lapidary spirv-opt --help` lists them
        arguments: Vec<OsString>,
    },
    /// Stand in for glslc, as a link to this program by that name does.
    Glslc {
        /// glslc's arguments; `lapidary glslc --help` lists them
        arguments: Vec<OsString>,
    },
    /// Stand in for glslang, as a link by that name or as glslangValidator does.
    Glslang {
        /// glslang's arguments; `lapidary glslang --help` lists them
        arguments: Vec<OsString>,
    },
    /// Print a script that completes this program's arguments in a shell.
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man`.
    Manual,
}

fn main() -> ExitCode {
    panics::silence();
    signals::handle();
    let work = if cfg!(windows) { dispatch_on_large_stack } else { dispatch };
    panics::catch(work).unwrap_or_else(|error| {
        output::report(&error);
        ExitCode::FAILURE
    })
}

/// Windows gives the first thread 1 MiB, which is too little for deeply nested source.
fn dispatch_on_large_stack() -> anyhow::Result<ExitCode> {
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(dispatch)?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn dispatch() -> anyhow::Result<ExitCode> {
    let arguments = response::expand(std::env::args_os())?;
    let command = stand_in(&arguments)
        .unwrap_or_else(|| Command::parse_from(options::spell_out_level(arguments.into_iter())));
    match command {
        Command::Opt(args) => opt::run(&args),
        Command::Print(args) => print::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Check(args) => Ok(check::run(&args)),
        Command::Link(args) => link::run(&args),
        Command::Reflect(args) => reflect::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Report(args) => stats::report::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Dxbc(args) => direct3d::dxbc(args),
        Command::Dxil(args) => direct3d::dxil(args),
        Command::Passes => passes::run(),
        Command::Rules(args) => rules::run(&args),
        Command::SpirvOpt { arguments } => spirv_opt::run(&arguments),
        #[cfg(feature = "glsl")]
        Command::Glslc { arguments } => Ok(glslc::run(Compiler::Glslc, &arguments)),
        #[cfg(feature = "glsl")]
        Command::Glslang { arguments } => Ok(glslc::run(Compiler::Glslang, &arguments)),
        #[cfg(not(feature = "glsl"))]
        Command::Glslc { .. } | Command::Glslang { .. } => {
            anyhow::bail!("this lapidary cannot compile GLSL: build one with the feature `glsl`")
        }
        Command::Completions { shell } => describe::completions(Command::command(), shell),
        Command::Manual => describe::manual(Command::command()),
    }
}

/// The command, if the program's name or its first argument is that of another tool. clap could
/// not read that tool's arguments.
fn stand_in(all: &[OsString]) -> Option<Command> {
    let named = |name: &OsStr, at: usize| {
        let arguments = all[at + 1..].to_vec();
        match &*name.to_str()?.to_ascii_lowercase() {
            "spirv-opt" => Some(Command::SpirvOpt { arguments }),
            "glslc" => Some(Command::Glslc { arguments }),
            "glslang" | "glslangvalidator" => Some(Command::Glslang { arguments }),
            _ => None,
        }
    };
    named(Path::new(all.first()?).file_stem()?, 0).or_else(|| named(all.get(1)?, 1))
}
