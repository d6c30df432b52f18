//! Reads a shader in any language, and holds the flags that say how.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lapidary::source::{self, Language, Stage, TargetEnv};
use lapidary::{Level, Loaded, Options};
use lapidary_ir::Module;
use lapidary_spirv::MAGIC;

use crate::{guard, output, panics};

const MAX_BYTES: u64 = 256 << 20;

// The front ends' flags, for a subcommand to flatten into its own.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "GLSL and WGSL")]
pub struct InputArgs {
    /// The language, if the file's name does not give it
    #[arg(long, value_name = "glsl|wgsl|lir")]
    pub lang: Option<Language>,
    /// The stage, as its extension: vert, frag, comp, tesc, tese, geom, task, mesh, rgen, ...
    #[arg(long)]
    pub stage: Option<Stage>,
    /// The entry point to run, check or compile, the WGSL one to keep, or the name that GLSL's main gets
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The API to compile for: vulkan1.0 to vulkan1.4, or opengl [default: vulkan1.0]
    #[arg(long, value_name = "ENV")]
    pub target_env: Option<TargetEnv>,
    /// Define a GLSL macro, as 1 if no value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    pub defines: Vec<(String, String)>,
    /// Search this folder for #include
    #[arg(short = 'I', value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
    /// Say in the module which file and line each instruction came from
    #[arg(long)]
    pub lines: bool,
    #[cfg(feature = "glsl")]
    #[command(flatten)]
    pub glsl: crate::glsl::GlslArgs,
}

impl InputArgs {
    /// Reads a file, or standard input for `-`, and runs its front end. Every error names it.
    pub fn load(&self, path: &Path, options: &Options) -> Result<Loaded<'static>> {
        self.decode(path, &read(path)?, options)
    }

    /// The same, and shows the front end's warnings.
    pub fn load_and_warn(&self, path: &Path, options: &Options) -> Result<Loaded<'static>> {
        let mut shader = self.load(path, options)?;
        output::warn(path, &std::mem::take(&mut shader.warnings));
        Ok(shader)
    }

    /// The same for the bytes of a file.
    pub fn decode(&self, path: &Path, bytes: &[u8], options: &Options) -> Result<Loaded<'static>> {
        if self.language(path, bytes).is_none() {
            return Ok(words(bytes).in_file(path)?.into());
        }
        let shader = Loaded::of_source_bytes(bytes, name(path), &self.front_end(), options);
        let includes = shader.as_ref().map_or_else(|error| error.includes(), |it| &it.includes);
        includes.iter().for_each(|include| guard::protect(include));
        Ok(shader?)
    }

    fn front_end(&self) -> source::Options {
        let mut options = source::Options::default();
        (options.language, options.stage) = (self.lang, self.stage);
        (options.entry, options.lines) = (self.entry.clone(), self.lines);
        options.target_env = self.target_env.unwrap_or_default();
        (options.defines, options.include_dirs) = (self.defines.clone(), self.include_dirs.clone());
        #[cfg(feature = "glsl")]
        {
            options.glsl = self.glsl.options();
        }
        options
    }

    /// The language of a file that starts with these bytes. It is taken for SPIR-V, which has none,
    /// if it starts like it or nothing says otherwise.
    pub fn language(&self, path: &Path, start: &[u8]) -> Option<Language> {
        self.front_end().language_of(path).filter(|_| !has_magic(start) && !is_named_spirv(path))
    }

    pub fn is_for_opengl(&self) -> bool {
        self.target_env == Some(TargetEnv::OpenGl)
    }
}

/// Names the input that an error is about.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().context(name(path).display().to_string()))
    }
}

/// Does work of the program's own on a shader's module, once that is known to be valid. A panic
/// becomes an error.
pub fn with_module<T>(
    shader: &Loaded,
    options: &Options,
    work: impl FnOnce(Module) -> Result<T>,
) -> Result<T> {
    shader.validate(options)?;
    panics::catch(|| work(shader.module(options)?))
}

/// Options under which a shader is only read, with these values for WGSL's overrides. The values
/// may be meant for something else.
pub fn only_reading(spec: &[(String, String)]) -> Options {
    let mut options = Options::default();
    (options.level, options.spec, options.ignore_unknown_spec) = (Level::None, spec.into(), true);
    options
}

fn has_magic(bytes: &[u8]) -> bool {
    [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].iter().any(|magic| bytes.starts_with(magic))
}

/// Whether a file's name says that it is SPIR-V.
pub fn is_named_spirv(path: &Path) -> bool {
    has_extension(path, "spv") || has_extension(path, "spirv")
}

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(path: &Path) -> &Path {
    if is_standard(path) { Path::new("<stdin>") } else { path }
}

/// Whether a file's name ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    guard::protect(path);
    let attempt = || {
        let reader: Box<dyn Read> =
            if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let expected = path.metadata().map_or(0, |it| it.len().min(MAX_BYTES + 1));
        let mut bytes = Vec::with_capacity(expected as usize);
        let length = reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(length as u64 <= MAX_BYTES, "it is over the limit of {} MiB", MAX_BYTES >> 20);
        Ok(bytes)
    };
    attempt().with_context(|| format!("cannot read {}", name(path).display()))
}

fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    ensure!(!bytes.is_empty(), "word 0: the file is empty");
    if !has_magic(bytes) {
        bail!(
            "word 0: this is not SPIR-V, as it lacks the magic number; \
             source needs a name like a.frag or a.wgsl, or --stage or --lang"
        );
    }
    let (words, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "word {}: the file ends in the middle of a word", words.len());
    Ok(words.iter().copied().map(u32::from_ne_bytes).collect())
}

fn define(text: &str) -> Result<(String, String), Infallible> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((name.into(), value.into()))
}
