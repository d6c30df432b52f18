//! What the runner hands to a pass, beside the module.

use std::any::Any;
use std::ptr;

use lapidary_analysis::constants::ConstantFolder;
use lapidary_analysis::dialect::{self, Foreign};
use lapidary_analysis::form::Form;
use lapidary_analysis::memory::Memory;
use lapidary_analysis::outline::Outlines;
use lapidary_ir::float::{self, FloatEnv};
use lapidary_ir::{Func, Holds, Module, Type, Value};
use lapidary_options::{Inline, Level, Options};
use smallvec::SmallVec;

use crate::{Pass, Report, Rewrite, facts};

/// What a [part of a pipeline](crate::Step::With) can change for the passes in it.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// The caller's options, unless the passes should follow others.
    pub options: &'a Options,
    /// What to optimise for. Passes read this, and not the options' own.
    pub level: Level,
    /// Which calls to inline, likewise.
    pub inline: Inline,
    /// Whether images, samplers and buffers may be passed around like any other value, as they are
    /// while HLSL is legalised.
    pub resources_are_values: bool,
}

/// The options, the analyses that all passes share, the fuel and the worklist of functions.
pub struct Context<'a> {
    /// What the passes should aim at.
    pub mode: Mode<'a>,
    /// What followed `=`, for a pass that [takes an argument](Pass::takes_argument).
    pub argument: &'a str,
    /// How far floating-point results may change.
    pub floats: FloatEnv,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    /// What rewrites must not bring into the module.
    pub foreign: Foreign,
    /// Whether the caller, or the module as it came, says that it is for OpenGL.
    pub is_for_opengl: bool,
    /// The alias analysis.
    pub memory: Memory,
    /// What each function holds.
    pub outlines: Outlines,
    /// About how many values the module came with, whatever its names and debug info. Budgets for
    /// growth are multiples of it.
    pub original_size: usize,
    /// What the run has done so far.
    pub report: Report<'a>,
    /// Whether the report keeps a log.
    pub is_recording: bool,
    pub(crate) fuel: u64,
    /// The names of the passes that must not run.
    pub(crate) disabled: &'a [String],
    /// What is known to hold.
    pub(crate) form: Form,
    pub(crate) has_progress: bool,
    /// The passes that made progress as a whole.
    pub(crate) progressed: Vec<&'static Pass>,
    not_selectable: Holds,
    float_mode: float::Mode,
    caches: Vec<Box<dyn Any>>,
    /// The functions of the round at hand. Outside a round, passes work on all.
    round: Option<Vec<Value>>,
    /// The functions of the next round.
    pending: Vec<Value>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(module: &Module, options: &'a Options) -> Self {
        let Options { level, inline, .. } = *options;
        let float_mode = options.float_mode();
        let mut cx = Self {
            mode: Mode { options, level, inline, resources_are_values: false },
            argument: "",
            floats: FloatEnv::new(module, float_mode),
            storage_only: Holds::empty(),
            foreign: Foreign::default(),
            // Now, since debug info may be all that says so, and that may be stripped.
            is_for_opengl: options.opengl || dialect::is_for_opengl(module),
            memory: Memory::new(module, options.assume_no_alias),
            outlines: Outlines::default(),
            original_size: 0,
            report: Report::default(),
            is_recording: false,
            fuel: options.fuel.unwrap_or(u64::MAX),
            disabled: &options.disabled,
            form: Form::empty(),
            has_progress: false,
            progressed: Vec::new(),
            not_selectable: Holds::empty(),
            float_mode,
            caches: Vec::new(),
            round: None,
            pending: Vec::new(),
        };
        cx.survey(module);
        cx
    }

    /// Analyses a module anew whose declarations may have changed.
    pub(crate) fn refresh(&mut self, module: &Module) {
        self.floats = FloatEnv::new(module, self.float_mode);
        self.forget_code(module);
        self.survey(module);
    }

    fn survey(&mut self, module: &Module) {
        let lowerings = &self.options().lower;
        self.foreign = match lowerings.late_rules {
            // A back end takes whatever it has not lowered.
            Some(_) => Foreign::default(),
            None => dialect::foreign(module, lowerings.explicit_offsets.is_some()),
        };
        self.storage_only = module.storage_only();
        self.not_selectable = match self.mode.resources_are_values {
            true => self.storage_only,
            false => self.storage_only | Holds::HANDLE | Holds::UNSIZED,
        };
        let instructions: usize = module.functions.values().map(|it| it.body.len()).sum();
        self.original_size = instructions * 3 / 2 + module.globals.len();
        self.pending = module.functions.values().map(|function| function.value).collect();
    }

    /// Drops what was learnt about the values of a module that has been lowered or replaced.
    pub(crate) fn forget_code(&mut self, module: &Module) {
        self.caches.clear();
        self.outlines = Outlines::default();
        self.memory = Memory::new(module, self.options().assume_no_alias);
    }

    /// The options that the passes should follow.
    #[inline]
    pub fn options(&self) -> &'a Options {
        self.mode.options
    }

    /// Draws the fuel for one rewrite, which must not happen if there is none.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, pass: &Pass, name: &'a str, module: &Module, inst: Value) -> bool {
        let op = Some(module[inst].op);
        let callee = || module.callee(inst).map(|callee| module.functions[callee].value);
        self.draw(Rewrite { pass: pass.name, name, inst: Some(inst), op, callee: None }, callee)
    }

    #[inline]
    pub(crate) fn draw(
        &mut self,
        rewrite: Rewrite<'a>,
        callee: impl FnOnce() -> Option<Value>,
    ) -> bool {
        if self.report.rewrites == self.fuel {
            return false;
        }
        self.report.rewrites += 1;
        self.report.last = Some(rewrite);
        if self.is_recording {
            self.report.log.push(Rewrite { callee: callee(), ..rewrite });
        }
        true
    }

    /// Whether another rewrite may be made.
    pub fn has_fuel(&self) -> bool {
        self.report.rewrites < self.fuel
    }

    /// Says that a pass which draws no fuel of its own has changed something, if it has.
    pub fn note_progress(&mut self, has_changed: bool) {
        self.has_progress |= has_changed;
    }

    /// Whether such a pass has said so during this run.
    pub fn has_progressed(&self, pass: &Pass) -> bool {
        self.progressed.iter().any(|&other| ptr::eq(other, pass))
    }

    /// Whether an optimisation may run: it is not disabled, what it requires holds, and it would
    /// undo nothing. The runner asks this of each pass, and a fused pass of its parts.
    #[inline]
    pub fn may_run(&mut self, pass: &Pass, module: &Module) -> bool {
        !self.is_disabled(pass)
            && !self.form.intersects(pass.undoes)
            && self.unmet(pass, module).is_empty()
    }

    #[inline]
    pub(crate) fn is_disabled(&self, pass: &Pass) -> bool {
        self.disabled.iter().any(|name| name == pass.name)
    }

    /// What a pass requires and does not get. A fact that no pass has established is tested.
    #[inline]
    pub(crate) fn unmet(&mut self, pass: &Pass, module: &Module) -> Form {
        let unknown = pass.requires - self.form;
        if unknown.is_empty() {
            return unknown;
        }
        let unmet = facts::unmet(module, &self.options().lower, unknown);
        self.form |= unknown - unmet;
        unmet
    }

    /// Tests whether the module is in a form now, whatever was established before.
    pub fn finds(&self, module: &Module, form: Form) -> bool {
        facts::unmet(module, &self.options().lower, form).is_empty()
    }

    /// The limits on folding constants.
    #[inline]
    pub fn folder(&self) -> ConstantFolder {
        let Self { floats, not_selectable, .. } = *self;
        ConstantFolder { floats, not_selectable, stays_finite: self.foreign.constants }
    }

    /// Whether a value of this type may be chosen by a `select` or a phi, be a constant, or be undefined.
    #[inline]
    pub fn is_selectable(&self, module: &Module, ty: Type) -> bool {
        !module.types.holds(ty).intersects(self.not_selectable)
    }

    /// Takes back what a pass [kept](Self::keep_cache), unless the runner has dropped it as stale.
    /// A cache is found by its type, so one of a private type is private to its pass.
    pub fn take_cache<T: Any>(&mut self) -> Option<Box<T>> {
        let position = self.caches.iter().position(|cache| (**cache).is::<T>())?;
        self.caches.swap_remove(position).downcast().ok()
    }

    /// Keeps something for the next run of the same pass, which must be right without it.
    pub fn keep_cache<T: Any>(&mut self, cache: Box<T>) {
        self.caches.push(cache);
    }

    /// The functions that a pass should work on. Each has a body.
    pub fn functions(&self, module: &Module) -> SmallVec<[Func; 8]> {
        let mut functions: SmallVec<_> = match &self.round {
            Some(round) => round.iter().filter_map(|&value| module.func(value)).collect(),
            None => module.functions.keys().collect(),
        };
        functions.retain(|&mut func| !module.functions[func].body.is_empty());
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
    pub(crate) fn start_round(&mut self) -> bool {
        let mut round = std::mem::take(&mut self.pending);
        round.sort_unstable();
        round.dedup();
        !self.round.insert(round).is_empty()
    }

    pub(crate) fn end_rounds(&mut self) {
        self.round = None;
        self.memory.forget_calls();
    }
}
