//! The parts of the container, and the metadata from which the validator rebuilds them to compare.

mod dependencies;
mod metadata;
mod resources;
mod signature;
mod state;

use lapidary_direct3d::container::{self, Features};
use lapidary_direct3d::modes::Modes;
use lapidary_direct3d::ports::Side;
use lapidary_direct3d::root_signature::RootSignature;

pub use self::dependencies::{Dependencies, Reach, WordSet};
pub use self::resources::Resource;
pub use self::signature::Signature;
use crate::llvm;
use crate::model::ShaderModel;

/// The version of the validator whose layouts the parts have: the first that lets a compute shader
/// take derivatives.
const VALIDATOR: [u32; 2] = [1, 8];

/// A finished shader.
pub struct Program {
    pub code: llvm::Module,
    pub modes: Modes,
    pub model: ShaderModel,
    pub features: Features,
    /// By class, space and register.
    pub resources: Vec<Resource>,
    /// By [`Side`].
    pub signatures: [Signature; 3],
    pub dependencies: Dependencies,
}

impl Program {
    fn signature(&self, side: Side) -> &Signature {
        &self.signatures[side as usize]
    }
}

/// Gives the code its metadata, and writes the file.
pub fn write(program: &mut Program, root: Option<&RootSignature>, has_names: bool) -> Vec<u8> {
    metadata::describe(program, has_names);
    let (bitcode, minor) = (llvm::write(&program.code), program.model.minor());
    // The bitcode starts 16 bytes after the magic number.
    let version = (program.modes.stage as u32) << 16 | 6 << 4 | minor;
    let size = bitcode.len() as u32;
    let mut dxil =
        vec![version, 6 + size, u32::from_le_bytes(*b"DXIL"), 1 << 8 | minor, 16, 4 * size];
    dxil.extend(bitcode);
    let [inputs, outputs, constants] = program.signatures.each_ref().map(Signature::encode);
    let (features, state) = (program.features.encode(), state::encode(program));
    let root = root.map(RootSignature::encode);
    let mut parts = vec![(*b"SFI0", &features[..]), (*b"ISG1", &inputs), (*b"OSG1", &outputs)];
    parts.extend(program.modes.patches.as_ref().map(|_| (*b"PSG1", &constants[..])));
    parts.push((*b"PSV0", &state));
    parts.extend(root.as_deref().map(|words| (RootSignature::TAG, words)));
    parts.push((*b"DXIL", &dxil));
    container::write(&parts)
}
