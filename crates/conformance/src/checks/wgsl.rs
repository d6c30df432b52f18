//! Checks that what our own WGSL front end writes is valid for Vulkan, for each target.
//!
//! The other checks take the suites' WGSL as naga alone compiles it.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use lapidary::source::{self, TargetEnv};
use lapidary_judges::files;
use lapidary_judges::spirv_tools::Layout;
use rayon::prelude::*;

use crate::check::Check;
use crate::corpus::{Corpus, Shader};
use crate::expectations::Status;
use crate::harness::Harness;
use crate::validator::Validator;

/// Later targets get the same module as the last of these.
const TARGETS: [TargetEnv; 3] = [TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_1, TargetEnv::Vulkan1_2];

/// The checkout's own WGSL.
const FOLDERS: [&str; 3] = ["cases/wgsl", "examples", "crates/conformance/shaders/wgsl"];

/// `suites` holds the sources of the selected modules of that corpus.
pub fn check(harness: &Harness, suites: Vec<PathBuf>) -> Result<()> {
    let (validator, mut paths) = (Validator::new(&harness.tools)?, suites);
    for folder in FOLDERS.map(|folder| files::root().join(folder)) {
        let names = files::list(&folder)?.into_iter().filter(|name| name.ends_with(".wgsl"));
        paths.extend(names.map(|name| folder.join(name)));
    }
    for target in TARGETS {
        let each = paths.par_iter().map(|path| judge(harness, &validator, path.clone(), target));
        let valid = each.collect::<Result<Vec<_>>>()?.into_iter().filter(|&valid| valid).count();
        println!("wgsl      {target}: {valid} of {} shaders compile and are valid", paths.len());
    }
    Ok(())
}

/// Gives whether the shader compiles and is valid.
fn judge(
    harness: &Harness,
    validator: &Validator,
    path: PathBuf,
    target: TargetEnv,
) -> Result<bool> {
    let name = format!("{}.{target}", path.file_name().unwrap_or_default().display());
    let inside = path.strip_prefix(files::root()).ok().map(|it| it.display().to_string());
    let test = inside.map_or(format!("suites/{name}"), |it| format!("{it}.{target}"));
    let shader = Shader { corpus: Corpus::Suites, name, path, env: target.to_string() };
    let mut options = source::Options::default();
    options.target_env = target;
    let compiled = source::compile(&files::read_text(&shader.path)?, &shader.path, &options);
    // A message starts with the file's path, which differs between machines.
    let place = shader.path.parent().map(|folder| format!("{}/", folder.display()));
    let refusal =
        |error: String| Status::Refused.because(error.replace(&place.unwrap_or_default(), ""));
    let found = compiled.as_ref().err().map(ToString::to_string).map(refusal);
    harness.expected.report(Check::Wgsl, test, found);
    let Ok(words) = compiled.map(|it| it.words) else { return Ok(false) };
    let mut is_valid = true;
    for setting in harness.settings {
        let output = setting.process(&words).flatten();
        let verdict = output.as_ref().map_err(|error| anyhow!("{error:#}"));
        if let Err(error) =
            verdict.and_then(|it| validator.check(it, &shader.env, Layout::Standard))
        {
            harness.failures.add(&shader, setting.name(), &error, output.as_deref().ok())?;
            is_valid = false;
        }
    }
    Ok(is_valid)
}
