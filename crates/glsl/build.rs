//! Turns `tables/*.txt` into sorted static arrays, so that nothing is built at start-up.
//!
//! A line `[CONDITION]` says where the rows after it exist, and a row is `NAME NAME...: TEXT`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tables");
    for table in ["extensions", "functions", "macros", "variables"] {
        let source = fs::read_to_string(format!("tables/{table}.txt"))?;
        let (mut rows, mut condition) = (Vec::new(), "");
        for line in
            source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(rest) = line.strip_prefix('[') {
                condition = rest.trim_end_matches(']');
                continue;
            }
            let (names, text) = line.split_once(':').unwrap_or((line, ""));
            rows.extend(names.split_whitespace().map(|name| (name, condition, text.trim())));
        }
        rows.sort_by_key(|row| row.0);
        let rows = rows.iter().map(|(name, condition, text)| {
            format!("Row {{ name: {name:?}, condition: {condition:?}, text: {text:?} }},\n")
        });
        fs::write(
            Path::new(&env::var("OUT_DIR")?).join(format!("{table}.rs")),
            format!("[{}]", String::from_iter(rows)),
        )?;
    }
    Ok(())
}
