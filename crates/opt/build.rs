//! Lists the passes, so that declaring a pass's module is all that it takes to register it. A macro
//! could do the same, but rustfmt would not find the modules within it.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut list = String::new();
    for (file, parent) in [("src/lib.rs", ""), ("src/sweep/mod.rs", "sweep::")] {
        println!("cargo::rerun-if-changed={file}");
        let source = fs::read_to_string(file)?;
        let passes =
            source.lines().skip_while(|line| !line.starts_with("// The build script lists"));
        let names = passes.filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
        list.extend(names.map(|name| format!("&{parent}{name}::PASS,")));
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("passes.rs"), format!("[{list}]"))?)
}
