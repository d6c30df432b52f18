//! The order of the passes, and the runner that skips and verifies them.

use lapidary_ir::{Module, verify};

use crate::context::Context;
use crate::{PASSES, Report, Settings, opt};

/// A named transformation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pass {
    /// The name of its flag, file and tests.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) run: fn(&mut Module, &mut Context),
}

/// Why a run failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings name a pass that does not exist.
    #[error("there is no pass named `{0}`")]
    UnknownPass(String),
    /// A pass left a module that does not verify.
    #[error("after `{0}`: {1}")]
    Broken(&'static str, verify::Fault),
}

/// Runs the passes that the settings ask for on a module that verifies.
pub fn run(module: &mut Module, settings: &Settings) -> Result<Report, Error> {
    let mut cx = Context::new(module, settings);
    let strip = settings.strip.then_some("strip");
    for name in strip.into_iter().chain(settings.passes.iter().flatten().map(String::as_str)) {
        let pass = PASSES.iter().find(|pass| pass.name == name);
        let pass = pass.ok_or_else(|| Error::UnknownPass(name.into()))?;
        (pass.run)(module, &mut cx);
        verify::module(module).map_err(|fault| Error::Broken(pass.name, fault))?;
    }
    let _ = (&opt::strip::PASS, cx.settings, cx.storage_only, Context::spend);
    Ok(cx.report)
}

impl Pass {
    pub(crate) fn named(name: &str) -> Result<&'static Self, Error> {
        let pass = PASSES.iter().find(|pass| pass.name == name);
        pass.copied().ok_or_else(|| Error::UnknownPass(name.into()))
    }
}
