//! Compiles shaders to DXIL, shader models 6.0 to 6.6, for Direct3D 12.
//!
//! ```
//! use lapidary::dxil::{self, RootSignature};
//! use lapidary::{Optimizer, source};
//!
//! let text = "capability Shader
//!     var @colour: Output f32x4 [Location(0)]
//!     entry Fragment @main uses @colour [OriginUpperLeft]
//!     fn @main() { store @colour, <1.0, 0.5, 0.0, 1.0> }";
//! let words = source::compile(text, "orange.lir", &Default::default())?.words;
//!
//! let shader = Optimizer::new(Default::default()).dxil(&words, &dxil::Options::default())?;
//! assert_eq!(shader.shader_model.to_string(), "6.0");
//! assert!(shader.listing().contains("@dx.op.storeOutput.f32"));
//!
//! // Give all the stages of a pipeline.
//! let root_signature = RootSignature::new([(shader.stage, &shader.map)])?;
//! assert!(root_signature.parameters.is_empty() && root_signature.to_bytes().starts_with(b"DXBC"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::mem::take;

pub use lapidary_direct3d::root_signature::{RootKind, RootParameter, RootSignature};
pub use lapidary_direct3d::signature::{Element, SystemValue};
pub use lapidary_direct3d::stage::Stage;
pub use lapidary_dxil::{BadShaderModel, Output as Bytecode, ShaderModel};
use lapidary_ir::Module;

use crate::backend::{self, Emitted};
use crate::dxbc::{self, patches};
pub use crate::dxbc::{
    BadBind, BadSemantic, BadShift, BadTessellation, Bind, Binding, Component, Domain, Kind, Map,
    Origin, Parameter, Semantic, Shift, Spacing, StreamEntry, StreamOutput, Tessellation,
    VertexInput, Winding,
};
use crate::error::{Error, Warning};
use crate::input::Loaded;
use crate::request::Code;

/// What to compile, and where its resources go. It has all that [`dxbc::Options`] has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the entry point. It may be left out if the module has only one.
    pub entry: Option<String>,
    /// Registers and spaces to use in place of the default ones.
    pub binds: Vec<Bind>,
    /// For a tessellation shader, the modes that neither it nor the other stage declares.
    pub tessellation: Tessellation,
    /// For a tessellation control shader its evaluation shader, and the reverse.
    pub other_stage: Option<Box<Loaded<'static>>>,
    /// How the registers that `binds` does not give follow from their bindings.
    pub shifts: Vec<Shift>,
    /// Semantics for vertex inputs, in place of the module's own or the default ones.
    pub semantics: Vec<Semantic>,
    /// The latest shader model that the shader may need. It gets the earliest that will do.
    pub shader_model: Option<ShaderModel>,
    /// Whether the container and the map have a [`RootSignature`] for this shader alone.
    pub root_signature: bool,
}

impl From<dxbc::Options> for Options {
    fn from(options: dxbc::Options) -> Self {
        let dxbc::Options { entry, binds, tessellation, other_stage, shifts, semantics } = options;
        Self { entry, binds, tessellation, other_stage, shifts, semantics, ..Self::default() }
    }
}

/// What [`Optimizer::dxil`](crate::Optimizer::dxil) gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The container, as `D3D12_SHADER_BYTECODE` takes it.
    pub bytes: Vec<u8>,
    /// What the application must bind.
    pub map: Map,
    /// The shader's stage.
    pub stage: Stage,
    /// The shader model that a device must have.
    pub shader_model: ShaderModel,
    /// The signature of its inputs.
    pub inputs: Vec<Element>,
    /// That of its outputs.
    pub outputs: Vec<Element>,
    /// That of the patch constants of a hull or a domain shader.
    pub patch_constants: Vec<Element>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
    /// What is left of it, for the listing.
    code: Bytecode,
}

impl Output {
    pub(crate) fn new(mut code: Bytecode, warnings: Vec<Warning>) -> Self {
        Self {
            bytes: take(&mut code.bytes),
            map: take(&mut code.map),
            stage: code.stage,
            shader_model: code.shader_model,
            inputs: take(&mut code.inputs),
            outputs: take(&mut code.outputs),
            patch_constants: take(&mut code.patch_constants),
            warnings,
            code,
        }
    }

    /// Its module, as LLVM's assembly.
    pub fn listing(&self) -> String {
        self.code.listing()
    }
}

pub(crate) fn compile(
    module: Module,
    options: &crate::Options,
    target: &Options,
) -> Result<(Code, Map, Vec<Warning>), Error> {
    let (mut back_end, entry) = (lapidary_dxil::Dxil::default(), target.entry.as_deref());
    (back_end.shifts, back_end.semantics) = (target.shifts.clone(), target.semantics.clone());
    (back_end.shader_model, back_end.root_signature) = (target.shader_model, target.root_signature);
    let other = target.other_stage.as_deref();
    back_end.patches = patches(&back_end, &module, entry, other, target.tessellation, options)?;
    let Emitted { output, warnings } =
        backend::compile(&back_end, module, options, entry, &target.binds)?;
    let map = output.map.clone();
    Ok((Code::Dxil(output.into()), map, warnings))
}
