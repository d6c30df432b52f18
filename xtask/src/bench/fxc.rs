//! The other way to Direct3D bytecode: SPIRV-Cross writes HLSL, and Microsoft's FXC compiles it.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use lapidary_dxbc::machine::Stage;
use lapidary_judges::d3dcompiler::D3dCompiler;
use lapidary_judges::files;
use lapidary_judges::packages::sha256;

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
    /// The container.
    Compiled(Vec<u8>),
}

/// The cache keeps FXC's answers.
pub fn compile(fxc: &D3dCompiler, input: &Input, stage: Stage) -> Result<Outcome> {
    let Ok((hlsl, _)) = translate(input) else { return Ok(Outcome::NoHlsl) };
    let bytes = files::cached(&format!("fxc/{}", sha256(&hlsl)), || {
        Ok(fxc.compile(&hlsl, &profile(stage), LIMIT)?.map(|it| it.bytes).unwrap_or_default())
    })?;
    Ok(if bytes.is_empty() { Outcome::NoBytecode } else { Outcome::Compiled(bytes) })
}

/// The processor time of SPIRV-Cross's process and of the call to FXC.
pub fn time(fxc: &D3dCompiler, input: &Input, stage: Stage) -> Result<Duration> {
    let (hlsl, translating) = translate(input)?;
    let compiled = fxc.compile(&hlsl, &profile(stage), LIMIT)?;
    Ok(translating + compiled.map_err(|cause| anyhow!(cause))?.time)
}

fn translate(input: &Input) -> Result<(Vec<u8>, Duration)> {
    let (mut cross, hlsl) = (Command::new("spirv-cross"), tempfile::NamedTempFile::new()?);
    let time = process_time(cross.arg(&input.path).args(FLAGS).arg("--output").arg(hlsl.path()))?;
    Ok((files::read(hlsl.path())?, time))
}

fn profile(stage: Stage) -> String {
    format!("{}_5_0", stage.name())
}

/// Fails unless SPIRV-Cross can be run, so that its absence is not taken for refusals.
pub fn install() -> Result<D3dCompiler> {
    let revision = Command::new("spirv-cross").arg("--revision").output();
    revision.context("cannot run spirv-cross; Debian has a package of that name")?;
    D3dCompiler::install()
}
