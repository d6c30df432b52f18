//! The front ends: GLSL (feature `glsl`), WGSL (feature `wgsl`) and the IR's text.
//!
//! ```
//! # #[cfg(feature = "glsl")] {
//! use lapidary::{Optimizer, Options, source};
//!
//! let text = "#version 450
//!     layout(location = 0) out vec4 colour;
//!     void main() { colour = vec4(GREY); }";
//! let mut options = source::Options::default();
//! options.defines.push(("GREY".into(), "0.5".into()));
//!
//! let compiled = source::compile(text, "grey.frag", &options)?;
//! let optimised = Optimizer::new(Options::default()).run(&compiled.words)?;
//! assert_eq!(optimised.words[0], 0x0723_0203);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnostic;
mod file;
#[cfg(feature = "glsl")]
pub mod glsl;
mod lir;
mod options;
mod parsed;
#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod stack;
#[cfg(feature = "wgsl")]
mod wgsl;

use std::path::{Path, PathBuf};

use lapidary_grammar::Capability;
use lapidary_ir::Module;

pub use self::diagnostic::{Diagnostic, Error};
use self::file::File;
pub use self::options::{Language, Options, Stage, TargetEnv, UnknownName};
use self::parsed::Parsed;

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The module, ready for [`Optimizer::run`](crate::Optimizer::run).
    pub words: Vec<u32>,
    /// The compiler's warnings.
    pub warnings: Vec<Diagnostic>,
    /// The files that `#include` read, for a build system to watch.
    pub includes: Vec<PathBuf>,
    /// The keys of [`Options::spec`] that set an `override`.
    pub overridden: Vec<String>,
}

/// Compiles a shader. Any number of threads may do so at once.
///
/// `path` is not read. It names the text in diagnostics, is where `#include "…"` looks first, and
/// gives the language and the stage unless the options do. It leaves no trace in the module.
///
/// To optimise the shader too, make a [`Request`](crate::Request), which goes from the front end to
/// the optimiser with no SPIR-V between.
pub fn compile(text: &str, path: impl AsRef<Path>, options: &Options) -> Result<Compiled, Error> {
    let path = path.as_ref();
    let (_, Parsed { module, warnings, includes, overridden, .. }) =
        parse(text.as_bytes(), path, options)?;
    let words = match why_not_spirv(&module) {
        Some(cause) => Err(cause),
        None => lapidary_spirv::write(&module).map_err(|error| error.to_string()),
    };
    let words = words.map_err(|cause| Error::of_file(path, cause))?;
    Ok(Compiled { words, warnings, includes, overridden })
}

/// Chooses the front end, and runs it.
pub(crate) fn parse(
    text: &[u8],
    path: &Path,
    options: &Options,
) -> Result<(Language, Parsed), Error> {
    let language = options.language_of(path).ok_or_else(|| {
        Error::of_file(path, "neither the file's name nor the options give a language")
    })?;
    let parsed = match language {
        #[cfg(feature = "glsl")]
        Language::Glsl => glsl::parse(text, path, options),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => wgsl::parse(&File::new(path, text)?, options),
        Language::Lir => lir::parse(&File::new(path, text)?),
        #[cfg(not(all(feature = "glsl", feature = "wgsl")))]
        _ => {
            let cause = "this lapidary cannot compile it: build one with the feature";
            Err(Error::of_file(path, format!("{cause} `{language}`")))
        }
    };
    Ok((language, parsed?))
}

/// Why a module that verifies cannot be written as SPIR-V, if it cannot.
pub(crate) fn why_not_spirv(module: &Module) -> Option<String> {
    if module.entry_points.is_empty() && !module.header.capabilities.contains(&Capability::Linkage)
    {
        return Some("SPIR-V needs an entry point, such as `entry GLCompute @main`".into());
    }
    lapidary_spirv::inexpressible(module).map(|what| format!("SPIR-V cannot express {what}"))
}
