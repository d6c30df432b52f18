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
    /// Whether the workgroup's size may have been folded into the code.
    pub reads_size: bool,
}

impl Parsed {
    pub(super) fn new(module: Module) -> Self {
        let (warnings, includes, overridden) = Default::default();
        Self { module, warnings, includes, overridden, reads_size: false }
    }
}
