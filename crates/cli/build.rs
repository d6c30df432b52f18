//! Links glslang's C++ library statically, where the compiler has an archive of it. Loading the
//! shared one takes a sixth of the time of a small run, whatever the input's language.

use std::path::Path;
use std::{env, fs};

const ARCHIVE: &str = "libstdc++.a";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var("OUT_DIR").expect("cargo sets it");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    // The linker takes a library from the first folder that has it in either form.
    if cfg!(feature = "glsl") && is_linux && copy_archive(folder.as_ref()).is_some() {
        println!("cargo::rustc-link-search=native={folder}");
    }
}

fn copy_archive(folder: &Path) -> Option<u64> {
    let mut compiler = cc::Build::new().cpp(true).try_get_compiler().ok()?.to_command();
    let path = compiler.arg(format!("-print-file-name={ARCHIVE}")).output().ok()?.stdout;
    fs::copy(str::from_utf8(&path).ok()?.trim_end(), folder.join(ARCHIVE)).ok()
}
