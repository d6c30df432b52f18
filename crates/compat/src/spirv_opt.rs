//! Turns a list of spirv-opt's options into the library's, and runs a module with them.

use std::time::Instant;

use lapidary::{Level, Optimizer, Options, Prepared, Warning};

use crate::flags::threshold;
use crate::{Environment, Flag, Meaning, Validator, Value};

/// spirv-opt, with the options that it has been given so far.
#[derive(Clone, Debug, Default)]
pub struct SpirvOpt {
    /// The optimiser's options, but for its passes.
    pub options: Options,
    /// What the module is for, if that was said.
    pub environment: Option<Environment>,
    /// Whether to refuse only what cannot be read at all.
    pub skips_validation: bool,
    /// What to allow otherwise.
    pub validator: Validator,
    pub(crate) prints_all: bool,
    pub(crate) reports_time: bool,
    /// Each option that runs passes, with those.
    steps: Vec<(&'static str, Vec<String>)>,
}

/// Something to tell the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A warning.
    Warning(String),
    /// What `--print-all` or `--time-report` asked for.
    Report(String),
}

impl SpirvOpt {
    /// Adds an option that runs passes or controls the run, such as `-O` or `--target-env=spv1.3`.
    pub fn add(&mut self, argument: &str) -> Result<(), String> {
        let (flag, value) = Flag::find(argument)?;
        self.add_flag(flag, value).map_err(|cause| format!("{}: {cause}", flag.name))
    }

    /// Adds an option only if it runs passes.
    pub fn add_pass(&mut self, argument: &str) -> Result<(), String> {
        match Flag::find(argument)?.0 {
            Flag { name, meaning: Meaning::Command(_) | Meaning::Control(..), .. } => {
                Err(format!("{name}: this option is no pass"))
            }
            _ => self.add(argument),
        }
    }

    fn add_flag(&mut self, flag: &Flag, value: Option<&str>) -> Result<(), String> {
        let passes =
            match (flag.meaning, flag.value, value) {
                (Meaning::Refused, ..) => return Err(
                    "lapidary does not have this pass; leave it out, or run it with SPIRV-Tools"
                        .into(),
                ),
                (Meaning::Command(_), ..) => return Err("this option needs a command line".into()),
                (_, Value::None, Some(_)) => return Err("this option takes no value".into()),
                (_, Value::Joined(_) | Value::JoinedOrNext(_), None) => {
                    return Err(format!("expected {}", flag.usage()));
                }
                (Meaning::Control(_, set), ..) => return set(self, value.unwrap_or_default()),
                (Meaning::Optimises(passes), ..) => {
                    value.map_or(Ok(()), threshold)?;
                    passes.iter().map(|pass| pass.name.into()).collect()
                }
                (Meaning::Effect(pass), ..) => {
                    let item = pass.spell(value);
                    if value.is_some() {
                        lapidary_passes::check_item(&item).map_err(|error| error.to_string())?;
                    }
                    vec![item]
                }
            };
        self.steps.push((flag.name, passes));
        Ok(())
    }

    /// Checks a module and runs the passes on it. With none, the result is the module as it came.
    pub fn run(&self, words: &[u32], mut tell: impl FnMut(Note)) -> Result<Vec<u32>, String> {
        if !self.skips_validation {
            self.validator.check(words, self.environment)?;
        }
        let run = |words: &[u32], passes, tell: &mut dyn FnMut(Note)| {
            let output = self.optimizer(passes).run(words).map_err(|error| error.to_string())?;
            let warnings = output.warnings.iter().map(Warning::to_string);
            warnings.map(Note::Warning).for_each(tell);
            Ok(output.words)
        };
        if self.steps.is_empty() {
            let checked = run(words, Vec::new(), &mut drop);
            return checked.map(|_| words.to_vec());
        } else if !self.prints_all && !self.reports_time {
            return run(words, self.passes(), &mut tell);
        }
        let mut words = words.to_vec();
        for (name, passes) in &self.steps {
            self.print(&words, &format!("before {name}"), &mut tell);
            let start = Instant::now();
            words = run(&words, passes.clone(), &mut tell)?;
            if self.reports_time {
                tell(Note::Report(format!("{name:<40} {:10.6} s", start.elapsed().as_secs_f64())));
            }
        }
        self.print(&words, "at the end", &mut tell);
        Ok(words)
    }

    /// Runs the passes, and optimises the result for specialising: at `-Os` if that is among them.
    pub fn prepare(&self, words: &[u32], tell: impl FnMut(Note)) -> Result<Prepared, String> {
        let (mut first, mut options) = (self.clone(), self.base_options());
        let mut take = |name| first.steps.extract_if(.., |step| step.0 == name).count() > 0;
        // Names must last until the values have been given.
        options.strip = take("--strip-debug");
        options.level = if take("-Os") { Level::Size } else { Level::Speed };
        take("-O");
        Optimizer::new(options).prepare(&first.run(words, tell)?).map_err(|error| error.to_string())
    }

    fn passes(&self) -> Vec<String> {
        self.steps.iter().flat_map(|step| step.1.clone()).collect()
    }

    fn base_options(&self) -> Options {
        let mut options = self.options.clone();
        options.opengl = self.environment.is_some_and(|it| it.name.starts_with("opengl"));
        options
    }

    fn optimizer(&self, passes: Vec<String>) -> Optimizer {
        let mut options = self.base_options();
        // A later step may be the one that legalises.
        options.passes = Some(self.passes());
        options.before_legalisation =
            lapidary_passes::may_be_illegal(&options) || self.skips_validation;
        options.passes = Some(passes);
        Optimizer::new(options)
    }

    /// A module that cannot be printed gets its error or warning from the step that reads it.
    fn print(&self, words: &[u32], when: &str, tell: &mut impl FnMut(Note)) {
        if self.prints_all
            && let Ok(text) = self.optimizer(Vec::new()).print(words)
        {
            tell(Note::Report(format!("; IR {when}\n{text}")));
        }
    }
}
