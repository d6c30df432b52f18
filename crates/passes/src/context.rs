//! What all passes of one run share.

use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Func, Holds, Module, Table, Type, Value};

use crate::lower::LateRules;
use crate::opt::forward_stores;
use crate::opt::inline::Appetite;
use crate::sweep::Concerns;
use crate::{Floats, Observer, Pass, Report, Rewrite, Settings};
use lapidary_analysis::constants::Folder;
use lapidary_analysis::dialect::{self, Foreign};
use lapidary_analysis::memory::{Groups, Memory};

pub(crate) struct Context<'a> {
    pub settings: &'a Settings,
    pub floats: FloatEnv,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    /// What a value may not hold, if it [is ordinary](Self::is_selectable).
    pub not_selectable: Holds,
    pub foreign: Foreign,
    /// Whether the caller, or the module itself, says that it is for OpenGL.
    pub is_for_opengl: bool,
    pub memory: Memory,
    /// See [`forward_stores::unreliable_groups`].
    pub unreliable: Groups,
    pub observer: Option<Observer<'a>>,
    pub is_recording: bool,
    pub appetite: Appetite,
    /// What each instruction was made of when the rules were last tried on it.
    pub rule_digests: Table<u32>,
    pub report: Report<'a>,
    /// The parts of the forward sweep that would undo a lowering.
    pub barred: Concerns,
    /// The rules to apply in place of the general ones.
    pub late: Option<&'a LateRules>,
    /// About how many values the module came with, whatever its names and debug info.
    pub original_size: usize,
    fuel: u64,
    /// The functions of the round at hand. Outside a round, passes work on all.
    round: Option<Vec<Value>>,
    /// The functions of the next round.
    pending: Vec<Value>,
}

impl<'a> Context<'a> {
    pub fn new(module: &Module, settings: &'a Settings) -> Self {
        let mode = match settings.floats {
            Floats::Exact => Mode::Exact,
            Floats::Fast => Mode::Fast,
            _ => Mode::Default,
        };
        let is_for_opengl = settings.opengl || dialect::is_for_opengl(module);
        Self {
            settings,
            // A back end takes whatever it has not lowered.
            foreign: match settings.lower.late_rules {
                Some(_) => Foreign::default(),
                None => dialect::foreign(module, settings.lower.explicit_offsets.is_some()),
            },
            is_for_opengl,
            floats: FloatEnv::new(module, mode),
            storage_only: module.storage_only(),
            not_selectable: module.storage_only() | Holds::HANDLE | Holds::UNSIZED,
            memory: Memory::new(module, settings.assume_no_alias),
            unreliable: forward_stores::unreliable_groups(module),
            rule_digests: module.table(),
            observer: None,
            is_recording: false,
            appetite: Appetite::of(settings),
            report: Report::default(),
            barred: Concerns::empty(),
            late: None,
            original_size: module.functions.values().map(|it| it.body.len()).sum::<usize>() * 3 / 2
                + module.globals.len(),
            fuel: settings.fuel.unwrap_or(u64::MAX),
            round: None,
            pending: module.functions.values().map(|function| function.value).collect(),
        }
    }

    /// Forgets what it knew of a module whose declarations have changed.
    pub fn refresh(&mut self, module: &Module) {
        *self = Self {
            report: std::mem::take(&mut self.report),
            observer: self.observer,
            is_recording: self.is_recording,
            is_for_opengl: self.is_for_opengl,
            ..Self::new(module, self.settings)
        };
    }

    /// Draws the fuel for one rewrite, which must not happen if there is none.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, pass: &Pass, name: &'a str, module: &Module, inst: Value) -> bool {
        if self.report.rewrites == self.fuel {
            return false;
        }
        self.report.rewrites += 1;
        let rewrite = Rewrite { pass: pass.name, name, inst, op: module[inst].op, callee: None };
        self.report.last = Some(rewrite);
        if self.is_recording {
            let callee = module.callee(inst).map(|callee| module.functions[callee].value);
            self.report.log.push(Rewrite { callee, ..rewrite });
        }
        true
    }

    #[inline]
    pub fn folder(&self) -> Folder {
        let Self { floats, not_selectable, .. } = *self;
        Folder { floats, not_selectable, stays_finite: self.foreign.constants }
    }

    pub fn has_fuel(&self) -> bool {
        self.report.rewrites < self.fuel
    }

    /// Whether a value of this type may be a constant, be undefined, or be chosen by a phi.
    #[inline]
    pub fn is_selectable(&self, module: &Module, ty: Type) -> bool {
        !module.types.holds(ty).intersects(self.not_selectable)
    }

    /// The functions that a pass should work on. Each has a body.
    pub fn functions(&self, module: &Module) -> Vec<Func> {
        let mut functions: Vec<_> = match &self.round {
            Some(round) => round.iter().filter_map(|&value| module.func(value)).collect(),
            None => module.functions.keys().collect(),
        };
        functions.retain(|&func| !module.functions[func].body.is_empty());
        functions
    }

    /// Asks for a function to be simplified once more.
    pub fn revisit(&mut self, module: &Module, func: Func) {
        let value = module.functions[func].value;
        if self.pending.last() != Some(&value) {
            self.pending.push(value);
        }
    }

    /// Takes up the functions that are waiting, if there are any.
    pub fn start_round(&mut self) -> bool {
        let mut round = std::mem::take(&mut self.pending);
        round.sort_unstable();
        round.dedup();
        !self.round.insert(round).is_empty()
    }

    pub fn end_rounds(&mut self) {
        self.round = None;
        self.memory.forget_calls();
    }
}
