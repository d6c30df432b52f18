//! Runs `files/BEHAVIOUR.lir`: a module, `; expect:`, and the variables and functions of its listing.
//! `cargo xtask bless` rewrites those.

use std::fs;
use std::path::Path;

const EXPECT: &str = "; expect:\n";

/// Without what only repeats itself.
fn shortened(listing: &str) -> String {
    let is_code =
        |line: &&str| ["@", "define", "  ", "; <", "}"].iter().any(|it| line.starts_with(it));
    let lines = listing.lines().filter(is_code);
    lines.map(|it| it.replace("%dx.types.", "%").replace("@dx.op.", "@") + "\n").collect()
}

#[test]
fn files_give_what_they_expect() {
    let mut failures = String::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (source, expected) = text.split_once(EXPECT).unwrap();
        let output = crate::compile(source).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let listing = shortened(&output.listing());
        if std::env::var_os("LAPIDARY_BLESS").is_some() {
            fs::write(&path, format!("{source}{EXPECT}{listing}")).unwrap();
        } else if listing != expected {
            failures += &format!("\n{} gives:\n{listing}", path.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
