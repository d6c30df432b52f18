//! What a command line asks for, whichever program's it is.

use std::path::{Path, PathBuf};

use lapidary::source::{self, glsl};
use lapidary::{Code, Error, Level, Loaded, Options, Target, Warning};

use crate::Format;

/// What a command line asks for.
#[derive(Clone, Debug)]
pub enum Command {
    /// Text for standard output, such as the help.
    Print(String),
    /// Jobs, and what to say about them.
    Run(Vec<Job>, Messages),
}

/// Which diagnostics are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Messages {
    /// None.
    None,
    /// Only errors.
    Errors,
    /// Warnings too.
    #[default]
    All,
}

/// What to do with one input.
#[derive(Clone, Debug)]
pub struct Job {
    /// The source, or `-` for standard input.
    pub input: PathBuf,
    /// The front end's options.
    pub front_end: source::Options,
    /// The optimiser's.
    pub options: Options,
    /// What to make.
    pub product: Product,
    /// Where that goes, or `-` for standard output.
    pub output: PathBuf,
    /// What the Make rule for this job is like.
    pub rule: Rule,
}

/// What a job makes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Product {
    /// A module.
    Module(Format),
    /// The preprocessed source.
    Source,
    /// The job's Make rule, which the caller writes.
    Rule,
    /// Nothing but errors and warnings.
    Verdict,
}

/// A rule of Make that says which files a module depends on.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The file that it is written to, if any. Jobs may share one.
    pub file: Option<PathBuf>,
    /// The module.
    pub module: PathBuf,
    /// The rule's target, in Make's own syntax, if it is not the module.
    pub target: Option<String>,
}

/// What came of a job.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The module in its format, or the preprocessed source.
    pub bytes: Vec<u8>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
    /// The files that `#include` read.
    pub includes: Vec<PathBuf>,
}

impl Job {
    /// Runs it, given the input's bytes and what messages call it.
    pub fn run(&self, text: &[u8], name: &Path) -> Result<Outcome, Error> {
        let load = || Loaded::of_source_bytes(text, name, &self.front_end, &self.options);
        match &self.product {
            Product::Module(format) => self.module(&load()?, format),
            Product::Verdict => {
                let Loaded { warnings, includes, .. } = load()?;
                Ok(Outcome { bytes: Vec::new(), warnings, includes })
            }
            Product::Source | Product::Rule => {
                let glsl::Preprocessed { text, warnings, includes, .. } =
                    glsl::preprocess(text, name, &self.front_end)?;
                let warnings = warnings.into_iter().map(Warning::Source).collect();
                Ok(Outcome { bytes: text.into(), warnings, includes })
            }
        }
    }

    fn module(&self, shader: &Loaded, format: &Format) -> Result<Outcome, Error> {
        let mut response = shader.compile(&self.options, &Target::SpirV);
        // The library hands a module back by itself only if it need not be stripped, and glslc's
        // `-O` strips.
        if let Err(Error::Internal(cause)) = response.code {
            let mut options = self.options.clone();
            options.level = Level::None;
            response = shader.compile(&options, &Target::SpirV);
            response.warnings.push(Warning::Internal(cause));
        }
        let Code::SpirV(words) = response.code? else { unreachable!("the target is SPIR-V") };
        Ok(Outcome {
            bytes: format.write(&words),
            warnings: response.warnings,
            includes: response.includes,
        })
    }
}
