//! Runs `files/BEHAVIOUR.lir`: a module, `; expect:`, and its listing. `cargo xtask bless` rewrites
//! the listings.

use std::fs;
use std::path::Path;

const EXPECT: &str = "; expect:\n";

#[test]
fn files_give_what_they_expect() {
    let mut failures = String::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (source, expected) = text.split_once(EXPECT).unwrap();
        let output = crate::compile(source).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        // By way of the bytes, so that the listing tests those too.
        let listing = lapidary_dxbc::validate(&output.bytes).unwrap().program.to_string();
        assert_eq!(listing, output.container.program.to_string());
        if std::env::var_os("LAPIDARY_BLESS").is_some() {
            fs::write(&path, format!("{source}{EXPECT}{listing}")).unwrap();
        } else if listing != expected {
            failures += &format!("\n{} gives:\n{listing}", path.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
