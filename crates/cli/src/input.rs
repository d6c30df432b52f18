//! Reads a shader in any language as SPIR-V, and the flags that say how.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lapidary::source::{self, Diagnostic, Language, Stage, TargetEnv};
use lapidary_spirv::MAGIC;

use crate::{guard, output};

const MAX_BYTES: u64 = 256 << 20;

/// The front ends' flags, for a subcommand to flatten into its own.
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
    /// Values for WGSL's overrides, from the command's own flags.
    #[arg(skip)]
    pub spec: Vec<(String, String)>,
    /// Whether a key of `spec` may be meant for something other than an override.
    #[arg(skip)]
    pub ignore_unknown_spec: bool,
}

/// A shader as SPIR-V.
pub struct Shader {
    /// The module, in either byte order.
    pub words: Vec<u32>,
    /// The front end's warnings, or `None` if the file was SPIR-V already.
    pub source_warnings: Option<Vec<Diagnostic>>,
    /// The keys of `--spec` that the front end has dealt with.
    pub overridden: Vec<String>,
    /// The other files that it was made from.
    pub includes: Vec<PathBuf>,
}

impl Shader {
    /// The optimiser's options, less the values that are in the module already.
    pub fn remaining(&self, mut options: lapidary::Options) -> lapidary::Options {
        options.spec.retain(|(key, _)| !self.overridden.contains(key));
        options
    }

    /// Its IR. An error has the name of its file.
    pub fn module(&self, path: &Path) -> Result<lapidary_ir::Module> {
        let input = lapidary_spirv::read(&self.words);
        Ok(input.with_context(|| name(path).display().to_string())?.module)
    }
}

impl InputArgs {
    /// The same flags, with these values for WGSL's overrides.
    pub fn with_spec(&self, spec: &[(String, String)]) -> Self {
        Self { spec: spec.into(), ..self.clone() }
    }

    /// Reads a file, or standard input for `-`. Every error names it.
    pub fn load(&self, path: &Path) -> Result<Shader> {
        self.decode(path, &read(path)?)
    }

    /// The same, and passes on the front end's warnings.
    pub fn load_and_warn(&self, path: &Path) -> Result<Shader> {
        let shader = self.load(path)?;
        shader.source_warnings.iter().flatten().for_each(output::say);
        Ok(shader)
    }

    /// Compiles the bytes of a file, unless they are SPIR-V.
    pub fn decode(&self, path: &Path, bytes: &[u8]) -> Result<Shader> {
        let Some(language) = self.language(path, bytes) else {
            let words = words(bytes).with_context(|| name(path).display().to_string())?;
            let (overridden, includes) = Default::default();
            return Ok(Shader { words, source_warnings: None, overridden, includes });
        };
        let mut options = source::Options::default();
        options.language = Some(language);
        options.stage = self.stage;
        options.entry = self.entry.clone();
        options.target_env = self.target_env.unwrap_or_default();
        options.lines = self.lines;
        options.defines = self.defines.clone();
        options.include_dirs = self.include_dirs.clone();
        (options.spec, options.ignore_unknown_spec) = (self.spec.clone(), self.ignore_unknown_spec);
        let compiled = source::compile(&String::from_utf8_lossy(bytes), name(path), &options);
        let includes = compiled.as_ref().map_or_else(|error| &error.includes, |it| &it.includes);
        includes.iter().for_each(|include| guard::protect(include));
        let source::Compiled { words, warnings, includes, overridden, .. } = compiled?;
        Ok(Shader { words, source_warnings: Some(warnings), overridden, includes })
    }

    /// The language of a file that starts with these bytes. It is taken for SPIR-V, which has none,
    /// if it starts like it or nothing says otherwise.
    pub fn language(&self, path: &Path, start: &[u8]) -> Option<Language> {
        let by_stage = self.stage.map(|_| Language::Glsl);
        let language = self.lang.or_else(|| Language::from_path(path)).or(by_stage);
        language.filter(|_| !has_magic(start) && !is_named_spirv(path))
    }

    pub fn is_for_opengl(&self) -> bool {
        self.target_env == Some(TargetEnv::OpenGl)
    }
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
