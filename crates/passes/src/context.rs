//! What all passes of one run share.

use lapidary_ir::{Holds, Module, Op, Value};

use crate::{Pass, Settings};

/// One change that a pass made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The pass.
    pub pass: &'static str,
    /// Which of its rewrites.
    pub name: &'static str,
    /// The instruction. A run with one unit less of fuel makes the same values up to here, so the
    /// module that it leaves still has this one, unless a later step of the pass had to drop it.
    pub inst: Value,
    /// What that instruction did.
    pub op: Op,
}

/// What a run did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How much fuel it used.
    pub rewrites: u64,
    /// The last rewrite.
    pub last: Option<Rewrite>,
}

pub(crate) struct Context<'a> {
    pub settings: &'a Settings,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    pub report: Report,
    fuel: u64,
}

impl<'a> Context<'a> {
    pub fn new(module: &Module, settings: &'a Settings) -> Self {
        Self {
            settings,
            storage_only: module.storage_only(),
            report: Report::default(),
            fuel: settings.fuel.unwrap_or(u64::MAX),
        }
    }

    /// Draws the fuel for one rewrite, which must not happen if there is none.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, pass: &Pass, name: &'static str, module: &Module, inst: Value) -> bool {
        if self.report.rewrites == self.fuel {
            return false;
        }
        self.report.rewrites += 1;
        self.report.last = Some(Rewrite { pass: pass.name, name, inst, op: module[inst].op });
        true
    }
}
