//! `cargo xtask platforms`: type-checks the program and the libraries for Windows and macOS, and
//! runs the library as WebAssembly under Node.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lapidary::{Input, Options, Request, source};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{self as judges, Judges, files};

/// The first version of Rust for which conda-forge has all these standard libraries, and that is not
/// older than ours.
const RUST: &str = "1.96.0";
const CHECKED: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
const WASM: &str = "wasm32-unknown-unknown";
const PACKAGES: &[&str] =
    &["lapidary-cli", "lapidary-capi", "lapidary-shaderc", "lapidary-spirv-tools"];
/// The examples that include nothing, since WebAssembly has no files.
const SHADERS: &[&str] = &["collatz.comp", "prefix_sum.comp", "skinning.vert", "particles.wgsl"];

pub fn run() -> Result<()> {
    let libraries = CHECKED.iter().chain([&WASM]).map(|it| format!("rust-std-{it}={RUST}"));
    let packages = Vec::from_iter(libraries.chain([format!("rust={RUST}")]));
    let prefix = judges::install("cross", &Vec::from_iter(packages.iter().map(String::as_str)))?;
    let folder = files::scratch("platforms");
    let cargo = |action| {
        let mut cargo = Command::new(prefix.join("bin/cargo"));
        cargo.current_dir(files::root()).args([action, "--locked", "--target-dir"]).arg(&folder);
        cargo.env("RUSTC", prefix.join("bin/rustc")).env("RUSTFLAGS", "-D warnings");
        cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        cargo
    };

    let mut check = cargo("check");
    check.args(CHECKED.map(|it| format!("--target={it}")));
    judges::output(check.args(PACKAGES.iter().map(|it| format!("--package={it}"))))?;
    println!("{} type-check for {}", PACKAGES.join(", "), CHECKED.join(" and "));

    judges::output(cargo("build").args(["--package=lapidary-wasm", "--target", WASM]))?;
    run_under_node(&folder.join(WASM).join("debug/lapidary_wasm.wasm"))
}

fn run_under_node(library: &Path) -> Result<()> {
    let (tools, folder) = (SpirvTools::load(&Judges::install()?)?, tempfile::tempdir()?);
    let compile = |name: &str, text: &str| {
        files::write(&folder.path().join(name), text.as_bytes())?;
        let mut node = Command::new("node");
        node.arg(files::root().join("recipes/wasm/compile.mjs")).arg(library);
        judges::output(node.args([name, "a.spv"]).current_dir(&folder))?;
        files::read_words(&folder.path().join("a.spv"))
    };
    for name in SHADERS {
        let text = files::read_text(&files::root().join("examples").join(name))?;
        let words = compile(name, &text)?;
        tools.validate(&words, "vulkan1.0", Layout::Standard).context(*name)?;
        let (front_end, options) = (source::Options::default(), Options::default());
        let native = Request::new(Input::source(&text, name, &front_end), &options).compile();
        ensure!(files::bytes(&words) == native.code?.to_bytes(), "{name} has other bytes natively");
    }
    for (line, message) in [("int a = b;", "a.comp:2: error: `b`"), ("#include \"a.h\"", "a.h")] {
        let result = compile("a.comp", &format!("#version 450\n{line}\nvoid main() {{}}\n"));
        let error = result.err().with_context(|| format!("`{line}` compiles"))?.to_string();
        ensure!(error.contains(message), "`{line}` gives {error}");
    }
    println!("under Node, {} shaders are valid and have the native library's bytes", SHADERS.len());
    Ok(())
}
