//! Searches for inputs that reach a module's code, and holds other modules to what it writes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use lapidary_ir::{Effect, EntryPoint, Module, Op};

use crate::seed::Recipe;
use crate::{Difference, Floats, Inputs, Interface, Seeder, Shader, Stage, Stop, Trial};

/// The steps that the search may take for each unit of effort.
const BUDGET: u64 = 6_000_000;
/// The most trials for each unit of effort.
const TRIALS: usize = 400;
/// How many invocations of a dispatch run, if none of them needs another.
const SAMPLED_INVOCATIONS: u32 = 12;

/// How a check goes about it.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Decides all inputs.
    pub seed: u64,
    /// How far floats may differ.
    pub floats: Floats,
    /// Scales the number of trials and the steps that each may take.
    pub effort: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, floats: Floats::Default, effort: 1.0 }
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

/// Inputs on which two modules differ.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The name of the entry point.
    pub entry: String,
    /// The original's interface, which names the inputs and outputs.
    pub interface: Interface,
    /// The inputs, and what the original writes.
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
            .map(|entry| Suite::search(Shader::new(original, entry), &seeder, options));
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
        for suite in &mut self.suites {
            match suite.against(other, self.floats) {
                Verdict::Same(more) => {
                    evidence.trials += more.trials;
                    evidence.blocks_run += more.blocks_run;
                    evidence.blocks += more.blocks;
                }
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
    /// Why some inputs gave no trial. Something that is not modelled outweighs the rest.
    stop: Option<Stop>,
}

impl<'m> Suite<'m> {
    /// Draws inputs afresh, or changes some of those that ran a block that few others did.
    fn search(shader: Shader<'m>, seeder: &Seeder, options: &Options) -> Self {
        let mut suite = Self { shader, trials: Vec::new(), stop: None };
        let defaults = match suite.shader.interface(&BTreeMap::new()) {
            Ok(interface) => interface.clone(),
            Err(stop) => return Self { stop: Some(stop), ..suite },
        };
        let (budget, mut rng) =
            ((BUDGET as f64 * options.effort) as u64, Rng::with_seed(options.seed));
        let (mut recipes, mut runs) = (Vec::<Recipe>::new(), Vec::<Vec<usize>>::new());
        let cooperates = cooperates(suite.shader.module);
        for _ in 0..(TRIALS as f64 * options.effort).ceil() as usize {
            // Where trials are hard to come by, the search goes on for longer.
            let patience = if suite.trials.len() < 8 { 4 } else { 1 };
            if suite.shader.steps > budget * patience {
                break;
            }
            let recipe =
                match rare(&runs, &mut rng).filter(|_| recipes.len() >= 8 && rng.u8(..4) > 0) {
                    Some(parent) => recipes[parent].changed(rng.u64(..), 2 << rng.u32(..4)),
                    None => Recipe::new(rng.u64(..)),
                };
            let trial =
                seeder.cook(&mut suite.shader, &defaults, &recipe).and_then(|mut inputs| {
                    thin(
                        suite.shader.interface(&inputs.specialisation)?,
                        cooperates,
                        &mut rng,
                        &mut inputs,
                    );
                    suite.shader.steps += inputs.drawn() / 4;
                    Ok(Trial::new(&mut suite.shader, inputs, budget * patience / 16))
                });
            match trial {
                Ok(Ok(trial)) => {
                    runs.resize(trial.expected.blocks.len(), Vec::new());
                    let ran = runs.iter_mut().zip(&trial.expected.blocks).filter(|(_, ran)| **ran);
                    ran.for_each(|(runs, _)| runs.push(recipes.len()));
                    recipes.push(recipe);
                    suite.trials.push(trial);
                }
                Ok(Err(stop @ Stop::Unmodelled(_))) => suite.stop = Some(stop),
                Ok(Err(stop)) => _ = suite.stop.get_or_insert(stop),
                // This specialisation makes no sense, as with a workgroup of size 0.
                Err(_) => {}
            }
        }
        // Preparing a module for another specialisation takes time.
        suite.trials.sort_by(|a, b| a.inputs.specialisation.cmp(&b.inputs.specialisation));
        suite
    }

    fn against(&mut self, module: &Module, floats: Floats) -> Verdict {
        let EntryPoint { name, model, .. } = self.shader.entry;
        let Some(entry) =
            module.entry_points.iter().find(|it| (&it.name, &it.model) == (name, model))
        else {
            return Verdict::Inconclusive(Doubt::MissingEntryPoint(name.clone()));
        };
        let (mut other, mut doubt, mut next) = (Shader::new(module, entry), None, 0);
        let mut failures = 0;
        while let Some(trial) = self.trials.get_mut(next).filter(|_| failures < 8) {
            match trial.judge(&mut self.shader, &mut other, floats) {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(difference))) => {
                    let interface = self
                        .shader
                        .interface(&trial.inputs.specialisation)
                        .cloned()
                        .unwrap_or_default();
                    let (entry, trial) = (name.clone(), trial.clone());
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
        self.doubt().or(doubt).map_or_else(|| Verdict::Same(self.evidence()), Verdict::Inconclusive)
    }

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

    fn evidence(&self) -> Evidence {
        let blocks = self.trials.first().map_or(0, |trial| trial.expected.blocks.len());
        let ran = |&block: &usize| self.trials.iter().any(|trial| trial.expected.blocks[block]);
        Evidence { trials: self.trials.len(), blocks_run: (0..blocks).filter(ran).count(), blocks }
    }
}

/// One of the trials that ran a block, where a block that fewer have run is likelier.
fn rare(runs: &[Vec<usize>], rng: &mut Rng) -> Option<usize> {
    let weight = |runs: &Vec<usize>| {
        if runs.is_empty() { 0.0 } else { 1.0 / (runs.len() * runs.len()) as f64 }
    };
    let mut ticket = rng.f64() * runs.iter().map(weight).sum::<f64>();
    let block = runs.iter().find(|runs| {
        ticket -= weight(runs);
        ticket < 0.0
    });
    rng.choice(block?).copied()
}

/// Whether the invocations of a workgroup may need each other.
fn cooperates(module: &Module) -> bool {
    let mut ops =
        module.functions.values().flat_map(|function| &function.body).map(|&inst| module[inst].op);
    ops.any(|op| op == Op::ControlBarrier || op.effect() == Effect::Convergent)
}

/// Leaves out most of a dispatch: many small trials reach more code than a few large ones.
fn thin(interface: &Interface, cooperates: bool, rng: &mut Rng, inputs: &mut Inputs) {
    inputs.tiled = true;
    if interface.stage != Stage::Compute {
        return;
    }
    let (lanes, groups) =
        (interface.workgroup.iter().product::<u32>(), inputs.size.iter().product::<u32>());
    let present: BTreeSet<u32> = if cooperates {
        let groups =
            [rng.u32(..groups), rng.u32(..groups)].into_iter().take(if lanes > 32 { 1 } else { 2 });
        groups.flat_map(|group| group * lanes..(group + 1) * lanes).collect()
    } else {
        // Most shaders have work for the first invocations only, if their sizes are small.
        let early = |rng: &mut Rng, count: u32| rng.u32(..count) >> rng.u32(..=count.ilog2());
        (0..SAMPLED_INVOCATIONS).map(|_| early(rng, groups) * lanes + early(rng, lanes)).collect()
    };
    inputs.only = Some(present);
}
