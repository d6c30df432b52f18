//! Compiles a folder of sources to SPIR-V, once.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{self as judges, Judges, files};
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;

/// How to make one module.
#[derive(Hash)]
pub struct Recipe {
    /// The source, relative to its corpus. The module's path is this with `.spv` added.
    pub path: String,
    pub language: Language,
    pub env: String,
}

#[derive(Hash)]
pub enum Language {
    Glsl { stage: String, flags: Vec<String> },
    Assembly,
    Wgsl,
}

/// Makes the modules that `folder` lacks. It is emptied first if a source, recipe or judge changed.
pub fn all(judges: &Judges, recipes: &[Recipe], sources: &Path, folder: &Path) -> Result<()> {
    let contents = files::list(sources)?.into_iter().map(|path| files::read(&sources.join(path)));
    let contents = contents.collect::<Result<Vec<_>>>()?;
    let (key, stamp) = (files::key((recipes, contents, judges::PACKAGES)), folder.join("key"));
    if fs::read(&stamp).is_ok_and(|old| old != key.to_le_bytes()) {
        files::clear(folder)?;
    }
    files::write(&stamp, &key.to_le_bytes())?;

    let output = |recipe: &Recipe| folder.join(format!("{}.spv", recipe.path));
    let due: Vec<_> = recipes.iter().filter(|recipe| !output(recipe).exists()).collect();
    if !due.is_empty() {
        eprintln!("compiling {} modules into {}", due.len(), folder.display());
    }
    let shaderc = Shaderc::load(judges)?;
    due.into_par_iter().try_for_each(|recipe| {
        let module = recipe.compile(judges, &shaderc, sources);
        files::write(&output(recipe), &module.with_context(|| recipe.path.clone())?)
    })
}

impl Recipe {
    pub fn compile(&self, judges: &Judges, shaderc: &Shaderc, sources: &Path) -> Result<Vec<u8>> {
        let (env, path) = (&self.env, sources.join(&self.path));
        match &self.language {
            Language::Glsl { stage, flags } => {
                shaderc.compile(&files::read(&path)?, &Invocation::new(path, stage, env, flags)?)?
            }
            Language::Assembly => {
                let mut assembler = judges.command("spirv-as");
                judges::output(assembler.args(["--target-env", env, "-o", "-"]).arg(path))
            }
            Language::Wgsl => wgsl(&files::read_text(&path)?, env),
        }
    }
}

/// What `naga --spirv-version` makes. The library's front end is kept apart from what judges it.
fn wgsl(source: &str, env: &str) -> Result<Vec<u8>> {
    let minor = match env {
        "vulkan1.0" => 0,
        "vulkan1.1" => 3,
        "vulkan1.2" => 5,
        "vulkan1.3" => 6,
        _ => env.strip_prefix("spv1.").context("the environment has no known version")?.parse()?,
    };
    let module =
        naga::front::wgsl::parse_str(source).map_err(|e| anyhow!(e.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let (module, info) = naga::back::pipeline_constants::process_overrides(
        &module,
        &info,
        None,
        &Default::default(),
    )?;
    let mut options = spv::Options { lang_version: (1, minor), ..Default::default() };
    // naga's default for this follows the build's profile.
    options.flags.remove(spv::WriterFlags::DEBUG);
    Ok(files::bytes(&spv::write_vec(&module, &info, &options, None)?))
}
