//! `cargo xtask generate`: runs the optimiser on generated programs, for as long as asked.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use lapidary_generate::{Harness, Program, Tally, marks};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{Judges, files};
use rayon::prelude::*;

/// One seed in so many also gives a program about marks.
const MARKS_EVERY: u64 = 4;

#[derive(clap::Args)]
pub struct Args {
    /// How many programs to check.
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// The seed of the first.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Hand spirv-val the modules of one program in so many, or with 0 of none.
    #[arg(long, value_name = "N", default_value_t = 10)]
    validate: u64,
    /// Stop after so many failures.
    #[arg(long, value_name = "N", default_value = "5")]
    failures: NonZeroUsize,
    /// Print the first program, and check nothing.
    #[arg(long)]
    print: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.print {
        print!("{}", lapidary_ir::text::print(&Program::new(args.seed).module));
        return Ok(());
    }
    let tools = (args.validate > 0).then(|| SpirvTools::load(&Judges::install()?)).transpose()?;
    let folder = files::scratch("generate");
    files::clear(&folder)?;
    // The harness catches and reports panics, and repeats each many times as it shrinks.
    std::panic::set_hook(Box::new(|_| {}));

    let (bar, failed) = (ProgressBar::new(args.count), Mutex::new(0));
    let check = |seed: u64| -> Result<Tally> {
        let tools = tools.as_ref().filter(|_| seed.is_multiple_of(args.validate));
        let validate = tools.map(|tools| move |words: &[u32]| validate(tools, words));
        let validator = validate.as_ref().map(|validate| validate as _);
        let harness = Harness { validator, ..Harness::default() };
        let has_marks = seed.is_multiple_of(MARKS_EVERY);
        let (failure, summary) = match harness.check(seed) {
            Ok(_) if has_marks && let Err(failure) = marks::check(seed, harness.optimise) => {
                (failure, "a mark goes wrong".into())
            }
            Ok(tally) => return Ok(tally),
            Err(failure) => (failure.to_string(), format!("{}: {}", failure.step, failure.cause)),
        };
        let path = folder.join(format!("{seed}.lir"));
        files::write(&path, failure.as_bytes())?;
        bar.suspend(|| println!("{}: {summary}", path.display()));
        *failed.lock().unwrap() += 1;
        Ok(Tally::default())
    };
    let seeds = (0..args.count).map(|index| args.seed.wrapping_add(index));
    let seeds =
        seeds.take_while(|_| *failed.lock().unwrap() < args.failures.get()).inspect(|_| bar.inc(1));
    let tally = seeds.par_bridge().map(check).try_reduce(Tally::default, |a, b| Ok(a + b))?;
    bar.finish_and_clear();
    let failed = *failed.lock().unwrap();
    println!("{tally}");
    ensure!(failed == 0, "{failed} programs failed; `--seed N --count 1` repeats one");
    Ok(())
}

/// Validates a module for the first version of Vulkan that takes it.
fn validate(tools: &SpirvTools, words: &[u32]) -> Result<(), String> {
    let env = match words[1].to_be_bytes()[2] {
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 | 5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    tools.validate(words, env, Layout::Standard).map_err(|error| error.to_string())
}
