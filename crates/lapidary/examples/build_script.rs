//! A `build.rs` that compiles and optimises each shader of `shaders/` into `OUT_DIR`.
//!
//! It needs `lapidary` with the feature `glsl` or `wgsl` under `[build-dependencies]`.

use std::path::PathBuf;
use std::{env, fs};

use lapidary::source::{self, Language, Stage};
use lapidary::{Optimizer, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let optimizer = Optimizer::new(Options::default());
    println!("cargo::rerun-if-changed=shaders");
    for entry in fs::read_dir("shaders")? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if Stage::from_path(&path).is_none() && Language::from_path(&path) != Some(Language::Wgsl) {
            continue;
        }
        let compiled = source::compile(&fs::read_to_string(&path)?, &path, &Default::default())
            .inspect_err(|error| eprintln!("{error}"))?;
        for include in &compiled.includes {
            println!("cargo::rerun-if-changed={}", include.display());
        }
        let words = optimizer.run(&compiled.words)?.words;
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(out_dir.join(name).with_added_extension("spv"), bytes)?;
    }
    Ok(())
}
