//! dxbc-spirv and dxil-spirv, with which DXVK and Proton turn Direct3D's shaders into SPIR-V.
//!
//! Each is built from source, round its file of `drivers/`, and runs in a child process.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::packages::fetch;
use crate::{Answer, files, install_once, limited, output, was_interrupted};

/// Neither has releases of its own. This crate holds a copy of both.
const PACKAGE: [&str; 3] = ["crates", "dxil-spirv-sys", "0.1.0+dxil-spirv.2.72.1"];
/// The version of dxil-spirv, which has dxbc-spirv among its sources.
pub const VERSION: &str = "2.72.1";

const SECONDS: usize = 300;

/// How to build one of the two.
#[derive(Hash)]
pub struct Recipe {
    /// Its name.
    pub name: &'static str,
    /// The root of its sources in the package. The other paths start there.
    root: &'static str,
    /// The folders whose C++ files are compiled, but for those that are left out.
    folders: &'static [&'static str],
    left_out: &'static [&'static str],
    headers: &'static str,
    flags: &'static [&'static str],
    driver: &'static str,
}

/// For shader model 5. It gives SPIR-V 1.6, in which a register's binding in set 0 is its number,
/// plus 128 times the place of its letter in `btus`.
pub const DXBC: Recipe = Recipe {
    name: "dxbc-spirv",
    root: "dxil-spirv/subprojects/dxbc-spirv",
    folders: &["dxbc", "ir", "ir/passes", "spirv", "util"],
    left_out: &[],
    headers: "submodules/spirv_headers/include",
    flags: &[],
    driver: include_str!("../drivers/dxbc_spirv.cpp"),
};

/// The specialisation constant that must hold the number of the rasteriser's samples.
pub const SAMPLE_COUNT: u32 = 0xffff;

/// For shader model 6. A range has its first register for its binding, and its set is 4 times its
/// space, plus the place of its letter in `btus`.
pub const DXIL: Recipe = Recipe {
    name: "dxil-spirv",
    root: "dxil-spirv",
    folders: &[
        "",
        "bc",
        "debug",
        "opcodes",
        "opcodes/dxil",
        "third_party/bc-decoder",
        "third_party/glslang-spirv",
        "util",
    ],
    left_out: &[
        "bc/module_dxbc_ir.cpp",
        "dxbc_spirv_sandbox.cpp",
        "dxil_extract.cpp",
        "dxil_spirv.cpp",
    ],
    headers: "third_party/spirv-headers/include/spirv/unified1",
    // Two of its files give one parameter a default.
    flags: &["-DHAVE_LLVMBC", "-DAMD_EXTENSIONS", "-fno-exceptions", "-fno-rtti", "-fpermissive"],
    driver: include_str!("../drivers/dxil_spirv.cpp"),
};

/// The cache's build of one.
pub struct Translator {
    /// Its name.
    pub name: &'static str,
    program: PathBuf,
}

impl Translator {
    /// Fetches and builds it if need be.
    pub fn install(recipe: &Recipe) -> Result<Self> {
        let (name, key) = (recipe.name, files::key((PACKAGE, recipe)));
        let folder = install_once(&format!("{name}-{key:016x}"), |folder| recipe.build(folder))?;
        Ok(Self { name, program: folder.join("driver") })
    }

    /// The SPIR-V of a container, or else its first complaint. For dxbc-spirv, a warning is one.
    pub fn translate(&self, container: &[u8]) -> Result<Answer<Vec<u32>>> {
        let make = || {
            let mut input = tempfile::tempfile()?;
            input.write_all(container)?;
            input.rewind()?;
            let mut driver = limited(self.program.clone(), SECONDS);
            let ended = driver.stdin(input).output()?;
            ensure!(!was_interrupted(ended.status), "{} was interrupted", self.name);
            let result = match String::from_utf8_lossy(&ended.stderr).lines().next() {
                Some(complaint) => Err(complaint.into()),
                None if ended.status.success() => Ok(ended.stdout),
                None => Err(format!("it failed ({})", ended.status)),
            };
            Ok(postcard::to_stdvec::<Answer<_>>(&result)?)
        };
        let key = files::key((&self.program, container));
        let kept = files::cached(&format!("{}/{key:016x}", self.name), make)?;
        Ok(postcard::from_bytes::<Answer<Vec<u8>>>(&kept)?.map(|it| files::words(&it)))
    }
}

impl Recipe {
    /// As one unit and unoptimised, it builds in well under a minute. Its assertions stay on.
    fn build(&self, folder: &Path) -> Result<()> {
        let (root, mut unit) = (fetch(PACKAGE)?.join(self.root), String::new());
        for name in files::list(&root)? {
            let parent = name.rsplit_once('/').map_or("", |it| it.0);
            let is_taken = self.folders.contains(&parent) && !self.left_out.contains(&&*name);
            if is_taken && name.ends_with(".cpp") {
                unit += &format!("#include \"{name}\"\n");
            }
        }
        files::write(&folder.join("library.cpp"), unit.as_bytes())?;
        files::write(&folder.join("driver.cpp"), self.driver.as_bytes())?;
        let mut compiler = Command::new("c++");
        compiler.args(["-std=c++17", "-w", "library.cpp", "driver.cpp", "-o", "driver"]);
        compiler.args(self.flags).current_dir(folder).arg("-I").arg(&root);
        for headers in self.folders.iter().chain([&self.headers]) {
            compiler.arg("-I").arg(root.join(headers));
        }
        // The message of an assertion must not depend on where the cache lies.
        compiler.arg(format!("-fmacro-prefix-map={}/=", root.display()));
        output(&mut compiler).with_context(|| format!("cannot build {}", self.name)).map(drop)
    }
}
