//! Compiles `rules/*.rules` to static tables, so that nothing is built at start-up.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use lapidary_rules::Compiler;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths: Vec<_> = fs::read_dir("rules")?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rules"));
    paths.sort();
    println!("cargo::rerun-if-changed=rules");
    let (late, general) = paths.iter().partition(|path| path.ends_with("late.rules"));
    for (name, paths) in [("general.rs", general), ("late.rs", late)] as [(_, Vec<&PathBuf>); 2] {
        let mut compiler = Compiler::default();
        for path in paths {
            if let Err(error) = compiler.add(&fs::read_to_string(path)?) {
                println!("cargo::error={}:{error}", path.display());
            }
        }
        fs::write(PathBuf::from(env::var("OUT_DIR")?).join(name), compiler.finish().to_rust())?;
    }
    Ok(())
}
