//! Runs the passes that the options ask for, and words what they report.

use std::collections::BTreeSet;

use lapidary_hlsl::try_legalise_hlsl;
use lapidary_ir::Module;
use lapidary_opt::{inline, inline_all};
use lapidary_options::{Inline, Level, Options};
use lapidary_pass::{Pass, Report, Role};
use lapidary_passes::{optimise, optimise_size};

use crate::error::{Error, Warning, from_passes};

/// A pass that [`Options`] can name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name, such as `fold-constants`.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Why one would run it.
    pub kind: PassKind,
}

/// What a pass is for. [`Options::disabled`] takes the name of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassKind {
    /// It makes the module better. [`Options::passes`] can list it.
    Optimisation,
    /// It changes something that reflection, a pipeline or a driver can see. [`Options::passes`] can list it.
    Effect,
    /// It removes what a machine lacks. [`Options::lower`] asks for it.
    Lowering,
}

/// Every pass.
pub fn passes() -> impl Iterator<Item = PassInfo> {
    lapidary_passes::all().map(|&Pass { name, summary, role, .. }| {
        let kind = match role {
            Role::Optimisation => PassKind::Optimisation,
            Role::Effect | Role::Preparation => PassKind::Effect,
            Role::Lowering => PassKind::Lowering,
        };
        PassInfo { name, summary, kind }
    })
}

/// The options, with these passes in place of their own.
pub(crate) fn with_passes(options: &Options, passes: &[&Pass]) -> Options {
    let mut options = options.clone();
    options.passes = Some(passes.iter().map(|pass| pass.name.into()).collect());
    options
}

pub(crate) fn optimise(module: &mut Module, options: &Options) -> Result<Vec<Warning>, Error> {
    let report = lapidary_passes::run(module, options).map_err(from_passes)?;
    Ok(warnings(module, options, report))
}

pub(crate) fn warnings(module: &Module, options: &Options, report: Report) -> Vec<Warning> {
    let unknown = report.unknown_spec.iter().map(|&key| Warning::UnknownSpec(key.into()));
    let kept = report.kept.into_iter().map(Warning::NotLowered);
    unknown.chain(kept).chain(calls_left(module, options)).collect()
}

/// The level whose whole pipeline the options run, and nothing else. spirv-opt's `-O` and `-Os` are
/// those pipelines as lists of passes, after legalising.
pub(crate) fn level(options: &Options) -> Option<Level> {
    match options.passes.as_deref() {
        None => options.has_pipeline().then_some(options.level),
        Some([first, second]) if first == try_legalise_hlsl::PASS.name => {
            let levels = [(&optimise::PASS, Level::Speed), (&optimise_size::PASS, Level::Size)];
            levels.into_iter().find(|(pass, _)| pass.name == second).map(|(_, level)| level)
        }
        Some(_) => None,
    }
}

/// Names the functions that are still called, if the options ask for none to be.
pub(crate) fn calls_left(module: &Module, options: &Options) -> Option<Warning> {
    const NAMED: usize = 5;
    let lists = |pass: &Pass| options.passes.iter().flatten().any(|name| name == pass.name);
    let inliners = [&inline::PASS, &optimise::PASS, &optimise_size::PASS];
    let inlines = || options.has_pipeline() || inliners.into_iter().any(lists);
    let inlines_all = lists(&inline_all::PASS) || (options.inline == Inline::All && inlines());
    if !inlines_all || options.fuel.is_some() {
        return None;
    }
    let all = module.functions.values().flat_map(|function| &function.body);
    let name = |callee| match module.readable(module.names[module.functions[callee].value]) {
        Some(name) => format!("`{name}`"),
        None => "a function with no name".into(),
    };
    let names: BTreeSet<_> = all.filter_map(|&inst| module.callee(inst)).map(name).collect();
    let mut list = Vec::from_iter(names.iter().take(NAMED).cloned()).join(", ");
    if names.len() > NAMED {
        list += &format!(" and {} more", names.len() - NAMED);
    }
    (!names.is_empty()).then_some(Warning::NotInlined(list))
}
