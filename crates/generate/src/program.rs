//! A generated program.

use lapidary_interp::Inputs;
use lapidary_ir::Module;

/// A module with no undefined behaviour, no race and no undefined result on its inputs.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its code: a compute or a fragment shader.
    pub module: Module,
    /// What to run it on.
    pub inputs: Inputs,
    /// What could be left out of it, larger parts before those inside them.
    pub(crate) parts: Vec<u64>,
}
