//! The project's chores. `docs/testing.md` describes them.

mod bench;
mod check;
mod damage;
mod dxil;
mod fuzz;
mod fxc;
mod generate;
mod grammar;
mod install;
mod lower;
mod neighbours;
mod optimizer_class;
mod pages;
mod platforms;
mod prove;
mod rules;
mod shaderc;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use lapidary_conformance::{self as conformance, corpus, piglit};
use lapidary_judges::shaderc::Invocation;
use lapidary_judges::{self as judges, Judges};
use lapidary_vulkan as vulkan;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check that our output is valid and computes the same, on every corpus.
    Conformance(conformance::Args),
    /// Measure the equivalence check: its verdicts, its time, and the mutants that it catches.
    Check(check::Args),
    /// Measure speed and size beside spirv-opt.
    Bench(bench::Args),
    /// Build the application corpus from its packages.
    Corpus,
    /// Optimise corpus modules that have one word changed.
    Damage(damage::Args),
    /// Have Microsoft's validators and disassembler read DXIL, or compile HLSL to it with DXC.
    Dxil(dxil::Args),
    /// Fuzz one of the parsers, with cargo-fuzz.
    Fuzz(fuzz::Args),
    /// Compile HLSL with FXC, or read containers with Microsoft's disassembler and reflection.
    Fxc(fxc::Args),
    /// Check the optimiser on generated programs.
    Generate(generate::Args),
    /// Measure the lowerings, and check them in the interpreter and against glslang's layouts.
    Lower(lower::Args),
    /// Rewrite the expected output of the file tests, the C header and the table of options.
    Bless,
    /// Check that the C library leaves shaderc and SPIRV-Tools working in the same process.
    Neighbours(neighbours::Args),
    /// Build one C++ program against SPIRV-Tools' optimiser and against ours, and compare them.
    OptimizerClass(optimizer_class::Args),
    /// Build the last commit from a git URL, install and package it, and run the recipes.
    Install(install::Args),
    /// Type-check for Windows and macOS, and run the library as WebAssembly.
    Platforms,
    /// Drive the pages of `explain` and `report` in headless Chromium.
    Pages(pages::Args),
    /// Run piglit's shader tests before and after optimising.
    Piglit(piglit::Args),
    /// Prove the rules that have no verdict, and record the verdicts.
    Prove(prove::Args),
    /// Count the rules that fire on the corpora, and measure what matching costs.
    Rules(rules::Args),
    /// Run programs that were written for shaderc on our library in its place.
    Shaderc(shaderc::Args),
    /// Regenerate the tables of crates/grammar from Khronos's JSON.
    Grammar,
    /// Install the judges, and print where they lie.
    Judges,
    #[command(hide = true)]
    Tour(bench::tour::ChildArgs),
    #[command(hide = true)]
    FirstShader { library: PathBuf, file: PathBuf, stage: String, env: String, flags: Vec<String> },
    #[command(hide = true)]
    Vulkan(vulkan::ChildArgs),
    #[command(hide = true)]
    Amd { loader: PathBuf, job: PathBuf },
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Conformance(args) => conformance::run(&args),
        Task::Check(args) => check::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Generate(args) => generate::run(&args),
        Task::Corpus => corpus::build::run(),
        Task::Damage(args) => damage::run(&args),
        Task::Dxil(args) => dxil::run(&args),
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Fxc(args) => fxc::run(&args),
        Task::Tour(args) => bench::tour::child(&args),
        Task::FirstShader { library, file, stage, env, flags } => {
            bench::shaderc::child(&library, &Invocation::new(file, &stage, &env, &flags)?)
        }
        Task::Vulkan(args) => vulkan::child(&args),
        Task::Amd { loader, job } => vulkan::statistics::child(&loader, &job),
        Task::Bless => {
            let mut cargo = std::process::Command::new(env!("CARGO"));
            cargo.args(["test", "--workspace"]);
            for test in ["files", "builder", "bytecode", "dxil", "options", "from_c"] {
                cargo.args(["--test", test]);
            }
            judges::output(cargo.env("LAPIDARY_BLESS", "1")).map(drop)
        }
        Task::Lower(args) => lower::run(&args),
        Task::Neighbours(args) => neighbours::run(&args),
        Task::OptimizerClass(args) => optimizer_class::run(&args),
        Task::Install(args) => install::run(&args),
        Task::Platforms => platforms::run(),
        Task::Pages(args) => pages::run(&args),
        Task::Piglit(args) => piglit::run(&args),
        Task::Prove(args) => prove::run(&args),
        Task::Rules(args) => rules::run(&args),
        Task::Shaderc(args) => shaderc::run(&args),
        Task::Grammar => grammar::run(),
        Task::Judges => {
            let judges = Judges::install()?;
            let version = judges::output(judges.command("spirv-val").arg("--version"))?;
            print!("{}\n{}", judges.path("bin").display(), String::from_utf8_lossy(&version));
            Ok(())
        }
    }
}
