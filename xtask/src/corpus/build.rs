//! `cargo xtask corpus`: builds the application corpus from the pinned packages of `apps.tsv`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::compile::{Language, Recipe};
use super::{built_folder, split_flags, table};
use crate::files;
use crate::judges::{Judges, output};

const COLUMNS: [&str; 10] = [
    "name", "registry", "package", "version", "path", "stage", "compiler", "env", "flags", "sha256",
];

/// The package that has `slangc`.
const SLANG: [&str; 3] = ["pypi", "slangtorch", "1.3.22"];

pub fn run() -> Result<()> {
    let (judges, folder) = (Judges::install()?, built_folder()?);
    let all = table(&files::root().join("xtask/apps.tsv"), COLUMNS)?;
    // `A+B` needs a preprocessor of the package's own.
    let rows: Vec<_> =
        all.iter().filter(|[.., compiler, _, _, _]| !compiler.contains('+')).collect();
    let mut packages = BTreeMap::new();
    for key in rows.iter().map(|row| [&*row[1], &*row[2], &*row[3]]).chain([SLANG]) {
        if let std::collections::btree_map::Entry::Vacant(entry) = packages.entry(key) {
            entry.insert(fetch(key).with_context(|| format!("cannot fetch {}", key.join(" ")))?);
        }
    }
    let slangc = packages[&SLANG].join("slangtorch/bin/slangc");
    fs::set_permissions(&slangc, fs::Permissions::from_mode(0o755))?;

    let build = |row: &&[String; 10]| {
        let [name, registry, package, version, path, stage, compiler, env, flags, pinned] = row;
        let (root, flags) = (&packages[&[registry.as_str(), package, version]], split_flags(flags));
        let module = match compiler.as_str() {
            "copy" => files::read(&root.join(path))?,
            "glslc" => {
                let language = Language::Glsl { stage: stage.clone(), flags };
                Recipe { path: path.clone(), language, env: env.clone() }.compile(&judges, root)?
            }
            "slangc" => {
                let (mut command, out) = (Command::new(&slangc), tempfile::NamedTempFile::new()?);
                command.args([path, "-target", "spirv", "-O0", "-profile", "spirv_1_5"]);
                output(command.args(flags).arg("-o").arg(out.path()).current_dir(root))?;
                files::read(out.path())?
            }
            _ => bail!("{name} names the unknown compiler {compiler}"),
        };
        files::write(&folder.join(format!("apps/{name}.spv")), &module)?;
        Ok(usize::from(sha256(&module).starts_with(pinned)))
    };
    let same: usize = rows.par_iter().map(build).sum::<Result<_>>()?;
    let lines = rows.iter().map(|row| row.join("\t") + "\n");
    let manifest = COLUMNS.join("\t") + "\n" + &lines.collect::<String>();
    files::write(&folder.join("apps.tsv"), manifest.as_bytes())?;
    println!("{} of {} modules are in {}.", rows.len(), all.len(), folder.display());
    println!("{same} of them have the pinned bytes.");
    Ok(())
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|it| format!("{it:02x}")).collect()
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
