//! `lapidary glslc` and `lapidary glslang`, which the program also is when it is started under one
//! of those names.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Error, Result};
use lapidary_compat::glsl::{Command, Compiler, Job, Messages, Product};

use crate::{depfile, guard, input, output};

pub fn run(compiler: Compiler, arguments: &[OsString]) -> ExitCode {
    let mut run = Run { compiler, messages: Messages::All, warnings: 0, errors: 0, code: 0 };
    let outcome = match compiler.parse(arguments.iter().cloned()) {
        Ok(Command::Print(text)) => output::print(&text),
        Ok(Command::Run(jobs, messages)) => {
            run.messages = messages;
            run.all(&jobs)
        }
        Err(cause) => Err(Error::msg(cause)),
    };
    outcome.unwrap_or_else(|error| run.fail(&error));
    if compiler == Compiler::Glslc {
        run.summarise();
    }
    run.code.into()
}

/// What has been said so far, and the exit code.
struct Run {
    compiler: Compiler,
    messages: Messages,
    warnings: usize,
    errors: usize,
    code: u8,
}

impl Run {
    fn all(&mut self, jobs: &[Job]) -> Result<()> {
        jobs.iter().for_each(|job| guard::protect(&job.input));
        let mut rules = BTreeMap::from_iter(
            jobs.iter().filter_map(|job| Some((job.rule.file.as_deref()?, String::new()))),
        );
        // Standard output takes the text of one file after another.
        let outputs = jobs.iter().map(|job| &*job.output).filter(|it| !input::is_standard(it));
        guard::plan(outputs.chain(rules.keys().copied()).map(|path| (path, None)))?;
        for job in jobs {
            match (self.one(job), &job.rule.file) {
                (Ok(Some(includes)), Some(file)) => {
                    *rules.entry(file).or_default() += &rule(job, &includes)?;
                }
                (Ok(_), _) => {}
                (Err(error), _) => self.fail(&error),
            }
        }
        rules.retain(|_, text| !text.is_empty());
        rules.iter().try_for_each(|(file, text)| output::write(file, text.as_bytes()))
    }

    /// Gives the files that the shader includes, unless it does not compile.
    fn one(&mut self, job: &Job) -> Result<Option<Vec<PathBuf>>> {
        let name = input::name(&job.input);
        let outcome = match job.run(&input::read(&job.input)?, name) {
            Ok(outcome) => outcome,
            Err(error) => {
                self.refuse(name, &error);
                return Ok(None);
            }
        };
        outcome.includes.iter().for_each(|include| guard::protect(include));
        if self.messages == Messages::All {
            self.warnings += outcome.warnings.len();
            output::warn(&job.input, &outcome.warnings);
        }
        let bytes = match job.product {
            Product::Rule => rule(job, &outcome.includes)?.into(),
            _ => outcome.bytes,
        };
        output::write(&job.output, &bytes)?;
        Ok(Some(outcome.includes))
    }

    /// Reports a shader that does not compile.
    fn refuse(&mut self, name: &Path, error: &lapidary::Error) {
        error.includes().iter().for_each(|include| guard::protect(include));
        self.code = self.code.max(self.compiler.exit_code(error));
        let (count, text) = match error {
            lapidary::Error::Source(error) => (error.diagnostics.len(), error.to_string()),
            other => (1, output::plain(&format!("{}: error: {other}", name.display()))),
        };
        if self.messages != Messages::None {
            self.errors += count;
            output::say(text);
        }
    }

    /// Reports a wrong argument, or a file that cannot be read or written.
    fn fail(&mut self, error: &Error) {
        self.code = self.code.max(1);
        output::say(output::plain(&format!("{}: error: {error:#}", self.compiler.name())));
    }

    fn summarise(&self) {
        let counts = [(self.warnings, "warning"), (self.errors, "error")].into_iter();
        let counts =
            Vec::from_iter(counts.filter(|it| it.0 > 0).map(|(count, noun)| {
                format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
            }));
        if !counts.is_empty() {
            output::say(format_args!("{} generated.", counts.join(" and ")));
        }
    }
}

fn rule(job: &Job, includes: &[PathBuf]) -> Result<String> {
    let inputs = [&job.input].into_iter().chain(includes).map(PathBuf::as_path);
    match &job.rule.target {
        Some(target) => depfile::rule_for(target, inputs),
        None => depfile::rule(&job.rule.module, inputs),
    }
}
