//! Every variant of llama.cpp's shaders, as its own generator lists them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{self as judges, Judges, files};
use rayon::prelude::*;

use super::{Corpus, Shader, package_of};

/// What its CMake finds that a current glslc supports.
const FEATURES: [&str; 7] = [
    "COOPMAT",
    "COOPMAT2",
    "COOPMAT2_DECODE_VECTOR",
    "INTEGER_DOT",
    "BFLOAT16",
    "FLOAT_E2M1",
    "FLOAT_E4M3",
];

/// Stands in for glslc. Each line of its log is the arguments of one call.
const RECORDER: &str = "#!/bin/sh\necho \"$*\" >>log\n";

/// The folder of the shaders, fetched first if need be.
pub fn folder() -> Result<PathBuf> {
    Ok(package_of("llama/")?.join("llama.cpp/ggml/src/ggml-vulkan/vulkan-shaders"))
}

/// Compiles the program that llama.cpp's build runs for each file, and which calls glslc.
pub fn build_generator(to: &Path, level: &str) -> Result<()> {
    let mut compiler = Command::new("c++");
    compiler.args([level, "-std=c++17", "-pthread", "vulkan-shaders-gen.cpp", "-o"]).arg(to);
    compiler.args(FEATURES.map(|it| format!("-DGGML_VULKAN_{it}_GLSLC_SUPPORT")));
    judges::output(compiler.current_dir(folder()?)).map(drop)
}

/// The files that the build hands to the generator.
pub fn files() -> Result<Vec<PathBuf>> {
    let folder = folder()?;
    let names = files::list(&folder)?.into_iter();
    let names = names.filter(|name| name.ends_with(".comp") && !name.contains('/'));
    Ok(names.map(|name| folder.join(name)).collect())
}

/// How each variant is compiled, by its name.
pub fn variants() -> Result<BTreeMap<String, Invocation>> {
    let folder = folder()?;
    let key = files::key((&folder, FEATURES));
    let log = String::from_utf8(files::cached(&format!("llama/{key:016x}.log"), record)?)?;
    let variant = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        let [_stage, env, path, "-o", output, ref flags @ ..] = words[..] else {
            bail!("the generator calls glslc in an unknown way: {line}");
        };
        let name = Path::new(output).file_stem().context("it has no output")?.display().to_string();
        let defines: Vec<_> = flags.iter().filter(|flag| flag.starts_with("-D")).collect();
        let env = env.trim_start_matches("--target-env=");
        Ok((name, Invocation::new(folder.join(path), "comp", env, &defines)?))
    };
    log.lines().map(variant).collect()
}

fn record() -> Result<Vec<u8>> {
    let work = tempfile::tempdir()?;
    let [generator, recorder] = ["generator", "recorder"].map(|name| work.path().join(name));
    build_generator(&generator, "-O0")?;
    fs::write(&recorder, RECORDER)?;
    fs::set_permissions(&recorder, PermissionsExt::from_mode(0o755))?;
    for file in files()? {
        let mut command = Command::new(&generator);
        command.args(["--glslc", "./recorder", "--output-dir", "out", "--target-hpp", "out.hpp"]);
        command.args(["--target-cpp", "out.cpp", "--source"]);
        judges::output(command.arg(file.file_name().unwrap_or_default()).current_dir(&work))?;
    }
    files::read(&work.path().join("log"))
}

/// glslang's modules, compiled first if the cache lacks them.
pub fn load(judges: &Judges) -> Result<Vec<Shader>> {
    let (shaderc, cache) = (Shaderc::load(judges)?, files::cache()?);
    let shader = |(name, how): (String, Invocation)| {
        let path =
            cache.join(format!("llama/{name}.{:016x}.spv", files::key((&how, judges::PACKAGES))));
        if !path.exists() {
            let module = shaderc.compile(&files::read(&how.path)?, &how)?;
            files::write(&path, &module.with_context(|| name.clone())?)?;
        }
        Ok(Shader { corpus: Corpus::Llama, name, path, env: how.env })
    };
    variants()?.into_par_iter().map(shader).collect()
}
