//! What every front end gives.

use std::path::PathBuf;

use lapidary_ir::Module;

use super::diagnostic::Diagnostic;

/// A shader that a front end has accepted. [`Compiled`](super::Compiled) describes the fields.
pub(crate) struct Parsed {
    pub unit: Unit,
    pub warnings: Vec<Diagnostic>,
    pub includes: Vec<PathBuf>,
    pub overridden: Vec<String>,
}

/// The translation unit.
pub(crate) enum Unit {
    Module(Box<Module>),
    /// glslang's output stays as it is, since it may use what the reader does not know.
    #[cfg_attr(not(feature = "glsl"), expect(dead_code))]
    SpirV(Vec<u32>),
}

impl Parsed {
    pub(super) fn new(unit: Unit) -> Self {
        Self { unit, warnings: Vec::new(), includes: Vec::new(), overridden: Vec::new() }
    }
}
