//! Compiles shaders to Direct3D 11 bytecode, shader model 5.0.
//!
//! ```
//! use lapidary::{Optimizer, dxbc, source};
//!
//! let text = "capability Shader
//!     var @colour: Output f32x4 [Location(0)]
//!     entry Fragment @main uses @colour [OriginUpperLeft]
//!     fn @main() { store @colour, <1.0, 0.5, 0.0, 1.0> }";
//! let words = source::compile(text, "orange.lir", &Default::default())?.words;
//!
//! let shader = Optimizer::new(Default::default()).dxbc(&words, &dxbc::Options::default())?;
//! assert!(shader.bytes.starts_with(b"DXBC"));
//! assert!(shader.listing().contains("mov o0.xyzw, l(1.0, 0.5, 0, 1.0)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use lapidary_backend::{BadBind, Bind, Origin};
pub use lapidary_direct3d::bindings::{Binding, Kind, Map, Parameter};
use lapidary_direct3d::patches::Patches;
pub use lapidary_direct3d::semantics::{BadSemantic, Semantic, VertexInput};
pub use lapidary_direct3d::shifts::{BadShift, Shift};
pub use lapidary_direct3d::signature::Component;
pub use lapidary_direct3d::stream_output::{StreamEntry, StreamOutput};
pub use lapidary_direct3d::tessellation::{
    BadTessellation, Domain, Spacing, Tessellation, Winding,
};
use lapidary_dxbc::Dxbc;
use lapidary_dxbc::container::Container;
use lapidary_ir::Module;

use crate::backend::{self, BackEnd, Emitted};
use crate::error::{Error, Warning};
use crate::input::Loaded;
use crate::request::Code;

/// What to compile, and where its resources go.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the entry point. It may be left out if the module has only one.
    pub entry: Option<String>,
    /// Registers to use in place of the default ones.
    pub binds: Vec<Bind>,
    /// For a tessellation shader, the modes that neither it nor the other stage declares.
    pub tessellation: Tessellation,
    /// For a tessellation control shader its evaluation shader, and the reverse.
    pub other_stage: Option<Box<Loaded<'static>>>,
    /// How the registers that `binds` does not give follow from their bindings.
    pub shifts: Vec<Shift>,
    /// Semantics for vertex inputs, in place of the module's own or the default ones.
    pub semantics: Vec<Semantic>,
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bytecode {
    /// The container, as `CreatePixelShader` and its kin take it.
    pub bytes: Vec<u8>,
    container: Container,
}

impl Bytecode {
    /// Its program, in the syntax of Microsoft's disassembler.
    pub fn listing(&self) -> String {
        self.container.program.to_string()
    }
}

/// What [`Optimizer::dxbc`](crate::Optimizer::dxbc) gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The container, as `CreatePixelShader` and its kin take it.
    pub bytes: Vec<u8>,
    /// What the application must bind.
    pub map: Map,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
    container: Container,
}

impl Output {
    pub(crate) fn new(
        Bytecode { bytes, container }: Bytecode,
        map: Map,
        warnings: Vec<Warning>,
    ) -> Self {
        Self { bytes, map, warnings, container }
    }

    /// Its program, in the syntax of Microsoft's disassembler.
    pub fn listing(&self) -> String {
        self.container.program.to_string()
    }
}

pub(crate) fn compile(
    module: Module,
    options: &crate::Options,
    target: &Options,
) -> Result<(Code, Map, Vec<Warning>), Error> {
    let (mut back_end, entry) = (Dxbc::default(), target.entry.as_deref());
    (back_end.shifts, back_end.semantics) = (target.shifts.clone(), target.semantics.clone());
    let other = target.other_stage.as_deref();
    back_end.patches = patches(&back_end, &module, entry, other, target.tessellation, options)?;
    let Emitted { output, warnings } =
        backend::compile(&back_end, module, options, entry, &target.binds)?;
    let bytecode = Bytecode { bytes: output.bytes, container: output.container };
    Ok((Code::Dxbc(bytecode.into()), output.map, warnings))
}

/// Those of a tessellation shader, from its own modes, the other stage's and those that were given.
pub(crate) fn patches(
    back_end: &impl BackEnd,
    module: &Module,
    entry: Option<&str>,
    other_stage: Option<&Loaded>,
    given: Tessellation,
    options: &crate::Options,
) -> Result<Option<Patches>, Error> {
    let other = other_stage.map(|it| it.validate(options).and_then(|()| it.module(options)));
    let patches = Patches::of(module, entry, other.transpose()?.as_ref(), given, options);
    Ok(patches.map_err(|error| error.for_target(back_end.target()))?)
}
