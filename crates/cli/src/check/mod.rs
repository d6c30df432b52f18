//! `lapidary check`: compares what two modules compute.

mod bisect;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use lapidary::Level;
use lapidary_interp::{Aliasing, Check, Evidence, Floats, Options, Verdict};
use lapidary_ir::Module;
use lapidary_specialise::{constants::Keys, uniforms::Paths};

use crate::ignored::EntryUse;
use crate::input::{self, InFile, InputArgs};
use crate::options::OptimizerArgs;
use crate::{output, panics};

const DIFFER: u8 = 1;
const INCONCLUSIVE: u8 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// The original: a SPIR-V, GLSL or WGSL file, or - for standard input
    original: PathBuf,
    /// What should compute the same [default: the original, optimised]
    other: Option<PathBuf>,
    /// Decides the inputs
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Try N times as many inputs, and let each run N times as long
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1000))]
    effort: u16,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

/// An error is no evidence of a difference, so it has the exit code of a doubt.
pub fn run(args: &Args) -> ExitCode {
    panics::catch(|| check(args)).unwrap_or_else(|error| {
        output::report(&error);
        INCONCLUSIVE.into()
    })
}

fn check(args: &Args) -> Result<ExitCode> {
    if args.other.is_some() {
        args.optimizer.refuse_optimising("when two shaders are given, since neither is optimised");
    }
    args.source.refuse_ignored([&args.original].into_iter().chain(&args.other), EntryUse::Chosen);
    let options = args.optimizer.options_to_check(Level::Speed, &args.source)?;
    let shader = args.source.load_and_warn(&args.original, &options)?;
    let whole = shader.module(&input::only_reading(&[])).in_file(&args.original)?;
    let outcome = panics::catch(|| compare(args, &options, whole, &shader.remaining(&options)));
    outcome.or_else(|error| shader.validate(&options).in_file(&args.original).and(Err(error)))
}

/// `settings` are the `options` less what the front end has dealt with.
fn compare(
    args: &Args,
    options: &lapidary::Options,
    whole: Module,
    settings: &lapidary::Options,
) -> Result<ExitCode> {
    let (mut original, settings) =
        (whole.clone(), lapidary_passes::for_spirv(settings).into_owned());
    fix_values(&mut original, &settings)?;
    let (other, rewrites) = match &args.other {
        Some(path) => {
            // It may have been made with these values, and have no place for them any more.
            let reading = input::only_reading(&options.spec);
            let other = args.source.load_and_warn(path, &reading)?;
            let (mut other, mut settings) =
                (other.module(&reading).in_file(path)?, options.clone());
            let (paths, keys) = (Paths::of(&other), Keys::of(&other));
            settings.uniforms.retain(|(path, _)| paths.has(&other, path));
            settings.spec.retain(|(key, _)| !keys.named(key).is_empty());
            fix_values(&mut other, &settings)?;
            (other, None)
        }
        None => {
            let (module, report) = bisect::optimise(&whole, &settings)?;
            report.kept.iter().for_each(|kept| output::say(format!("warning: {kept}")));
            (module, Some(report.rewrites))
        }
    };
    if let Some(name) = &args.source.entry {
        original.entry_points.retain(|entry| entry.name == *name);
        if original.entry_points.is_empty() {
            bail!("{} has no entry point `{name}`", args.original.display());
        }
    }
    let floats = match options.floats {
        lapidary::Floats::Exact => Floats::Exact,
        lapidary::Floats::Fast => Floats::Fast,
        _ => Floats::Default,
    };
    let aliasing =
        if options.assume_no_alias { Aliasing::IfAliased } else { Aliasing::UnlessRestrict };
    let mut check = Check::new(
        &original,
        &Options { seed: args.seed, floats, effort: args.effort.into(), aliasing },
    );
    let found = match check.against(&other) {
        Verdict::Same(Evidence { trials, blocks_run, blocks }) => {
            let share = 100 * blocks_run / blocks.max(1);
            output::print(&format!(
                "same: on {trials} sets of inputs, which ran {blocks_run} of {blocks} blocks ({share}%)\n"
            ))?;
            return Ok(ExitCode::SUCCESS);
        }
        Verdict::Inconclusive(doubt) => {
            output::print(&format!("inconclusive: {doubt}\n"))?;
            return Ok(INCONCLUSIVE.into());
        }
        Verdict::Differ(found) => found,
    };
    let inputs: String = report::inputs(&found.interface, &found.trial.inputs)
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect();
    let difference = report::difference(&found, &other);
    output::print(&format!("Inputs of `{}`:\n{inputs}\ndiffer: {difference}\n", found.entry))?;
    if let Some(rewrites) = rewrites {
        match bisect::blame(&mut check, &whole, &settings, rewrites) {
            Ok(culprit) => output::print(&format!("At fault is {culprit}\n"))?,
            Err(error) => output::report(&error.context("cannot bisect")),
        }
    }
    output::print(&format!("To repeat it: {}\n", command()))?;
    Ok(DIFFER.into())
}

/// Shaders are compared only for the values of `--spec` and `--uniform`.
fn fix_values(module: &mut Module, settings: &lapidary::Options) -> Result<()> {
    let mut values = lapidary::Options::default();
    (values.level, values.floats) = (Level::None, settings.floats);
    (values.spec, values.uniforms) = (settings.spec.clone(), settings.uniforms.clone());
    lapidary_passes::run(module, &values)?;
    Ok(())
}

/// This command. The seed decides all that a check does, so it will find the same again.
fn command() -> String {
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    format!("lapidary {}", shlex::try_join(args.iter().map(String::as_str)).unwrap_or_default())
}
