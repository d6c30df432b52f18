//! Reads a shader in any language as SPIR-V, and the flags that say how.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use lapidary::source::{self, Diagnostic, Language, Stage, TargetEnv};
use lapidary_spirv::MAGIC;

use crate::{output, panics};

/// The stack of a front end. Both recurse once for each operator of an expression.
const STACK_BYTES: usize = 64 << 20;
const MAX_BYTES: u64 = 256 << 20;

/// The front ends' flags, for a subcommand to flatten into its own.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "GLSL and WGSL")]
pub struct InputArgs {
    /// The language, if the file's name does not give it
    #[arg(long, value_name = "glsl|wgsl|lir")]
    lang: Option<Language>,
    /// The stage, as its extension: vert, frag, comp, tesc, tese, geom, task, mesh, rgen, ...
    #[arg(long)]
    stage: Option<Stage>,
    /// The entry point to run, check or compile, the WGSL one to keep, or the name that GLSL's main gets
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The API to compile for: vulkan1.0 to vulkan1.4, or opengl
    #[arg(long, value_name = "ENV", default_value_t)]
    target_env: TargetEnv,
    /// Define a GLSL macro, as 1 if no value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// Search this folder for #include
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Say in the module which file and line each instruction came from
    #[arg(long)]
    pub lines: bool,
}

/// A shader as SPIR-V.
pub struct Shader {
    /// The module, in either byte order.
    pub words: Vec<u32>,
    /// The front end's warnings, or `None` if the file was SPIR-V already.
    pub source_warnings: Option<Vec<Diagnostic>>,
    /// The other files that it was made from.
    pub includes: Vec<PathBuf>,
}

impl InputArgs {
    /// Reads a file, or standard input for `-`. Every error names it.
    pub fn load(&self, path: &Path) -> Result<Shader> {
        self.decode(path, &read(path)?)
    }

    /// Reads a file as far as its words, and passes on the front end's warnings.
    pub fn load_words(&self, path: &Path) -> Result<Vec<u32>> {
        let shader = self.load(path)?;
        shader.source_warnings.iter().flatten().for_each(output::say);
        Ok(shader.words)
    }

    /// The same, as far as its IR.
    pub fn load_module(&self, path: &Path) -> Result<lapidary_ir::Module> {
        let input = lapidary_spirv::read(&self.load_words(path)?);
        Ok(input.with_context(|| name(path).display().to_string())?.module)
    }

    /// Takes bytes for SPIR-V if they start like it, and else for source if anything says so.
    pub fn decode(&self, path: &Path, bytes: &[u8]) -> Result<Shader> {
        let is_spirv =
            [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].iter().any(|m| bytes.starts_with(m));
        if is_spirv || has_extension(path, "spv") || !self.says_source(path) {
            let words = words(bytes, is_spirv).with_context(|| name(path).display().to_string())?;
            return Ok(Shader { words, source_warnings: None, includes: Vec::new() });
        }
        let mut options = source::Options::default();
        options.language = self.lang;
        options.stage = self.stage;
        options.entry = self.entry.clone();
        options.target_env = self.target_env;
        options.lines = self.lines;
        options.defines = self.defines.clone();
        options.include_dirs = self.include_dirs.clone();
        let text = String::from_utf8_lossy(bytes);
        let compiled = on_large_stack(|| source::compile(&text, name(path), &options));
        let compiled = compiled.with_context(|| name(path).display().to_string())??;
        let source::Compiled { words, warnings, includes, .. } = compiled;
        Ok(Shader { words, source_warnings: Some(warnings), includes })
    }

    pub fn is_for_opengl(&self) -> bool {
        self.target_env == TargetEnv::OpenGl
    }

    /// Whether source at this path would be read as the IR's text.
    pub fn says_lir(&self, path: &Path) -> bool {
        self.lang.or_else(|| Language::from_path(path)) == Some(Language::Lir)
    }

    fn says_source(&self, path: &Path) -> bool {
        self.lang.is_some() || self.stage.is_some() || Language::from_path(path).is_some()
    }
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.context("cannot start a thread for the front end")?.join().map_err(panics::error)
    })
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

fn words(bytes: &[u8], has_magic: bool) -> Result<Vec<u32>> {
    ensure!(!bytes.is_empty(), "word 0: the file is empty");
    if !has_magic {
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
