//! What an entry point does on a device before it is optimised, and comparisons with that.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::ShaderStageFlags;
use lapidary::Values;
use lapidary_grammar::{BuiltIn, ExecutionMode};
use lapidary_interp::{
    Aliasing, Check, Evidence, Floats, Interface, IoComponent, Mismatch, Options, Place, Shader,
    Stage, Trial,
};
use lapidary_ir::Module;
use lapidary_judges::files;
use lapidary_vulkan::{self as vulkan, Job};

use super::companion::Companion;
use super::rig::{Observed, Rig, Setup};
use super::sampling::Sampling;
use super::{STAGES, choose, numbers};
use crate::expectations::{Exception, Status};
use crate::harness::Harness;

/// The processor time that the driver has for an original, and for what is made of it.
const TIME_BEFORE: Duration = Duration::from_secs(60);
const TIME_AFTER: Duration = Duration::from_secs(180);
/// How many bytes a buffer has beyond the last that the original touches, to catch stray writes.
const SLACK: u64 = 256;

const NOTHING_DEPENDS: &str = "the original writes nothing that depends on its inputs";

/// One trial that the device finished twice, with the same result.
struct Case {
    trial: Trial,
    setup: Setup,
    before: Observed,
}

/// Searches for inputs that a device can be given. The runner binds no resource twice.
pub fn search(module: &Module) -> Check<'_> {
    Check::new(module, &Options { aliasing: Aliasing::Never, ..Options::default() })
}

/// The baselines of a module's compute, vertex and fragment entry points.
pub struct Baselines<'m> {
    /// Those of the entry points that ran.
    pub entries: Vec<Baseline<'m>>,
    /// Why finding no difference says nothing about some entry point.
    pub inconclusive: Option<Exception>,
}

impl<'m> Baselines<'m> {
    /// Runs the original, which is given both as a module and as the words that it was read from.
    pub fn new(harness: &Harness, module: &'m Module, words: &[u32]) -> Result<Self> {
        let (check, mut entries, mut cause) = (search(module), Vec::new(), None);
        for (entry, searched) in check.trials().filter(|(entry, _)| STAGES.contains(&entry.model)) {
            let baseline = match searched {
                Ok(trials) => Baseline::new(harness, Shader::new(module, entry), words, trials)?,
                Err(stop) => Err(anyhow!(stop.clone())),
            };
            match baseline {
                Ok(baseline) => entries.push(baseline),
                Err(error) => _ = cause.get_or_insert(error),
            }
        }
        if entries.is_empty() {
            cause.get_or_insert(anyhow!("the runner starts no shader of its stage"));
        } else if !entries.iter().all(Baseline::is_conclusive) {
            cause.get_or_insert(anyhow!(NOTHING_DEPENDS));
        }
        let lines =
            |error: anyhow::Error| error.chain().map(|it| format!("{it}\n")).collect::<String>();
        let inconclusive = cause.map(|error| Status::Inconclusive.because(lines(error)));
        Ok(Self { entries, inconclusive })
    }
}

/// An entry point's trials, and what the device made of them.
pub struct Baseline<'m> {
    shader: Shader<'m>,
    /// The stage under test comes first.
    stages: Vec<vulkan::Stage>,
    cases: Vec<Case>,
}

impl<'m> Baseline<'m> {
    /// Runs the original. The inner error says why that shows nothing.
    fn new(
        harness: &Harness,
        mut shader: Shader<'m>,
        words: &[u32],
        searched: &[Trial],
    ) -> Result<Result<Self>> {
        let (stages, setups) = match prepare(harness, &mut shader, words, searched) {
            Ok(prepared) => prepared,
            Err(doubt) => return Ok(Err(doubt)),
        };
        let mut baseline = Self { shader, stages, cases: Vec::new() };
        let twice = setups.iter().flat_map(|(_, setup)| [&setup.trial; 2]);
        let outcome = harness.runner.run_cached(&baseline.job(words, twice), TIME_BEFORE)?;
        let mut doubt = outcome.failure;
        for ((mut trial, setup), runs) in
            setups.into_iter().zip(outcome.finished.as_chunks::<2>().0)
        {
            let [before, again] = runs.each_ref().map(|changes| setup.observe(changes));
            let differs = |trial: &Trial| numbers::difference(trial, &before, &again);
            match unexplained(&mut baseline.shader, &mut trial, differs) {
                None => baseline.cases.push(Case { trial, setup, before }),
                Some(_) => doubt = Some("the original gives two results for one input".into()),
            }
        }
        Ok(match doubt.filter(|_| !baseline.is_conclusive()) {
            Some(doubt) => Err(anyhow!(doubt)),
            None => Ok(baseline),
        })
    }

    fn job<'a>(&self, words: &[u32], trials: impl Iterator<Item = &'a vulkan::Trial>) -> Job {
        let mut stages = self.stages.clone();
        stages[0].words = words.into();
        Job { extensions: Vec::new(), stages, trials: trials.cloned().collect() }
    }

    /// The name of the entry point.
    pub fn entry(&self) -> &str {
        &self.shader.entry.name
    }

    /// How many sets of inputs others are run on.
    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    /// Whether the numbers that others are held to depend on the inputs.
    pub fn is_conclusive(&self) -> bool {
        let results = self.cases.iter().filter_map(|Case { trial, before, .. }| {
            // That a fragment is kept goes without saying.
            let numbers = numbers::binding(trial, before)
                .filter(|(place, it)| (*place, it.bits) != (Place::Kept, Some(1)));
            let numbers: Vec<_> = numbers.map(|(place, datum)| (place, datum.bits)).collect();
            (!numbers.is_empty()).then(|| files::key(numbers))
        });
        results.collect::<BTreeSet<_>>().len() > 1
    }

    /// How much of the entry point its cases run.
    pub fn evidence(&self) -> Evidence {
        Evidence::of(self.cases.iter().map(|case| &case.trial))
    }

    /// Runs another module, and says how it differs.
    pub fn against(&mut self, harness: &Harness, words: &[u32]) -> Result<Option<String>> {
        self.against_in(harness, words, &Vec::from_iter(0..self.cases.len()))
    }

    /// Fixes the constants that each case sets at pipeline creation, and says how that differs.
    pub fn against_specialised(
        &mut self,
        harness: &Harness,
        prepared: &lapidary::Prepared,
    ) -> Result<Option<String>> {
        let mut cases = BTreeMap::<_, Vec<_>>::new();
        for (number, case) in self.cases.iter().enumerate() {
            cases.entry(case.trial.inputs.specialisation.clone()).or_default().push(number);
        }
        for (given, cases) in cases {
            let constants = &self.shader.interface(&given)?.specialisation;
            let values = constants.iter().fold(Values::default(), |values, (id, constants)| {
                let bits = given.get(id).unwrap_or(&constants[0].default) & constants[0].ty.mask();
                values.spec(id, format!("{bits:#x}"))
            });
            if let Some(difference) =
                self.against_in(harness, &prepared.specialize(&values)?.words, &cases)?
            {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }

    /// Runs what a back end makes of the job of each specialisation, and says how that differs.
    /// The cases for which it makes nothing are dropped.
    pub fn against_translation(
        &mut self,
        harness: &Harness,
        translate: impl Fn(Job) -> Result<Option<Job>>,
    ) -> Result<Option<String>> {
        self.cases.sort_by(|a, b| a.setup.trial.constants.cmp(&b.setup.trial.constants));
        // Direct3D has no such output: it draws every point as one pixel.
        let point_size = Place::Output(IoComponent::BuiltIn(BuiltIn::PointSize, 0));
        self.cases.iter_mut().for_each(|case| _ = case.before.remove(&point_size));
        let mut start = 0;
        while let Some(first) = self.cases.get(start) {
            let trials = self.cases[start..].iter().map(|case| &case.setup.trial);
            let alike = trials.take_while(|trial| trial.constants == first.setup.trial.constants);
            let job = self.job(&self.stages[0].words, alike);
            let cases = start..start + job.trials.len();
            match translate(job)?
                .map(|job| self.compare(harness, job, &Vec::from_iter(cases.clone())))
                .transpose()?
            {
                Some(Some(difference)) => return Ok(Some(difference)),
                Some(None) => start = cases.end,
                None => _ = self.cases.drain(cases),
            }
        }
        Ok(None)
    }

    fn against_in(
        &mut self,
        harness: &Harness,
        words: &[u32],
        cases: &[usize],
    ) -> Result<Option<String>> {
        let job = self.job(words, cases.iter().map(|&number| &self.cases[number].setup.trial));
        self.compare(harness, job, cases)
    }

    /// Runs a job that has a trial for each of these cases.
    fn compare(
        &mut self,
        harness: &Harness,
        mut job: Job,
        mut cases: &[usize],
    ) -> Result<Option<String>> {
        let mut has_finished = false;
        while !cases.is_empty() {
            let outcome = harness.runner.run_cached(&job, TIME_AFTER)?;
            for (changes, &number) in outcome.finished.iter().zip(cases) {
                let Case { trial, setup, before } = &mut self.cases[number];
                let after = setup.observe(changes);
                let differs = |trial: &Trial| numbers::difference(trial, before, &after);
                if let Some(mismatch) = unexplained(&mut self.shader, trial, differs) {
                    let how = self.describe(number, mismatch)?;
                    return Ok(Some(format!("the device computes otherwise\n{how}")));
                }
                has_finished = true;
            }
            let Some((&stopped, rest)) = cases[outcome.finished.len()..].split_first() else {
                break;
            };
            // Undefined behaviour may crash one module and spare the other. That excuses this case
            // alone, and only if another one finishes.
            let is_undefined = self.cases[stopped].trial.inputs.only.is_some();
            if !(is_undefined && outcome.crashed_or_hung()) || (rest.is_empty() && !has_finished) {
                return Ok(outcome.failure);
            }
            job.trials.drain(..cases.len() - rest.len());
            cases = rest;
        }
        Ok(None)
    }

    /// Holds others to the interpreter's numbers from here on. Gives whether the device's were others.
    pub fn trust_interpreter(&mut self) -> bool {
        let mut differed = false;
        for Case { trial, before, .. } in &mut self.cases {
            differed |= numbers::disagreement(trial, before).is_some();
            numbers::overwrite(trial, before);
        }
        differed
    }

    /// Says how the device's results differ from the interpreter's.
    pub fn against_interpreter(&mut self) -> Result<Option<String>> {
        let tests_early =
            self.shader.entry.modes.iter().any(|it| it.kind == ExecutionMode::EarlyFragmentTests);
        for number in 0..self.cases.len() {
            let (mut trial, mut before) =
                (self.cases[number].trial.clone(), self.cases[number].before.clone());
            let outputs = &self.shader.interface(&trial.inputs.specialisation)?.outputs;
            // What the attachments hold then does not follow from the shader's outputs alone.
            if outputs
                .iter()
                .any(|port| matches!(port.slot, IoComponent::BuiltIn(BuiltIn::SampleMask, _)))
            {
                before.retain(|place, _| !matches!(place, Place::Kept | Place::Output(_)));
            } else if tests_early {
                before.retain(|place, _| {
                    !matches!(place, Place::Kept | Place::Output(IoComponent::BuiltIn(..)))
                });
            }
            if let Some(mismatch) =
                unexplained(&mut self.shader, &mut trial, |it| numbers::disagreement(it, &before))
            {
                return Ok(Some(format!(
                    "the interpreter disagrees with the device\n{}",
                    self.describe(number, mismatch)?
                )));
            }
        }
        Ok(None)
    }

    fn describe(&mut self, case: usize, mismatch: Mismatch) -> Result<String> {
        let (entry, inputs) = (&self.shader.entry.name, &self.cases[case].trial.inputs);
        let faulty = if inputs.only.is_some() { ", which has undefined behaviour" } else { "" };
        let how = mismatch.describe(self.shader.interface(&inputs.specialisation)?, inputs);
        Ok(format!("in trial {case} of `{entry}`{faulty}, {how}"))
    }
}

/// The stages of a pipeline, and each trial with its form for a device.
type Prepared = (Vec<vulkan::Stage>, Vec<(Trial, Setup)>);

pub fn prepare(
    harness: &Harness,
    shader: &mut Shader,
    words: &[u32],
    searched: &[Trial],
) -> Result<Prepared> {
    let sampling = Sampling::of(shader.module);
    let trials = choose::trials(shader, searched, &sampling, harness.runner.subgroup_size)?;
    ensure!(trials.len() > 1, NOTHING_DEPENDS);
    let mut interface = shader.interface(&Default::default())?.clone();
    // lavapipe packs the cull distances after the clip distances that a stage uses. If only the
    // recording stage used the latter, it would look for the former in the wrong place.
    let writes = |built_in| {
        let mut places = trials.iter().flat_map(|trial| trial.expected.written.keys());
        places.any(
            |place| matches!(place, Place::Output(IoComponent::BuiltIn(it, _)) if *it == built_in),
        )
    };
    if writes(BuiltIn::CullDistance) && !writes(BuiltIn::ClipDistance) {
        interface
            .outputs
            .retain(|it| !matches!(it.slot, IoComponent::BuiltIn(BuiltIn::ClipDistance, _)));
    }
    let rig = Rig {
        companion: Companion::new(&harness.judges, &interface)
            .context("glslc cannot compile a stage that matches its interface")?,
        sampling,
    };
    let tested = vulkan::Stage {
        kind: kind(&interface),
        words: words.into(),
        entry: shader.entry.name.clone(),
    };
    let stages =
        [tested].into_iter().chain(rig.companion.as_ref().map(|it| it.stage.clone())).collect();

    let mut setups = Vec::new();
    for trial in trials {
        let needed = |binding| match trial.expected.measured.contains(&binding) {
            true => u64::MAX,
            false => {
                (trial.expected.reach.get(&binding).unwrap_or(&0) + SLACK).next_multiple_of(16)
            }
        };
        let setup =
            rig.setup(shader.interface(&trial.inputs.specialisation)?, &trial.inputs, needed)?;
        setups.push((trial, setup));
    }
    Ok((stages, setups))
}

fn kind(interface: &Interface) -> ShaderStageFlags {
    match interface.stage {
        Stage::Compute => ShaderStageFlags::COMPUTE,
        Stage::Vertex => ShaderStageFlags::VERTEX,
        Stage::Fragment => ShaderStageFlags::FRAGMENT,
    }
}

/// A mismatch that none of the ways in which a device may vary the original explains.
fn unexplained(
    shader: &mut Shader,
    trial: &mut Trial,
    find: impl Fn(&Trial) -> Option<Mismatch>,
) -> Option<Mismatch> {
    loop {
        let mismatch = find(trial)?;
        match trial.widen(shader, Floats::Device) {
            Ok(true) => {}
            Ok(false) => return Some(mismatch),
            // Rounding decides whether it has a result at all, so the trial binds nobody.
            Err(_) => {
                trial.expected.written.clear();
                trial.inputs.only = Some(BTreeSet::new());
                return None;
            }
        }
    }
}
