//! Takes a module through a pipeline.

use lapidary_analysis::calls::instructions;
use lapidary_analysis::form::Form;
use lapidary_ir::debug::Snapshot;
use lapidary_ir::{Module, verify};
use lapidary_options::Options;

use crate::{Body, Context, Error, Pass, Report, Rewrite, Role, Step, facts};

/// Is told the name of each pass that has run, the module that it left, and the report so far.
pub type Observer<'a> = &'a dyn Fn(&'static str, &Module, &Report);

/// Whether a step made progress, unless it failed.
type Progress = Result<bool, Error>;

/// Runs passes on one module. Passes see only its [`Context`], so none can run another.
pub struct Runner<'a> {
    cx: Context<'a>,
    options: &'a Options,
    observer: Option<Observer<'a>>,
    /// Whether the module may have changed in ways that the context's analyses do not follow.
    is_stale: bool,
    /// The facts to which a lowering has reported an exception.
    waived: Form,
}

impl<'a> Runner<'a> {
    /// A runner for a module that verifies. With an observer, the report keeps a log.
    pub fn new(module: &Module, options: &'a Options, observer: Option<Observer<'a>>) -> Self {
        let mut cx = Context::new(module, options);
        cx.is_recording = observer.is_some();
        Self { cx, options, observer, is_stale: false, waived: Form::empty() }
    }

    /// What the passes did, and the form that they left.
    pub fn finish(self, module: &Module) -> Report<'a> {
        // What the back end requires may hold unaided, and a later pass may have broken it.
        let trusted = if self.options.verify { self.waived & self.cx.form } else { self.cx.form };
        let tested = self.options.required - trusted;
        let form = (self.cx.form | tested) - facts::unmet(module, &self.options.lower, tested);
        Report { form, ..self.cx.report }
    }

    /// Runs a pipeline, and gives whether it made progress.
    pub fn run(&mut self, module: &mut Module, steps: &[Step]) -> Progress {
        steps.iter().try_fold(false, |before, step| Ok(self.step(module, step)? | before))
    }

    fn step(&mut self, module: &mut Module, step: &Step) -> Progress {
        match *step {
            Step::Run(pass) => self.run_pass(module, pass, ""),
            Step::All(steps) => self.run(module, steps),
            Step::If(holds, then, otherwise) => {
                self.run(module, if holds(module, &self.cx) { then } else { otherwise })
            }
            Step::When(holds, steps) => Ok(holds(module, &self.cx) && self.run(module, steps)?),
            Step::Then(first, second) => {
                Ok(self.run(module, first)? && (self.run(module, second)? | true))
            }
            Step::FirstOf(steps) => {
                steps.iter().try_fold(false, |before, step| Ok(before || self.step(module, step)?))
            }
            Step::Rounds(limit, steps) => self.rounds(module, limit, steps),
            Step::While(limit, steps) => {
                let (last, rest) = steps.split_last().expect("a loop has a step");
                let mut progress = false;
                for _ in 0..limit {
                    progress |= self.run(module, rest)?;
                    if !self.step(module, last)? {
                        break;
                    }
                    progress = true;
                }
                Ok(progress)
            }
            Step::Shrinking(steps) => {
                let before = instructions(module).count();
                self.run(module, steps)?;
                Ok(instructions(module).count() < before)
            }
            Step::With(change, steps) => {
                let outer = self.cx.mode;
                change(&mut self.cx.mode);
                self.cx.refresh(module);
                self.is_stale = false;
                let progress = self.run(module, steps);
                (self.cx.mode, self.is_stale) = (outer, true);
                progress
            }
            Step::Trial { name, steps, is_better } => self.trial(module, name, steps, is_better),
        }
    }

    fn rounds(&mut self, module: &mut Module, limit: usize, steps: &[Step]) -> Progress {
        self.refresh_if_stale(module);
        let mut progress = false;
        for _ in 0..limit {
            if !self.cx.start_round() {
                break;
            }
            progress |= self.run(module, steps).inspect_err(|_| self.cx.end_rounds())?;
        }
        self.cx.end_rounds();
        Ok(progress)
    }

    fn trial(
        &mut self,
        module: &mut Module,
        name: &'static str,
        steps: &[Step],
        is_better: fn(&Module, &Module) -> bool,
    ) -> Progress {
        let (mut copy, form, observer) = (module.clone(), self.cx.form, self.observer.take());
        let (logged, kept_loads) = (self.cx.report.log.len(), self.cx.report.kept_loads.len());
        let outcome = self.run(&mut copy, steps);
        self.observer = observer;
        let is_kept = match outcome {
            // One that ran out of fuel is kept, so that a bisection sees each rewrite as it is made.
            Ok(_) => !self.cx.has_fuel() || is_better(&copy, module),
            Err(Error::Refused(_)) => false,
            Err(error) => return Err(error),
        };
        if is_kept {
            *module = copy;
        } else {
            self.cx.report.log.truncate(logged);
            self.cx.report.kept_loads.truncate(kept_loads);
            self.cx.form = form;
            self.cx.forget_code(module);
        }
        self.observe(name, module);
        Ok(is_kept)
    }

    /// Runs one pass with its argument, unless it is to be skipped, and gives whether it made progress.
    pub fn run_pass(
        &mut self,
        module: &mut Module,
        pass: &'static Pass,
        argument: &'a str,
    ) -> Progress {
        if !(pass.is_wanted)(self.options) || !self.admit(module, pass)? {
            return Ok(false);
        }
        self.cx.argument = argument;
        let kept = self.cx.report.kept.len();
        let progress = match (pass.body, pass.role) {
            (Body::Steps(steps), Role::Optimisation) => return self.run(module, steps),
            (Body::Steps(steps), _) => self.run_as_one(module, steps)?,
            (Body::Function(run), role) => {
                if matches!(role, Role::Optimisation | Role::Lowering) {
                    self.refresh_if_stale(module);
                }
                let (before, rewrites) = (Snapshot::take(module), self.cx.report.rewrites);
                run(module, &mut self.cx).map_err(Error::Refused)?;
                before.into_iter().for_each(|before| before.follow(module));
                let has_noted = std::mem::take(&mut self.cx.has_progress);
                if has_noted && !self.cx.has_progressed(pass) {
                    self.cx.progressed.push(pass);
                }
                match role {
                    Role::Optimisation => {}
                    Role::Lowering => self.cx.forget_code(module),
                    Role::Effect | Role::Preparation => self.is_stale = true,
                }
                has_noted || self.cx.report.rewrites > rewrites
            }
        };
        self.cx.form = self.cx.form.then(pass.establishes);
        if self.cx.report.kept.len() > kept {
            self.waived |= pass.establishes;
        }
        self.observe(pass.name, module);
        if self.options.verify {
            self.verify(module, pass)?;
        }
        Ok(progress)
    }

    /// Decides whether a pass runs, and draws the fuel of one that happens whole.
    fn admit(&mut self, module: &Module, pass: &Pass) -> Result<bool, Error> {
        let (cx, name) = (&mut self.cx, pass.name);
        if pass.role == Role::Optimisation {
            return Ok(cx.may_run(pass, module));
        }
        let is_required = match pass.role {
            // The passes after it would be skipped, and the module would stay invalid.
            Role::Preparation => !pass.establishes.is_empty(),
            _ => pass.establishes.intersects(self.options.required),
        };
        if cx.is_disabled(pass) && is_required {
            return Err(Error::Refused(format!(
                "`{name}` cannot be disabled: the target needs it"
            )));
        } else if cx.is_disabled(pass) {
            return Ok(false);
        }
        let draws_fuel = !is_required && pass.role != Role::Preparation;
        if draws_fuel && !cx.has_fuel() {
            return Ok(false);
        }
        let (unmet, undone) = (cx.unmet(pass, module), cx.form & pass.undoes);
        if unmet.is_empty() && undone.is_empty() {
            let whole = Rewrite { pass: name, name: "whole", inst: None, op: None, callee: None };
            Ok(!draws_fuel || cx.draw(whole, || None))
        } else if pass.establishes.is_empty() && pass.role == Role::Lowering {
            Ok(false)
        } else if undone.is_empty() {
            Err(Error::Refused(format!("`{name}` needs a module that has {unmet}")))
        } else {
            Err(Error::Refused(format!("`{name}` cannot run once a module has {undone}")))
        }
    }

    /// Runs steps that nothing may skip, and that leave no trace in the report.
    fn run_as_one(&mut self, module: &mut Module, steps: &[Step]) -> Progress {
        use std::mem::{replace, take};
        let (cx, observer) = (&mut self.cx, self.observer.take());
        let outer = (take(&mut cx.report), take(&mut cx.disabled), replace(&mut cx.fuel, u64::MAX));
        let progress = self.run(module, steps);
        (self.cx.report, self.cx.disabled, self.cx.fuel) = outer;
        self.observer = observer;
        progress
    }

    fn refresh_if_stale(&mut self, module: &Module) {
        if std::mem::take(&mut self.is_stale) {
            self.cx.refresh(module);
        }
    }

    fn observe(&self, name: &'static str, module: &Module) {
        self.observer.inspect(|observe| observe(name, module, &self.cx.report));
    }

    fn verify(&self, module: &Module, pass: &Pass) -> Result<(), Error> {
        verify::module(module).map_err(|fault| Error::Broken(pass.name, fault))?;
        match facts::unmet(module, &self.options.lower, pass.establishes - self.waived) {
            unmet if unmet.is_empty() => Ok(()),
            unmet => Err(Error::NotEstablished(pass.name, unmet)),
        }
    }
}
