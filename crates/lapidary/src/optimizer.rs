//! Reads, optimises and writes one module at a time.

use crate::{Error, Options, Warning};

/// An optimised module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The module, in the machine's byte order.
    pub words: Vec<u32>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}

/// A pass that [`Options`] can name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name, such as `fold-constants`.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
}

/// Every pass.
pub fn passes() -> impl Iterator<Item = PassInfo> {
    std::iter::empty()
}

/// Optimises SPIR-V modules.
#[derive(Debug)]
pub struct Optimizer {
    options: Options,
}

impl Optimizer {
    /// An optimiser with these options.
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Optimises a module given in either byte order.
    pub fn run(&mut self, words: &[u32]) -> Result<Output, Error> {
        let cause = format!("no engine for {:?}", self.options.level);
        Ok(Output { words: words.to_vec(), warnings: vec![Warning::Unsupported(cause)] })
    }

    /// Optimises a module and gives its IR as text.
    pub fn print(&mut self, words: &[u32]) -> Result<String, Error> {
        Err(Error::Unsupported(format!("no engine for {} words", words.len())))
    }
}
