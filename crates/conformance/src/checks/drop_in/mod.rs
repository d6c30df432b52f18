//! Checks that lapidary can stand in for spirv-opt: its options, HLSL and debug info.

pub mod debug_info;
pub mod hlsl;
pub mod options;
pub mod reflection;
pub mod refusals;

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use lapidary_compat::{Command, Note};
use lapidary_judges::{self as judges, Judges, files};

use crate::corpus::{Corpus, Shader};
use crate::setting::guarded;

/// spirv-opt hangs on some modules. The limit is on processor time, which a busy machine leaves alone.
const SECONDS: usize = 20;

/// What `lapidary spirv-opt` makes of a module, with the verifier on. A warning is an error.
fn ours(arguments: &[&str], words: &[u32]) -> Result<Vec<u32>> {
    ours_allowing(|_| false, arguments, words)
}

/// The same for a module whose debug info may be of the set that is dropped.
pub fn ours_dropping_debug_info(arguments: &[&str], words: &[u32]) -> Result<Vec<u32>> {
    let is_dropped =
        |note: &Note| matches!(note, Note::Warning(it) if it.contains("OpenCL.DebugInfo"));
    ours_allowing(is_dropped, arguments, words)
}

fn ours_allowing(
    is_allowed: fn(&Note) -> bool,
    arguments: &[&str],
    words: &[u32],
) -> Result<Vec<u32>> {
    let arguments = arguments.iter().chain(&["--validate-after-all", "-o", "-"]).map(Into::into);
    let Command::Run { mut request, .. } = Command::parse(arguments).map_err(Error::msg)? else {
        bail!("the arguments ask for no run");
    };
    request.options.strict = true;
    let mut notes = Vec::new();
    let output = guarded(|| request.run(words, |note| notes.push(note)).map_err(Error::msg))?;
    notes.iter().find(|note| !is_allowed(note)).map_or(Ok(output), |note| Err(anyhow!("{note:?}")))
}

/// What the program spirv-opt makes of a module, unless it fails.
pub fn theirs(judges: &Judges, arguments: &[&str], shader: &Shader) -> Result<Option<Vec<u32>>> {
    let key = files::key((judges::PACKAGES, arguments, files::read(&shader.path)?));
    let make = || {
        let mut command = judges::limited(judges.path("bin/spirv-opt"), SECONDS);
        // It prints warnings on standard output.
        let output = tempfile::NamedTempFile::new()?;
        command
            .args(arguments)
            .arg(&shader.path)
            .args(["--skip-validation", "-o"])
            .arg(output.path());
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
        let status = status.context("cannot run spirv-opt through prlimit")?;
        ensure!(!judges::was_interrupted(status), "spirv-opt was interrupted ({status})");
        if status.success() { files::read(output.path()) } else { Ok(Vec::new()) }
    };
    let bytes = files::cached(&format!("spirv-opt-options/{key:016x}.spv"), make)?;
    Ok(Some(files::words(&bytes)).filter(|words| !words.is_empty()))
}

/// Compiles the files of `crates/conformance/shaders/FOLDER`, but for those that others include.
fn own_shaders(judges: &Judges, folder: &str, env: &str) -> Result<Vec<Shader>> {
    let (sources, modules) =
        (files::root().join("crates/conformance/shaders").join(folder), files::scratch(folder));
    files::clear(&modules)?;
    std::fs::create_dir_all(&modules)?;
    let mut shaders = Vec::new();
    for name in files::list(&sources)? {
        let (program, flags): (_, &[_]) =
            match Path::new(&name).extension().and_then(|it| it.to_str()) {
                Some("hlsli") => continue,
                Some("hlsl") => (
                    "glslang",
                    &["-D", "-Od", "-S", "comp", "-e", "main", "--target-env", "vulkan1.1"],
                ),
                Some("spvasm") => ("spirv-as", &["--target-env", "spv1.3"]),
                _ => ("glslang", &["-g", "--target-env", "vulkan1.1"]),
            };
        let path = modules.join(format!("{name}.spv"));
        judges::output(
            judges
                .command(program)
                .current_dir(&sources)
                .args(flags)
                .arg(&name)
                .arg("-o")
                .arg(&path),
        )?;
        shaders.push(Shader { corpus: Corpus::Examples, name, path, env: env.into() });
    }
    Ok(shaders)
}
