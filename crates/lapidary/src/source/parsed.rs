//! What every front end gives.

use std::path::PathBuf;

use lapidary_ir::Module;

use super::diagnostic::Diagnostic;

/// A shader that a front end has accepted. [`Compiled`](super::Compiled) describes the fields.
pub(crate) struct Parsed {
    pub module: Module,
    pub warnings: Vec<Diagnostic>,
    pub includes: Vec<PathBuf>,
    pub overridden: Vec<String>,
}

impl Parsed {
    pub(super) fn new(module: Module) -> Self {
        Self { module, warnings: Vec::new(), includes: Vec::new(), overridden: Vec::new() }
    }
}
