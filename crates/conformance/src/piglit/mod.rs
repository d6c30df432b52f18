//! `cargo xtask piglit`: runs piglit's shader tests before and after optimising.
//!
//! Mesa's developers wrote their expected results, so they judge us independently of anything that
//! we wrote. A test goes through `script`, `modernise`, `compile` and `link` to become a
//! `program`, which `runner` runs on llvmpipe. `docs/piglit.md` has the method.

mod compile;
mod constants;
mod faults;
pub(crate) mod from_source;
mod install;
mod interface;
mod link;
mod modernise;
pub(crate) mod parser_tests;
mod program;
mod runner;
mod script;
mod suite;

use anyhow::{Context, Result, ensure};
use lapidary::{Optimizer, Options};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{Judges, files};
use rayon::prelude::*;

use self::install::Piglit;
use self::program::Program;
use self::runner::{Failures, Runner};
use self::suite::{DERIVED, Suite, Test};
use crate::check::Check;
use crate::expectations::{self, Expectations, Status};
use crate::setting::{Setting, guarded, was_processed};

const ENV: &str = "opengl4.5";

/// How many failures of a setting are printed.
const SHOWN: usize = 20;

/// The options of the task.
#[derive(Default, clap::Args)]
pub struct Args {
    /// Run all the chosen tests, not the quick sample.
    #[arg(long)]
    full: bool,
    /// Run only those of all the chosen tests whose name contains this.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Optimise at these settings, not at O and Os.
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    level: Vec<Setting>,
    /// Do not run these passes.
    #[arg(long, value_delimiter = ',', value_name = "PASS")]
    disable: Vec<String>,
    /// Stop optimising each module after this many rewrites.
    #[arg(long, value_name = "N")]
    fuel: Option<u64>,
    #[command(flatten)]
    expectations: expectations::Args,
}

/// Piglit's part of `cargo xtask conformance`.
pub(crate) fn conformance(full: bool, level: &[Setting], expected: &Expectations) -> Result<()> {
    check(&Args { full, level: level.into(), ..Args::default() }, expected)
}

/// `cargo xtask piglit`.
pub fn run(args: &Args) -> Result<()> {
    let expected = Expectations::load(&args.expectations)?;
    let outcome = check(args, &expected);
    let is_complete = args.full && args.filter.is_none() && outcome.is_ok();
    let surprises = expected.finish(if is_complete { &[Check::Piglit] } else { &[] })?;
    outcome?;
    ensure!(surprises == 0, "{surprises} tests are not as expected");
    Ok(())
}

/// Fails unless every test that passes unoptimised has valid modules, and passes, optimised.
fn check(args: &Args, expected: &Expectations) -> Result<()> {
    let (judges, piglit) = (Judges::install()?, Piglit::install()?);
    let (tools, runner) = (SpirvTools::load(&judges)?, Runner::new(&piglit)?);
    let mut names = suite::choose(&piglit, args.full || args.filter.is_some())?;
    if let Some(text) = &args.filter {
        names.retain(|name| name.contains(text.trim_end_matches(DERIVED)));
    }
    let Suite { tests, unusable } = Suite::new(&names, &piglit, &judges, &tools)?;
    files::clear(&files::scratch("piglit"))?;
    write_list("unusable.tsv", &unusable)?;

    let derived = tests.iter().filter(|test| test.name.ends_with(DERIVED)).count();
    let (usable, tried) = (tests.len() - derived, names.len());
    println!(
        "piglit: {usable} of {tried} tests convert and pass unoptimised, and {derived} derived from them"
    );
    ensure!(tried > 0, "no test is selected");
    tests.iter().for_each(|test| expected.report(Check::Piglit, &test.name, None));
    for (name, cause) in &unusable {
        expected.report(Check::Piglit, name, Some(Status::Inconclusive.because(cause)));
    }
    if args.filter.is_none() {
        let sample = suite::choose(&piglit, false)?;
        let is_sampled =
            |test: &&Test| sample.iter().any(|it| it == test.name.trim_end_matches(DERIVED));
        faults::check(&runner, &tests.iter().filter(is_sampled).collect::<Vec<_>>(), expected)?;
    }

    let mut count = 0;
    for &setting in if args.level.is_empty() { &[Setting::O, Setting::Os] } else { &args.level[..] }
    {
        let mut options = setting.options();
        (options.verify, options.fuel, options.disabled) = (true, args.fuel, args.disable.clone());
        count += Level { name: setting.name(), options, tools: &tools, runner: &runner }
            .check(&tests, expected)?;
    }
    ensure!(count == 0, "{count} piglit checks failed; see {}", files::scratch("piglit").display());
    Ok(())
}

/// The check of one setting.
struct Level<'a> {
    name: &'a str,
    options: Options,
    tools: &'a SpirvTools,
    runner: &'a Runner<'a>,
}

impl Level<'_> {
    /// Prints a summary and gives the number of failures.
    fn check(&self, tests: &[Test], expected: &Expectations) -> Result<usize> {
        let optimised: Vec<_> = tests.par_iter().map(|test| self.optimise(&test.program)).collect();
        let due: Vec<_> = optimised.iter().flatten().collect();
        let mut verdicts = self.runner.run(&due, Failures::Unexpected)?.into_iter();

        let (mut failures, mut unstable) = (Vec::new(), 0);
        for (test, optimised) in tests.iter().zip(&optimised) {
            let folder = files::scratch("piglit").join(&test.name);
            let failure = match optimised {
                Err(error) => format!("{error:#}"),
                Ok(program) => match verdicts.next().expect("each program has one") {
                    Ok(()) => continue,
                    Err(_) if self.runner.alone(&test.program)?.is_err() => {
                        let cause = "it passes unoptimised only on state that another test leaves";
                        let found = Status::Inconclusive.because(cause);
                        expected.report(Check::Piglit, &test.name, Some(found));
                        unstable += 1;
                        continue;
                    }
                    Err(log) => program.write(&folder, self.name).map(|()| log)?,
                },
            };
            test.program.write(&folder, "input")?;
            failures.push((test.name.clone(), failure));
        }

        let (name, failed) = (self.name, failures.len());
        let passed = tests.len() - failed - unstable;
        println!(
            "piglit at {name}: {passed} pass, {failed} fail, {unstable} fail alone unoptimised too"
        );
        for (test, message) in failures.iter().take(SHOWN) {
            println!(
                "  {test}\n      {}",
                message.lines().take(3).collect::<Vec<_>>().join("\n      ")
            );
        }
        write_list(&format!("failures.{name}.tsv"), &failures)?;
        Ok(failed)
    }

    fn optimise(&self, program: &Program) -> Result<Program> {
        program.map(|stage, words| {
            let valid_output = || {
                let output = Optimizer::new(self.options.clone()).run(words)?;
                was_processed(&output)?;
                self.tools.validate(&output.words, ENV, Layout::Standard)?;
                Ok(output.words)
            };
            guarded(valid_output).context(stage.extension())
        })
    }
}

/// Writes tests' names and messages, a line each.
fn write_list(file: &str, rows: &[(String, String)]) -> Result<()> {
    let lines =
        rows.iter().map(|(name, message)| format!("{name}\t{}\n", message.replace('\n', " ")));
    files::write(&files::scratch("piglit").join(file), lines.collect::<String>().as_bytes())
}
