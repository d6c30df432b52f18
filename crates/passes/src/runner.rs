//! Runs passes: skips those that are disabled, repeats them and verifies what they leave.

use lapidary_ir::debug::Snapshot;
use lapidary_ir::{Module, verify};

use crate::context::Context;
use crate::effect::{Outcome, fix_storage_classes};
use crate::opt::inline::Appetite;
use crate::pipeline::{OPTIMISE, SPECIALISE, Step};
use crate::sweep::{self, Concerns};
use crate::{Inline, Level, PASSES, Report, Settings, lower, opt};
use lapidary_analysis::memory::Memory;
use lapidary_analysis::{dialect, size};

/// How often a [`Step::Repeat`] may run. Nearly all functions need one or two rounds.
const MAX_ROUNDS: usize = 6;

/// A named transformation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pass {
    /// The name of its flag, file and tests.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) run: Run,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    Alone(fn(&mut Module, &mut Context)),
    /// The same, for one that may refuse the module.
    Fallible(fn(&mut Module, &mut Context) -> Outcome),
    /// As a part of the forward sweep.
    Forward(Concerns),
    /// As a run of its own, with the settings changed like this.
    With(fn(&mut Settings)),
    /// For its [effect](crate::effect).
    Effect(fn(&mut Module, &Settings) -> Outcome),
    /// The same, with the argument of `name=argument`. It checks that before it looks at the module.
    EffectOf(fn(&mut Module, &Settings, &str) -> Outcome),
}

/// Why a run failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings name a pass that does not exist.
    #[error("there is no pass named `{0}`")]
    UnknownPass(String),
    /// A value does not suit its specialisation constant.
    #[error("cannot specialise: {0}")]
    Spec(String),
    /// A pass has a wrong argument, or cannot have its effect on this module.
    #[error("{0}")]
    Refused(String),
    /// The stages of a pipeline do not fit together.
    #[error("cannot link: {0}")]
    Link(String),
    /// A pass left a module that does not verify.
    #[error("after `{0}`: {1}")]
    Broken(&'static str, verify::Fault),
}

impl Pass {
    pub(crate) fn named(name: &str) -> Result<&'static Self, Error> {
        let pass = PASSES.iter().find(|pass| pass.name == name);
        pass.copied().ok_or_else(|| Error::UnknownPass(name.into()))
    }

    /// Whether it is asked for something that can be seen of the module, and not for a better one.
    pub fn has_effect(&self) -> bool {
        matches!(self.run, Run::Effect(_) | Run::EffectOf(_)) || self.name == opt::strip::PASS.name
    }

    /// The pass and the argument of `name` or `name=argument`.
    pub(crate) fn parse(item: &str) -> Result<(&'static Self, &str), Error> {
        let (name, argument) = item.split_once('=').unwrap_or((item, ""));
        match Self::named(name)? {
            pass if name == item || matches!(pass.run, Run::EffectOf(_)) => Ok((pass, argument)),
            _ => Err(Error::Refused(format!("`{name}` takes no argument"))),
        }
    }

    /// Refuses an item of a list of passes that no module could make good.
    pub fn check(item: &str) -> Result<(), Error> {
        let (Self { run: Run::EffectOf(run), .. }, argument) = Self::parse(item)? else {
            return Ok(());
        };
        run(&mut Module::default(), &Settings::default(), argument).map_err(Error::Refused)
    }
}

/// Runs the passes that the settings ask for on a module that verifies.
pub fn run<'a>(module: &mut Module, settings: &'a Settings) -> Result<Report<'a>, Error> {
    run_with_steps(module, settings, None, OPTIMISE)
}

/// [`run`], for a module that was optimised before its constants were given.
pub fn run_prepared<'a>(module: &mut Module, settings: &'a Settings) -> Result<Report<'a>, Error> {
    run_with_steps(module, settings, None, SPECIALISE)
}

/// Is told the name of each step that has run, the module that it left, and the report so far.
pub type Observer<'a> = &'a dyn Fn(&'static str, &Module, &Report);

/// [`run`], with someone watching. The report then has a log.
pub fn run_observed<'a>(
    module: &mut Module,
    settings: &'a Settings,
    observer: Option<Observer<'a>>,
) -> Result<Report<'a>, Error> {
    run_with_steps(module, settings, observer, OPTIMISE)
}

fn run_with_steps<'a>(
    module: &mut Module,
    settings: &'a Settings,
    observer: Option<Observer<'a>>,
    steps: &[Step],
) -> Result<Report<'a>, Error> {
    crate::check(settings)?;
    if crate::may_be_illegal(settings) || module.header.is_from_dxc() {
        fix_storage_classes::run(module, settings).map_err(Error::Refused)?;
    }
    // Before `strip`, which takes the constants' names away.
    let unknown_spec =
        if settings.specialises() { opt::specialise::apply(module, settings)? } else { Vec::new() };
    // After that, since a constant may size an array of the block.
    crate::uniforms::apply(module, &settings.uniforms)?;
    // Debug info may be all that says so.
    let was_for_opengl = settings.strip && dialect::is_for_opengl(module);
    if settings.strip {
        run_passes(module, &mut Context::new(module, settings), &[&opt::strip::PASS], "")?;
    }
    let has_passes = settings.passes.is_some() || settings.drop_unused_members;
    if !has_passes && settings.level == Level::None && settings.lower.is_empty() {
        return Ok(Report { unknown_spec, ..Report::default() });
    }
    let mut cx = Context::new(module, settings);
    cx.is_for_opengl |= was_for_opengl;
    (cx.observer, cx.is_recording) = (observer, observer.is_some());
    if settings.has_pipeline() && crate::is_illegal_hlsl(module) {
        run_passes(module, &mut cx, &[&opt::try_legalise_hlsl::PASS], "")?;
    }
    match &settings.passes {
        Some(names) => {
            let has_more = settings.drop_unused_members || !settings.lower.is_empty();
            for (done, name) in (1..).zip(names) {
                let (pass, argument) = Pass::parse(name)?;
                run_passes(module, &mut cx, &[pass], argument)?;
                if matches!(pass.run, Run::With(_)) && (has_more || done < names.len()) {
                    cx.refresh(module);
                }
            }
        }
        None if settings.level == Level::None => {}
        None => run_steps(module, &mut cx, steps)?,
    }
    if settings.drop_unused_members {
        run_passes(module, &mut cx, &[&opt::drop_unused_members::PASS], "")?;
    }
    if !settings.lower.is_empty() {
        lower::run(module, &mut cx)?;
    }
    Ok(Report { unknown_spec, ..cx.report })
}

pub(crate) fn run_steps(
    module: &mut Module,
    cx: &mut Context,
    steps: &[Step],
) -> Result<(), Error> {
    for step in steps {
        match *step {
            Step::Run(pass) => run_passes(module, cx, &[pass], "")?,
            Step::Forward(passes) => run_passes(module, cx, passes, "")?,
            Step::Repeat(steps) | Step::Once(steps) => {
                for _ in 0..if matches!(step, Step::Once(_)) { 1 } else { MAX_ROUNDS } {
                    if !cx.start_round() {
                        break;
                    }
                    run_steps(module, cx, steps)?;
                }
                cx.end_rounds();
            }
            Step::Trial(appetite, steps) => try_steps(module, cx, appetite, steps)?,
        }
    }
    Ok(())
}

fn try_steps(
    module: &mut Module,
    cx: &mut Context,
    appetite: Appetite,
    steps: &[Step],
) -> Result<(), Error> {
    let has_calls = module.functions.len() > module.entry_points.len();
    if (cx.settings.level, cx.settings.inline) != (Level::Size, Inline::Auto)
        || !has_calls
        || !cx.has_fuel()
    {
        return Ok(());
    }
    let (mut trial, told) = (module.clone(), (cx.report.log.len(), cx.report.kept_loads.len()));
    let usual = std::mem::replace(&mut cx.appetite, appetite);
    let observer = cx.observer.take();
    run_steps(&mut trial, cx, steps)?;
    (cx.appetite, cx.observer) = (usual, observer);
    // One that ran out of fuel is kept, so that a bisection sees each rewrite as it is made.
    if size::of_code(&trial) < size::of_code(module) || !cx.has_fuel() {
        *module = trial;
    } else {
        cx.rule_digests.clear();
        cx.report.log.truncate(told.0);
        cx.report.kept_loads.truncate(told.1);
        cx.memory = Memory::new(module, cx.settings.assume_no_alias);
    }
    observer.inspect(|observe| observe("a trial of more inlining", module, &cx.report));
    Ok(())
}

/// Runs one pass, or several that are parts of the forward sweep.
fn run_passes(
    module: &mut Module,
    cx: &mut Context,
    passes: &[&'static Pass],
    argument: &str,
) -> Result<(), Error> {
    let (settings, mut concerns) = (cx.settings, Concerns::empty());
    let before = Snapshot::take(module);
    for pass in passes.iter().filter(|pass| !settings.disabled.iter().any(|it| it == pass.name)) {
        match pass.run {
            Run::Alone(run) => run(module, cx),
            Run::Fallible(run) => run(module, cx).map_err(Error::Refused)?,
            Run::Forward(concern) => concerns |= concern - cx.barred,
            Run::With(change) => return run_with(module, cx, change),
            Run::Effect(run) => run(module, settings).map_err(Error::Refused)?,
            Run::EffectOf(run) => run(module, settings, argument).map_err(Error::Refused)?,
        }
        if matches!(pass.run, Run::Effect(_) | Run::EffectOf(_)) {
            cx.refresh(module);
        }
    }
    if !concerns.is_empty() {
        sweep::run(module, cx, concerns);
    }
    before.into_iter().for_each(|before| before.follow(module));
    let name = if let [pass] = passes { pass.name } else { "the forward sweep" };
    cx.observer.inspect(|observe| observe(name, module, &cx.report));
    if settings.verify {
        verify::module(module).map_err(|fault| Error::Broken(name, fault))?;
    }
    Ok(())
}

fn run_with(module: &mut Module, cx: &mut Context, change: fn(&mut Settings)) -> Result<(), Error> {
    let mut settings = cx.settings.clone();
    // What comes before all passes has been done, and what comes after them will be.
    settings.lower = lower::Lowerings::default();
    (settings.strip, settings.freeze_spec_constants) = (false, false);
    (settings.drop_unused_members, settings.opengl) = (false, cx.is_for_opengl);
    (settings.spec, settings.uniforms, settings.before_legalisation) = Default::default();
    settings.fuel = settings.fuel.map(|fuel| fuel - cx.report.rewrites);
    change(&mut settings);
    cx.report.rewrites += run_observed(module, &settings, cx.observer)?.rewrites;
    Ok(())
}
