//! Runs an entry point on a device, on inputs that the interpreter finds, and compares the results.

pub mod baseline;
mod choose;
mod companion;
pub mod mutant;
mod numbers;
pub mod rig;
mod sampling;

use anyhow::Result;
use lapidary_grammar::{ExecutionModel, Opcode, instructions};
use lapidary_judges::files;

use crate::corpus::Shader;

pub const STAGES: [ExecutionModel; 3] =
    [ExecutionModel::GLCompute, ExecutionModel::Vertex, ExecutionModel::Fragment];
/// The fixed sample is one in so many of the modules up to this size.
const SAMPLE_EVERY: usize = 10;
pub const SAMPLE_BYTES: u64 = 1 << 16;

/// The modules that have an entry point of a stage that the runner can start.
pub fn sample(shaders: &[Shader], full: bool) -> Result<Vec<&Shader>> {
    let mut taken = Vec::new();
    for shader in shaders {
        let words = files::read_words(&shader.path)?;
        let runs = instructions(&words).any(|(_, opcode, operands)| {
            opcode == Opcode::EntryPoint && STAGES.contains(&ExecutionModel(operands[0]))
        });
        taken.extend((runs && (full || 4 * words.len() as u64 <= SAMPLE_BYTES)).then_some(shader));
    }
    Ok(taken.into_iter().step_by(if full { 1 } else { SAMPLE_EVERY }).collect())
}
