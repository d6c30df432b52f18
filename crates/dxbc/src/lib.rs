//! The Direct3D 11 back end of the lapidary shader optimiser: IR in, shader model 5.0 bytecode out.
//!
//! [`compile`] has the toolkit of `lapidary_passes::lower` take away what the machine lacks, selects
//! instructions on virtual registers, allocates real ones, and declares what the code then uses.
//! It optimises nothing itself. `docs/dxbc.md` is the manual.

mod allocate;
mod bindings;
pub mod container;
mod declare;
mod describe;
pub mod machine;
mod prepare;
mod select;
mod tidy;
mod validate;

use lapidary_ir::Module;
use lapidary_passes::Settings;
use lapidary_passes::lower::Kept;

pub use self::bindings::{BadBind, Bind, Binding, Kind, Map, Origin, Parameter};
use self::container::Container;
pub use self::validate::{Fault, validate};

/// What to compile, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The name of the entry point. It may be left out if the module has only one.
    pub entry: Option<String>,
    /// Registers to use in place of the default ones.
    pub binds: Vec<Bind>,
    /// Whether `neg`, `abs` and `_sat` are folded. It is turned off only to measure their worth.
    pub source_modifiers: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { entry: None, binds: Vec::new(), source_modifiers: true }
    }
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The file.
    pub bytes: Vec<u8>,
    /// What it holds.
    pub container: Container,
    /// What the application must bind.
    pub map: Map,
    /// The keys of [`Settings::spec`] that name no constant.
    pub unknown_spec: Vec<String>,
    /// The offsets that the settings asked `tex-offsets` to remove, and that stay.
    pub kept: Vec<Kept>,
}

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The shader needs something that the machine does not have.
    #[error("shader model 5 lacks {feature}")]
    Lacks {
        /// What.
        feature: String,
        /// The file and line that use it, if the module says.
        place: Option<String>,
    },
    /// The options name no one entry point.
    #[error("{0}")]
    Entry(String),
    /// The options ask for a register that will not do, or for no optimising.
    #[error("{0}")]
    Options(String),
    /// The optimiser failed.
    #[error(transparent)]
    Passes(#[from] lapidary_passes::Error),
    /// The back end made something that its validator refuses.
    #[error("the bytecode is not valid: {0}")]
    Invalid(#[from] Fault),
}

impl Error {
    fn lacks(feature: impl Into<String>) -> Self {
        Self::Lacks { feature: feature.into(), place: None }
    }
}

/// Optimises a module that verifies, and compiles one entry point of it.
///
/// Whatever the settings say, every call is inlined and every specialisation constant is fixed.
/// With [`Settings::verify`] the output is validated, and with [`Settings::strip`] it has no
/// reflection data.
pub fn compile(module: Module, settings: &Settings, options: &Options) -> Result<Output, Error> {
    let prepare::Prepared { code, unknown_spec, mut kept } =
        prepare::lower(module, settings, options)?;
    let memory = kept.iter().find(|it| it.lowering == "explicit-offsets");
    let mut shader =
        select::run(&code, settings.floats).map_err(|error| match (error, memory) {
            // Selection meets the pointers that are left, and does not know why they are.
            (Error::Lacks { feature, place }, Some(kept)) if feature == select::CHOSEN_POINTERS => {
                let feature = format!("a layout for {}: {}", kept.subject, kept.reason);
                Error::Lacks { feature, place }
            }
            (error, _) => error,
        })?;
    let temps = allocate::allocate(&mut shader.code, &shader.temps);
    shader.code = tidy::run(shader.code);
    let (container, map) = declare::finish(shader, temps, &options.binds, !settings.strip)?;
    let bytes = container.to_bytes();
    if settings.verify {
        validate(&bytes)?;
    }
    // The caller did not ask for the other lowerings, and selection has dealt with what they left.
    kept.retain(|it| it.lowering == "tex-offsets");
    Ok(Output { bytes, container, map, unknown_spec, kept })
}
