//! What a caller can ask of the front ends, and what a file's name says.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The options of [`compile`](super::compile).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language, in place of the one that the path gives.
    pub language: Option<Language>,
    /// GLSL: the stage, in place of the one that the path gives.
    /// WGSL: keep only the entry points of this stage.
    pub stage: Option<Stage>,
    /// GLSL: the name that `main` has in the module. WGSL: keep only this entry point.
    pub entry: Option<String>,
    /// The API to compile for.
    pub target_env: TargetEnv,
    /// GLSL: macros, each a name and its replacement.
    pub defines: Vec<(String, String)>,
    /// GLSL: the folders that `#include` searches, in order.
    pub include_dirs: Vec<PathBuf>,
    /// WGSL: the id or name of each `override` to set, and its value, as in
    /// [`crate::Options::spec`]. The others take their defaults.
    pub spec: Vec<(String, String)>,
    /// WGSL: pass over a key of `spec` that names no `override`.
    pub ignore_unknown_spec: bool,
    /// Say in the module which file and line each instruction came from.
    pub lines: bool,
    /// The rest of what can be asked of the GLSL front end.
    #[cfg(feature = "glsl")]
    pub glsl: super::glsl::Options,
}

impl Options {
    /// The language that the options name, or else the path, or else GLSL if a stage is given.
    pub fn language_of(&self, path: &Path) -> Option<Language> {
        self.language.or_else(|| Language::from_path(path)).or(self.stage.map(|_| Language::Glsl))
    }
}

/// A string that names no [`Language`], [`Stage`] or [`TargetEnv`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}", known.join(", "))]
pub struct UnknownName {
    known: &'static [&'static str],
}

/// An enum whose variants print and parse as the given names.
macro_rules! named {
    ($(#[$meta:meta])* $ty:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $ty {
            $(#[doc = concat!("`", $name, "`:")] $(#[$doc])* $variant,)*
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name,)* })
            }
        }

        impl FromStr for $ty {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, UnknownName> {
                match name.to_ascii_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(UnknownName { known: &[$($name),*] }),
                }
            }
        }
    };
}

named! {
    /// A shading language.
    Language {
        /// the OpenGL Shading Language.
        Glsl = "glsl",
        /// the WebGPU Shading Language, compiled by naga.
        Wgsl = "wgsl",
        /// the text that [`Optimizer::print`](crate::Optimizer::print) gives. No other option applies.
        Lir = "lir",
    }
}

named! {
    /// A stage of a pipeline, named as the extension of its GLSL files.
    Stage {
        /// vertex.
        Vertex = "vert",
        /// tessellation control.
        TessellationControl = "tesc",
        /// tessellation evaluation.
        TessellationEvaluation = "tese",
        /// geometry.
        Geometry = "geom",
        /// fragment.
        Fragment = "frag",
        /// compute.
        Compute = "comp",
        /// task.
        Task = "task",
        /// mesh.
        Mesh = "mesh",
        /// ray generation.
        RayGeneration = "rgen",
        /// ray intersection.
        Intersection = "rint",
        /// any hit.
        AnyHit = "rahit",
        /// closest hit.
        ClosestHit = "rchit",
        /// ray miss.
        Miss = "rmiss",
        /// callable.
        Callable = "rcall",
    }
}

named! {
    /// An API. The module has the newest version of SPIR-V that the API must accept, but at most
    /// 1.4 from WGSL.
    #[derive(Default)]
    TargetEnv {
        /// SPIR-V 1.0.
        #[default]
        Vulkan1_0 = "vulkan1.0",
        /// SPIR-V 1.3.
        Vulkan1_1 = "vulkan1.1",
        /// SPIR-V 1.5.
        Vulkan1_2 = "vulkan1.2",
        /// SPIR-V 1.6.
        Vulkan1_3 = "vulkan1.3",
        /// SPIR-V 1.6.
        Vulkan1_4 = "vulkan1.4",
        /// SPIR-V 1.0, for OpenGL 4.6 or `ARB_gl_spirv`. GLSL only.
        OpenGl = "opengl",
    }
}

impl Language {
    /// The language of a file named like `a.wgsl`, `a.glsl` or `a.frag`.
    pub fn from_path(path: &Path) -> Option<Self> {
        extension(path).or_else(|| Stage::from_path(path).map(|_| Self::Glsl))
    }
}

impl Stage {
    /// The stage of a GLSL file named like `a.frag` or `a.frag.glsl`.
    pub fn from_path(path: &Path) -> Option<Self> {
        match extension(path) {
            Some(Language::Glsl) => extension(Path::new(path.file_stem()?)),
            _ => extension(path),
        }
    }
}

fn extension<T: FromStr>(path: &Path) -> Option<T> {
    path.extension()?.to_str()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_language_and_stage() {
        for (name, language, stage) in [
            ("a.frag", Some(Language::Glsl), Some(Stage::Fragment)),
            ("a.b/SKY.VERT", Some(Language::Glsl), Some(Stage::Vertex)),
            ("a.rchit.glsl", Some(Language::Glsl), Some(Stage::ClosestHit)),
            ("common.glsl", Some(Language::Glsl), None),
            ("a.frag.wgsl", Some(Language::Wgsl), None),
            ("a.frag.spv", None, None),
            ("frag", None, None),
        ] {
            let path = Path::new(name);
            assert_eq!((Language::from_path(path), Stage::from_path(path)), (language, stage));
        }
    }
}
