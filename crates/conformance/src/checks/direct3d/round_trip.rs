//! Turns containers back into SPIR-V, and holds that to the original on a device.

use anyhow::{Result, anyhow, ensure};
use lapidary_grammar::{Capability, ExecutionMode, Opcode};
use lapidary_ir::Module;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::Layout;
use lapidary_judges::translator::{self, Translator};
use lapidary_vulkan::Job;

use super::model::{Compiled, ShaderModel, Subject};
use super::{job, tessellation, varyings};
use crate::corpus::Shader;
use crate::device::baseline::{Baseline, Baselines};
use crate::device::edit::Editor;
use crate::expectations::{Exception, Status};
use crate::harness::Harness;
use crate::trap::{TIME_LIMIT, Trap};
use crate::validator::Validator;

/// The name that both translators give an entry point.
pub const ENTRY: &str = "main";

/// A shader model, and the way back from it.
pub struct RoundTrip<'a> {
    pub harness: &'a Harness<'a>,
    pub model: &'a dyn ShaderModel,
    translator: &'a Translator,
    validator: Validator<'a>,
}

impl<'a> RoundTrip<'a> {
    pub fn new(
        harness: &'a Harness,
        model: &'a dyn ShaderModel,
        translator: &'a Translator,
    ) -> Result<Self> {
        Ok(Self { harness, model, translator, validator: Validator::new(&harness.tools)? })
    }

    /// Ends the heading of a check.
    pub fn introduce(&self) {
        let (name, device) = (self.translator.name, &self.harness.runner.name);
        println!("and run through {name} {}, on {device}", translator::VERSION);
    }

    /// The valid SPIR-V that the translator makes of a container, without a word of complaint.
    pub fn translate(&self, compiled: &Compiled) -> Result<Result<Editor, Exception>> {
        let words = self.translator.translate(&compiled.bytes)?.and_then(|words| {
            let valid = self.validator.check(&words, "vulkan1.3", Layout::Scalar);
            valid.map(|()| words).map_err(|error| format!("its translation is {error}"))
        });
        match words {
            Ok(words) => Editor::new(&words, ENTRY).map(Ok),
            Err(complaint) => Ok(Err(Status::Rejected.because(complaint))),
        }
    }

    /// A module that the device cannot judge must translate all the same.
    pub fn rejection(&self, subject: &Subject) -> Result<Option<Exception>> {
        let mut rejections = subject.entries.iter().map(|it| Ok(self.translate(&it.1)?.err()));
        rejections.find_map(Result::transpose).transpose()
    }

    /// The same job for the container. All of its trials must have the same constants.
    fn translate_job(&self, subject: &Subject, mut job: Job) -> Result<Result<Job, Exception>> {
        let (stage, constants) = (&mut job.stages[0], &job.trials[0].constants);
        let compiled = match subject.specialised(self.model, &stage.entry, constants)? {
            Ok(compiled) => compiled,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut module = match self.translate(&compiled)? {
            Ok(module) => module,
            Err(rejection) => return Ok(Err(rejection)),
        };
        job::bind(self.model, &mut module, &compiled.map, job.trials.iter_mut().collect())?;
        varyings::restore(self.model, &mut module, &compiled)?;
        preserve_nans(&Editor::new(&stage.words, &stage.entry)?, &mut module);
        (stage.words, stage.entry) = (module.finish(), ENTRY.into());
        Ok(Ok(job))
    }

    /// A trap holds its own answer.
    pub fn run_trap(&self, shader: &Shader, subject: &Subject) -> Result<Option<Exception>> {
        let trap = Trap::read(&files::root().join(shader.id()))?;
        let job = match self.translate_job(subject, trap.job(subject.words))? {
            Ok(job) => job,
            Err(exception) => return Ok(Some(exception)),
        };
        let outcome = self.harness.runner.run_cached(&job, TIME_LIMIT)?;
        outcome.failure.map_or(Ok(()), |failure| Err(anyhow!(failure)))?;
        trap.check_results(&outcome.finished[0]).map(|()| None)
    }

    /// Runs the original and its containers on the same inputs. A difference is an error.
    pub fn compare(&self, module: &Module, subject: &Subject) -> Result<Option<Exception>> {
        let Baselines { entries, inconclusive: mut found } =
            Baselines::new(self.harness, module, subject.words)?;
        let run = |baseline: &mut Baseline| {
            baseline.against_translation(self.harness, |job, rig| {
                let domain = tessellation::modes(subject.words, &job.stages[0].entry)?.domain;
                let Ok(mut job) = self.translate_job(subject, job)? else { return Ok(None) };
                if let Some(domain) = domain {
                    let route = |slot| varyings::route(&rig.interface, domain, slot);
                    rig.reroute(self.harness, &mut job, &route)?;
                }
                Ok(Some(job))
            })
        };
        for mut baseline in entries {
            if self.model.clamps_levels() {
                baseline.exempt(tessellation::is_clamped);
            }
            let had_cases = baseline.cases();
            if let Some(difference) = run(&mut baseline)? {
                // The translation is valid and its accesses are robust, so the driver is at fault.
                if difference.starts_with("the driver crashed") {
                    return Ok(Some(Status::Rejected.because(difference)));
                }
                // The device may be wrong about the original. Then the interpreter is the judge.
                ensure!(baseline.trust_interpreter(), "{difference}");
                let message = match run(&mut baseline)? {
                    None => "the bytecode agrees with the interpreter, and the original does not",
                    Some(_) => "the original, the interpreter and the bytecode all differ",
                };
                found = Some(Status::Differs.because(format!("{message}\n{difference}")));
            } else if baseline.cases() < had_cases && !baseline.is_conclusive() {
                let message = "it has no bytecode to run with the constants of its inputs";
                found.get_or_insert(Status::Inconclusive.because(message));
            }
        }
        Ok(found)
    }
}

/// Direct3D keeps NaNs and infinities in arithmetic that is not `fast`, but dxil-spirv only forbids
/// contraction there. So a translation that is silent on them asks Vulkan for what the original does.
fn preserve_nans(original: &Editor, translation: &mut Editor) {
    let (capability, mode) =
        (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve);
    let says = |it: &[u32]| [capability, Capability::FloatControls2].contains(&Capability(it[0]));
    let modes = original.all(Opcode::ExecutionMode);
    let widths =
        Vec::from_iter(modes.filter_map(|it| it.strip_prefix(&[original.function, mode.0])));
    if widths.is_empty() || translation.all(Opcode::Capability).any(says) {
        return;
    }
    translation.add(Opcode::Capability, &[capability.0]);
    translation.add(Opcode::Extension, &files::words(b"SPV_KHR_float_controls\0\0"));
    for width in widths {
        translation.add(Opcode::ExecutionMode, &[translation.function, mode.0, width[0]]);
    }
}
