//! `cargo xtask corpus`: builds the application corpus from the pinned packages of `apps.tsv`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use anyhow::{Context, Result, bail};
use lapidary_judges::packages::{fetch, sha256};
use lapidary_judges::shaderc::Shaderc;
use lapidary_judges::{Judges, files, output};
use rayon::prelude::*;

use super::compile::{Language, Recipe};
use super::{built_folder, split_flags, table};

const COLUMNS: [&str; 10] = [
    "name", "registry", "package", "version", "path", "stage", "compiler", "env", "flags", "sha256",
];

/// The package that has `slangc`.
const SLANG: [&str; 3] = ["pypi", "slangtorch", "1.3.22"];

/// Builds every module that needs no preprocessor of its own package.
pub fn run() -> Result<()> {
    let (judges, folder) = (Judges::install()?, built_folder()?);
    let all = table(&files::root().join("crates/conformance/apps.tsv"), COLUMNS)?;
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

    let shaderc = Shaderc::load(&judges)?;
    let build = |row: &&[String; 10]| {
        let [name, registry, package, version, path, stage, compiler, env, flags, pinned] = row;
        let (root, flags) = (&packages[&[registry.as_str(), package, version]], split_flags(flags));
        let module = match compiler.as_str() {
            "copy" => files::read(&root.join(path))?,
            "glslc" => {
                let language = Language::Glsl { stage: stage.clone(), flags };
                Recipe { path: path.clone(), language, env: env.clone() }
                    .compile(&judges, &shaderc, root)?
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
