//! Searches for inputs that reach a shader's code.
//!
//! Each attempt draws inputs afresh, or changes a part of an earlier attempt's. The likeliest to be
//! changed are those that ran a block that few others did.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use lapidary_ir::{Effect, Module, Op};

use crate::seed::{Seeder, Seeds};
use crate::{Inputs, Interface, Options, Shader, Stage, Stop, Trial, aliasing};

/// The steps that a search may take, for each unit of effort.
const BUDGET: u64 = 12_000_000;
/// The most attempts, for each unit of effort.
const ATTEMPTS: u64 = 600;
/// Until so many trials have written something, the budget is [`EXTRA`] times as large.
const ENOUGH: u64 = 24;
const EXTRA: u64 = 8;
/// How many invocations of a dispatch run, if none of them needs another.
const SAMPLED_INVOCATIONS: u32 = 8;

/// What a search found.
#[derive(Debug, Default)]
pub struct Found {
    pub trials: Vec<Trial>,
    /// Why some inputs gave no trial. Something that is not modelled outweighs the rest.
    pub stop: Option<Stop>,
}

/// For each block, the attempts that ran it.
#[derive(Default)]
struct Coverage {
    /// Those that went on to write something.
    writing: Vec<Vec<usize>>,
    /// The others, which may be a small change away from doing so.
    silent: Vec<Vec<usize>>,
}

impl Coverage {
    fn add(&mut self, attempt: usize, blocks: &[bool], writes: bool) {
        self.writing.resize(blocks.len(), Vec::new());
        self.silent.resize(blocks.len(), Vec::new());
        let attempts = if writes { &mut self.writing } else { &mut self.silent };
        attempts
            .iter_mut()
            .zip(blocks)
            .filter(|(_, ran)| **ran)
            .for_each(|(it, _)| it.push(attempt));
    }

    /// One of the attempts that ran a block, where a block that fewer have run is likelier.
    fn parent(&self, rng: &mut Rng) -> Option<usize> {
        let best =
            self.writing.iter().zip(&self.silent).map(|(a, b)| if a.is_empty() { b } else { a });
        let mut blocks = best.filter(|attempts| !attempts.is_empty());
        let weight = |attempts: &Vec<usize>| 1.0 / (attempts.len() * attempts.len()) as f64;
        let mut ticket = rng.f64() * blocks.clone().map(weight).sum::<f64>();
        let block = blocks.find(|attempts| {
            ticket -= weight(attempts);
            ticket < 0.0
        });
        rng.choice(block?).copied()
    }
}

pub fn search(shader: &mut Shader, seeder: &Seeder, options: &Options) -> Found {
    let mut found = Found::default();
    let defaults = match shader.interface(&BTreeMap::new()) {
        Ok(interface) => interface.clone(),
        Err(stop) => return Found { stop: Some(stop), ..found },
    };
    let [budget, attempts] =
        [BUDGET, ATTEMPTS].map(|most| (most as f64 * options.effort).ceil() as u64);
    let (mut rng, cooperates) = (Rng::with_seed(options.seed), cooperates(shader.module));
    let (mut corpus, mut coverage) = (Vec::<Seeds>::new(), Coverage::default());
    let (mut limit, mut writing, mut cut_short) = (budget / 64, 0, 0);
    for attempt in 0..attempts {
        if shader.steps > budget * if writing < ENOUGH { EXTRA } else { 1 } {
            break;
        }
        let seeds = match coverage.parent(&mut rng).filter(|_| attempt >= 12 && rng.u8(..4) > 0) {
            Some(parent) => corpus[parent].changed(rng.u64(..), 2 << rng.u32(..4)),
            None => Seeds::new(rng.u64(..)),
        };
        // A specialisation may make no sense, as with a workgroup of size 0.
        let Ok(mut inputs) = seeder.inputs(shader, &defaults, &seeds) else { continue };
        let Ok(interface) = shader.interface(&inputs.specialisation) else { continue };
        thin(interface, cooperates, &mut rng, &mut inputs);
        shader.steps += inputs.drawn() / 4;
        let trial = Trial::new(shader, inputs, limit);
        let writes = trial.as_ref().is_ok_and(|trial| trial.expected.fingerprint().is_some());
        writing += u64::from(writes);
        if matches!(trial, Err(Stop::StepLimit)) {
            // Most long runs come of a large count, but some shaders have no short ones.
            cut_short += 1;
            if cut_short > 3 + writing / 2 && limit < budget / 2 {
                (limit, cut_short) = (2 * limit, 0);
            }
        } else {
            coverage.add(corpus.len(), &shader.blocks, writes);
            corpus.push(seeds);
        }
        match trial {
            Ok(trial) => found.trials.push(trial),
            Err(stop @ Stop::Unmodelled(_)) => found.stop = Some(stop),
            Err(stop) => _ = found.stop.get_or_insert(stop),
        }
    }
    let aliased = aliasing::trials(
        shader,
        &found.trials,
        options.aliasing,
        &mut rng,
        [attempts, budget].map(|it| it / 4),
    );
    found.trials.extend(aliased);
    found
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
    let [lanes, groups] =
        [interface.workgroup, inputs.size].map(|size| size.iter().product::<u32>());
    // Most shaders have work for the first invocations only, if their sizes are small.
    let mut early = |count: u32| rng.u32(..count) >> rng.u32(..=count.ilog2());
    let present: BTreeSet<u32> = if cooperates {
        let groups =
            [early(groups), early(groups)].into_iter().take(if lanes > 32 { 1 } else { 2 });
        groups.flat_map(|group| group * lanes..(group + 1) * lanes).collect()
    } else {
        // Those of one workgroup run in lockstep, and so cost less.
        let groups = [early(groups), early(groups)];
        (0..SAMPLED_INVOCATIONS)
            .map(|index| groups[index as usize % 2] * lanes + early(lanes))
            .collect()
    };
    inputs.only = Some(present);
}
