//! A `build.rs` that compiles and optimises each shader of `shaders/` into `OUT_DIR`.
//!
//! It needs `lapidary` with the feature `glsl` or `wgsl` under `[build-dependencies]`.

use std::path::PathBuf;
use std::{env, fs};

use lapidary::source::{self, Language, Stage};
use lapidary::{Input, Options, Request};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let (front_end, options) = (source::Options::default(), Options::default());
    println!("cargo::rerun-if-changed=shaders");
    for entry in fs::read_dir("shaders")? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if Stage::from_path(&path).is_none() && Language::from_path(&path) != Some(Language::Wgsl) {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        let response = Request::new(Input::source(&text, &path, &front_end), &options).compile();
        for include in &response.includes {
            println!("cargo::rerun-if-changed={}", include.display());
        }
        let code = response.code.inspect_err(|error| eprintln!("{error}"))?;
        fs::write(out_dir.join(name).with_added_extension("spv"), code.to_bytes())?;
    }
    Ok(())
}
