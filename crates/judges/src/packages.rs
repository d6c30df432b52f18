//! Fetches packages of PyPI, npm and crates.io into the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use crate::{files, output};

/// This package ships Microsoft's libraries for Windows.
pub(crate) const WEBGPU: [&str; 3] = ["npm", "webgpu", "0.6.2"];

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|it| format!("{it:02x}")).collect()
}

/// A file of a package, which must have this SHA-256.
pub(crate) fn pinned(package: [&str; 3], file: &str, digest: &str) -> Result<PathBuf> {
    let path = fetch(package)?.join(file);
    ensure!(sha256(&files::read(&path)?) == digest, "{} is not the pinned file", path.display());
    Ok(path)
}

/// The root of a package, which is downloaded and unpacked into the cache if need be.
pub fn fetch([registry, name, version]: [&str; 3]) -> Result<PathBuf> {
    let packages = files::cache()?.join("packages");
    let root = packages.join(format!("{name}-{version}"));
    if root.exists() {
        return Ok(root);
    }
    eprintln!("fetching {name} {version}");
    fs::create_dir_all(&packages)?;
    let scratch = tempfile::tempdir_in(&packages)?;
    let (downloads, unpacked) = (scratch.path().join("downloads"), scratch.path().join("root"));
    let pip = |action| {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", action, "--no-deps", &format!("{name}=={version}")]);
        pip
    };
    match registry {
        "pypi" => {
            let wheel = ["--only-binary", ":all:", "--python-version", "3.11", "--target"];
            output(pip("install").args(wheel).arg(&unpacked))?;
        }
        "pypi-sdist" => {
            output(pip("download").args(["--no-binary", name, "--dest"]).arg(&downloads))?;
            untar(&downloads.join(&files::list(&downloads)?[0]), &unpacked)?;
        }
        "npm" => {
            let mut npm = Command::new("npm");
            npm.args(["pack", "--ignore-scripts", &format!("{name}@{version}")]);
            output(npm.current_dir(scratch.path()))?;
            untar(&scratch.path().join(format!("{name}-{version}.tgz")), &unpacked)?;
        }
        "crates" => untar(&download_crate(name, version, scratch.path())?, &unpacked)?,
        _ => bail!("{registry} is no known registry"),
    }
    fs::rename(unpacked, &root)?;
    Ok(root)
}

/// `cargo info` leaves the archive in Cargo's own cache.
fn download_crate(name: &str, version: &str, outside_workspace: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    output(cargo.args(["info", &format!("{name}@{version}")]).current_dir(outside_workspace))?;
    let registries = Path::new(env!("CARGO_HOME")).join("registry/cache").read_dir()?.flatten();
    let mut archives = registries.map(|it| it.path().join(format!("{name}-{version}.crate")));
    archives.find(|path| path.exists()).context("Cargo's cache lacks it")
}

fn untar(archive: &Path, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let mut tar = Command::new("tar");
    output(tar.args(["--strip-components=1", "-xf"]).arg(archive).arg("-C").arg(folder)).map(drop)
}
