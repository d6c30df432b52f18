//! The other way to Direct3D bytecode: SPIRV-Cross writes HLSL, and Microsoft's FXC compiles it.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use lapidary_dxbc::machine::Stage;
use lapidary_judges::d3dcompiler::D3dCompiler;
use lapidary_judges::packages::sha256;
use lapidary_judges::{Timed, files};

use super::Input;
use super::program::process_time;

/// FXC takes minutes over some loops.
pub const LIMIT: Duration = Duration::from_secs(10);

/// FXC chooses the registers, and the vertex and instance count from their bases, as ours do.
const FLAGS: [&str; 7] = [
    "--hlsl",
    "--shader-model",
    "50",
    "--hlsl-auto-binding",
    "all",
    "--hlsl-enable-compat",
    "--hlsl-support-nonzero-basevertex-baseinstance",
];

/// What came of one module.
pub enum Outcome {
    NoHlsl,
    /// FXC refuses it, or runs out of time.
    NoBytecode,
    /// The container, and the processor time of both tools unless it comes from the cache.
    Compiled(Vec<u8>, Option<Duration>),
}

pub fn compile(fxc: &D3dCompiler, input: &Input, stage: Stage, is_timed: bool) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("module.hlsl");
    let mut cross = Command::new("spirv-cross");
    let translating = process_time(cross.arg(&input.path).args(FLAGS).arg("--output").arg(&path));
    let Ok(translating) = translating else { return Ok(Outcome::NoHlsl) };
    let (hlsl, profile) = (files::read(&path)?, format!("{}_5_0", stage.name()));
    let compile = || fxc.compile(&hlsl, &profile, LIMIT).map(Result::ok);
    let name = format!("fxc/{}", sha256(&hlsl));
    let (bytes, time) = if is_timed {
        let Timed { bytes, time } = compile()?.unwrap_or(Timed { bytes: Vec::new(), time: LIMIT });
        files::write(&files::cache()?.join(name), &bytes)?;
        (bytes, Some(translating + time))
    } else {
        (files::cached(&name, || Ok(compile()?.map(|it| it.bytes).unwrap_or_default()))?, None)
    };
    Ok(if bytes.is_empty() { Outcome::NoBytecode } else { Outcome::Compiled(bytes, time) })
}

/// Fails unless SPIRV-Cross can be run, so that its absence is not taken for refusals.
pub fn install() -> Result<D3dCompiler> {
    let revision = Command::new("spirv-cross").arg("--revision").output();
    revision.context("cannot run spirv-cross; Debian has a package of that name")?;
    D3dCompiler::install()
}
