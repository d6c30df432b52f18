//! Holds other modules to what one module writes.

use std::ops::AddAssign;

use lapidary_ir::{EntryPoint, Module};
use rustc_hash::FxHashMap;

use crate::search::{Found, search};
use crate::seed::Seeder;
use crate::{Aliasing, Difference, Floats, Interface, Shader, Stop, Trial};

/// In how many trials the other module may have no result before the rest are left untried.
const MAX_FAILURES: usize = 8;

/// How a check goes about it.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Decides all inputs.
    pub seed: u64,
    /// How far floats may differ.
    pub floats: Floats,
    /// Scales the number of trials and the steps that each may take.
    pub effort: f64,
    /// Which descriptors are also tried with one memory between them.
    pub aliasing: Aliasing,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, floats: Floats::Default, effort: 1.0, aliasing: Aliasing::default() }
    }
}

/// What a check found.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The other module wrote what the original did, in every trial.
    Same(Evidence),
    /// It did not.
    Differ(Box<Counterexample>),
    /// No difference was found, but that says nothing.
    Inconclusive(Doubt),
}

/// How much a check saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// How many sets of inputs were compared.
    pub trials: usize,
    /// How many of the original's blocks ran in them.
    pub blocks_run: usize,
    /// How many blocks its entry points can reach.
    pub blocks: usize,
}

impl Evidence {
    /// What these trials of one entry point see.
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone) -> Self {
        let blocks = trials.clone().next().map_or(0, |trial| trial.expected.blocks.len());
        let ran = |&block: &usize| trials.clone().any(|trial| trial.expected.blocks[block]);
        Self { blocks_run: (0..blocks).filter(ran).count(), blocks, trials: trials.count() }
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, more: Self) {
        self.trials += more.trials;
        self.blocks_run += more.blocks_run;
        self.blocks += more.blocks;
    }
}

/// Inputs on which two modules differ.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The name of the entry point.
    pub entry: String,
    /// The original's interface, which names the inputs and outputs.
    pub interface: Interface,
    /// The inputs, and what the original writes. A buffer that ends with a run-time array may be
    /// gigabytes long, of which the original touches only its [reach](crate::Outputs::reach).
    pub trial: Trial,
    /// What the other module does instead.
    pub difference: Difference,
}

/// Why a check says nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// The original has no entry point.
    #[error("the module has no entry point")]
    NoEntryPoint,
    /// The other module lacks an entry point of the original.
    #[error("the second module has no entry point `{0}` of the same stage")]
    MissingEntryPoint(String),
    /// The original cannot be run.
    #[error("the original has no result: {0}")]
    Original(Stop),
    /// The other module cannot be run.
    #[error("the second module has no result: {0}")]
    Other(Stop),
    /// Any module that writes nothing, or the same constants, would pass.
    #[error("the original writes nothing that depends on its inputs")]
    NothingDepends,
}

/// Whether `other` computes what `original` does. Both must verify.
pub fn compare(original: &Module, other: &Module, options: &Options) -> Verdict {
    Check::new(original, options).against(other)
}

/// The trials of a module's entry points, which serve for any number of comparisons.
#[derive(Debug)]
pub struct Check<'m> {
    suites: Vec<Suite<'m>>,
    floats: Floats,
}

impl<'m> Check<'m> {
    /// Searches for trials.
    pub fn new(original: &'m Module, options: &Options) -> Self {
        let (seeder, entries) = (Seeder::new(original), &original.entry_points);
        let suites = entries
            .iter()
            .map(|entry| Suite::new(Shader::alone(original, entry), &seeder, options));
        Self { suites: suites.collect(), floats: options.floats }
    }

    /// The trials of each entry point, or why it has none.
    pub fn trials(&self) -> impl Iterator<Item = (&'m EntryPoint, Result<&[Trial], &Stop>)> {
        self.suites.iter().map(|suite| {
            let stop = suite.stop.as_ref().filter(|_| suite.trials.is_empty());
            (suite.shader.entry, stop.map_or(Ok(&suite.trials[..]), Err))
        })
    }

    /// Whether `other` computes what the original does.
    pub fn against(&mut self, other: &Module) -> Verdict {
        let (mut evidence, mut doubt) = (Evidence::default(), None);
        let entries = other.entry_points.iter().rev().map(|it| ((&it.name, it.model), it));
        let entries: FxHashMap<_, _> = entries.collect();
        for suite in &mut self.suites {
            let EntryPoint { name, model, .. } = suite.shader.entry;
            let verdict = match entries.get(&(name, *model)) {
                Some(entry) => suite.against(Shader::alone(other, entry), self.floats),
                None => Verdict::Inconclusive(Doubt::MissingEntryPoint(name.clone())),
            };
            suite.shader.rest();
            match verdict {
                Verdict::Same(more) => evidence += more,
                Verdict::Inconclusive(cause) => _ = doubt.get_or_insert(cause),
                differ => return differ,
            }
        }
        let doubt = doubt.or(self.suites.is_empty().then_some(Doubt::NoEntryPoint));
        doubt.map_or(Verdict::Same(evidence), Verdict::Inconclusive)
    }
}

/// The trials of one entry point.
#[derive(Debug)]
struct Suite<'m> {
    shader: Shader<'m>,
    trials: Vec<Trial>,
    /// Why some inputs gave no trial.
    stop: Option<Stop>,
}

impl<'m> Suite<'m> {
    fn new(mut shader: Shader<'m>, seeder: &Seeder, options: &Options) -> Self {
        let Found { mut trials, stop } = search(&mut shader, seeder, options);
        // Preparing a module for another specialisation takes time.
        trials.sort_by(|a, b| a.inputs.specialisation.cmp(&b.inputs.specialisation));
        shader.rest();
        Self { shader, trials, stop }
    }

    fn against(&mut self, mut other: Shader, floats: Floats) -> Verdict {
        let (mut doubt, mut next, mut failures) = (None, 0, 0);
        while let Some(trial) = self.trials.get_mut(next).filter(|_| failures < MAX_FAILURES) {
            match trial.judge(&mut self.shader, &mut other, floats) {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(difference))) => {
                    let interface = self
                        .shader
                        .interface(&trial.inputs.specialisation)
                        .cloned()
                        .unwrap_or_default();
                    let (entry, trial) = (self.shader.entry.name.clone(), trial.clone());
                    return Verdict::Differ(Box::new(Counterexample {
                        entry,
                        interface,
                        trial,
                        difference,
                    }));
                }
                Ok(Err(stop)) => {
                    self.stop.get_or_insert(stop);
                    self.trials.remove(next);
                    continue;
                }
                Err(stop) => (doubt, failures) = (Some(Doubt::Other(stop)), failures + 1),
            }
            next += 1;
        }
        match self.doubt().or(doubt) {
            Some(doubt) => Verdict::Inconclusive(doubt),
            None => Verdict::Same(Evidence::of(self.trials.iter())),
        }
    }

    /// Why agreement in all of its trials would say nothing.
    fn doubt(&self) -> Option<Doubt> {
        let mut results = self.trials.iter().filter_map(|trial| trial.expected.fingerprint());
        let first = results.next();
        match (&self.stop, results.any(|result| Some(result) != first)) {
            (Some(stop @ Stop::Unmodelled(_)), _) | (Some(stop), false) => {
                Some(Doubt::Original(stop.clone()))
            }
            (None, false) => Some(Doubt::NothingDepends),
            (_, true) => None,
        }
    }
}
