//! Finds the GLSL that modules were compiled from.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use lapidary_judges::files;
use lapidary_judges::packages::fetch;
use lapidary_judges::shaderc::Invocation;

use super::compile::Language;
use super::{Corpus, Shader, llama, recipes, split_flags, table};

/// A module that glslang made, and how.
pub struct GlslSource {
    /// The module.
    pub shader: Shader,
    /// Its file, stage and flags.
    pub how: Invocation,
}

/// The sources of those of these modules that have one. The applications' packages are fetched.
pub fn find(shaders: &[Shader], external: &Path) -> Result<Vec<GlslSource>> {
    let mut sources = Vec::new();
    for shaders in shaders.chunk_by(|a, b| a.corpus == b.corpus) {
        let mut known = match shaders[0].corpus {
            Corpus::Apps => apps(shaders)?,
            Corpus::Llama => llama::variants()?,
            corpus => of_folder(corpus, external)?,
        };
        let source =
            |it: &Shader| Some(GlslSource { how: known.remove(&it.name)?, shader: it.clone() });
        sources.extend(shaders.iter().filter_map(source));
    }
    Ok(sources)
}

fn apps(wanted: &[Shader]) -> Result<BTreeMap<String, Invocation>> {
    let columns =
        ["name", "registry", "package", "version", "path", "stage", "compiler", "env", "flags"];
    let mut known = BTreeMap::new();
    for row in table(&files::root().join("crates/conformance/apps.tsv"), columns)? {
        let [name, registry, package, version, path, stage, compiler, env, flags] = row;
        if compiler == "glslc" && wanted.iter().any(|it| it.name == name) {
            let path = fetch([&registry, &package, &version])?.join(path);
            known.insert(name, Invocation::new(path, &stage, &env, &split_flags(&flags))?);
        }
    }
    Ok(known)
}

fn of_folder(corpus: Corpus, external: &Path) -> Result<BTreeMap<String, Invocation>> {
    let mut known = BTreeMap::new();
    for recipe in recipes(corpus, external)? {
        if let Language::Glsl { stage, flags } = &recipe.language {
            let path = corpus.folder(external).join(&recipe.path);
            known.insert(recipe.path, Invocation::new(path, stage, &recipe.env, flags)?);
        }
    }
    Ok(known)
}
