//! The outside tools that judge our output: installing them at pinned versions, and calling them.
//!
//! This crate knows nothing of the compiler.

pub mod c_api;
pub mod d3dcompiler;
pub mod dxc;
pub mod files;
pub mod packages;
mod server;
pub mod shaderc;
pub mod spirv_cross;
pub mod spirv_tools;
pub mod translator;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

pub use crate::server::{Answer, Timed};

/// The conda-forge packages of the judges.
pub const PACKAGES: &[&str] = &[
    "spirv-tools=2026.4",
    "glslang=16.6.0",
    "shaderc=2026.3",
    "mesa-lavapipe=26.2.3",
    "libvulkan-loader=1.4.357.0",
];

/// SPIRV-Tools, glslang, glslc, lavapipe and the Vulkan loader.
#[derive(Clone, Debug)]
pub struct Judges {
    prefix: PathBuf,
}

impl Judges {
    /// The judges, installed first if need be.
    pub fn install() -> Result<Self> {
        Ok(Self { prefix: install("judges", PACKAGES)? })
    }

    /// A command that runs one of their programs, such as `spirv-val`.
    pub fn command(&self, program: &str) -> Command {
        Command::new(self.path("bin").join(program))
    }

    /// One of their files, such as `lib/libvulkan.so.1`.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.prefix.join(relative)
    }
}

/// The cache's micromamba prefix of this name, holding these `name=version` packages.
pub fn install(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let (prefix, _lock) = lock(name)?;

    // A prefix records each package as NAME-VERSION-BUILD.json.
    let records = prefix.join("conda-meta").read_dir().into_iter().flatten().flatten();
    let records: Vec<_> =
        records.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let has = |package: &&str| {
        records.iter().any(|record| record.starts_with(&(package.replace('=', "-") + "-")))
    };
    if !packages.iter().all(has) {
        eprintln!("installing {} into {}", packages.join(" "), prefix.display());
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        output(micromamba.arg(&prefix).args(packages))
            .context("the judges are installed with micromamba")?;
    }
    Ok(prefix)
}

/// The cache's folder of this name, which `make` fills unless an earlier run has.
fn install_once(name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let (folder, _lock) = lock(name)?;
    let stamp = folder.join("installed");
    if !stamp.exists() {
        eprintln!("installing {}", folder.display());
        std::fs::create_dir_all(&folder)?;
        make(&folder)?;
        files::write(&stamp, &[])?;
    }
    Ok(folder)
}

/// A folder of the cache, and a lock that keeps other runs from installing into it.
fn lock(name: &str) -> Result<(PathBuf, std::fs::File)> {
    let cache = files::cache()?;
    std::fs::create_dir_all(&cache)?;
    let lock = std::fs::File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    Ok((cache.join(name), lock))
}

/// Whether a signal from outside ended a process, which then says nothing about its input.
pub fn was_interrupted(status: ExitStatus) -> bool {
    // SIGHUP, SIGINT, SIGKILL and SIGTERM.
    matches!(std::os::unix::process::ExitStatusExt::signal(&status), Some(1 | 2 | 9 | 15))
}

/// A command that runs a program for at most so much processor time.
pub fn limited(program: PathBuf, seconds: usize) -> Command {
    let mut command = Command::new("prlimit");
    // The soft limit sends SIGXCPU. The hard one sends SIGKILL, which would pass for an interruption.
    command.arg(format!("--cpu={seconds}:{}", 2 * seconds)).arg("--core=0").arg(program);
    command
}

/// Runs a command and gives its standard output. If it fails, the error holds all that it printed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let printed =
        || String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}): {}", output.status, printed().trim());
    Ok(output.stdout)
}
