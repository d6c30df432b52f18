//! Compiles GLSL (feature `glsl`), WGSL (feature `wgsl`) and the IR's text to unoptimised SPIR-V.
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

#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod depth;
mod diagnostic;
#[cfg(feature = "glsl")]
mod glsl;
mod lir;
mod options;
#[cfg(feature = "wgsl")]
mod wgsl;

use std::path::{Path, PathBuf};

pub use diagnostic::{Diagnostic, Error};
pub use options::{Language, Options, Stage, TargetEnv, UnknownName};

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

impl Compiled {
    fn new(words: Vec<u32>) -> Self {
        Self { words, warnings: Vec::new(), includes: Vec::new(), overridden: Vec::new() }
    }
}

/// Compiles a shader. Any number of threads may do so at once.
///
/// `path` is not read. It names the text in diagnostics, is where `#include "…"` looks first, and
/// gives the language and the stage unless the options do. It leaves no trace in the module.
pub fn compile(text: &str, path: impl AsRef<Path>, options: &Options) -> Result<Compiled, Error> {
    let file = File::new(path.as_ref(), text)?;
    let by_stage = options.stage.map(|_| Language::Glsl);
    match options.language.or_else(|| Language::from_path(&file.path)).or(by_stage) {
        #[cfg(feature = "glsl")]
        Some(Language::Glsl) => glsl::compile(file, options),
        #[cfg(feature = "wgsl")]
        Some(Language::Wgsl) => wgsl::compile(&file, options),
        Some(Language::Lir) => lir::compile(&file),
        #[cfg(not(all(feature = "glsl", feature = "wgsl")))]
        Some(language) => {
            let cause = "this lapidary cannot compile it: build one with the feature";
            Err(file.error(format!("{cause} `{language}`")))
        }
        None => Err(file.error("neither the file's name nor the options give a language")),
    }
}

/// Source text with no byte-order mark, and `\n` at the end of every line.
struct File {
    path: PathBuf,
    text: String,
}

impl File {
    fn new(path: &Path, text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut file = Self { path: path.into(), text };
        if file.text.contains('\0') {
            return Err(file.error("the text holds NUL bytes; if it is UTF-16, save it as UTF-8"));
        }
        if !file.text.ends_with('\n') {
            file.text.push('\n');
        }
        Ok(file)
    }

    /// An error in the file as a whole.
    fn error(&self, message: impl Into<String>) -> Error {
        Diagnostic::of_file(diagnostic::ERROR, &self.path, message.into()).into()
    }
}
