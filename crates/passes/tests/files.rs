//! Runs the file tests, `files/PASS/BEHAVIOUR.lir`.
//!
//! ```text
//! ; run: fold-constants,remove-dead-code --exact
//! ; Why the result is right.
//! INPUT
//! ; expect:
//! OUTPUT
//! ```
//!
//! The first line gives passes, or `-O` or `-Os`, and any options of `lapidary opt` that reach the
//! passes. A near miss ends with `; unchanged` in place of `; expect:` and an output, and a
//! module that a pass must refuse with `; refused: PART OF THE MESSAGE`. Tests of several passes
//! together lie in `files/pipeline/`. What a lowering could not remove follows the output, as
//! comments.
//!
//! `cargo xtask bless` rewrites what follows `; expect:`. It never turns one kind of test into the
//! other, so a pass that stops firing, or starts, always fails a test.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use lapidary_ir::text::{parse, print};
use lapidary_passes::lower::{Bounds, Folded, Lowerings};
use lapidary_passes::{Floats, Inline, Level, PASSES, Settings};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const EXPECT: &str = "\n; expect:";
const REFUSED: &str = "\n; refused: ";
const UNCHANGED: &str = "\n; unchanged";

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn folders() -> BTreeSet<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"))
}

fn settings(text: &str) -> Result<Settings> {
    let first = text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    let words = first.strip_prefix("; run:").ok_or("the first line must start with `; run:`")?;
    let mut settings = Settings::default();
    settings.verify = true;
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("-O", "") => settings.level = Level::Speed,
            ("-O0", "") => settings.level = Level::None,
            ("--lower", names) => names.split(',').try_for_each(|it| settings.lower.enable(it))?,
            ("--bounds", "each-word") => {
                settings.lower.vectorize_access.get_or_insert_default().bounds = Bounds::EachWord;
            }
            ("-Os", "") => settings.level = Level::Size,
            ("--inline", "all") => settings.inline = Inline::All,
            ("--inline", "none") => settings.inline = Inline::None,
            ("--exact", "") => settings.floats = Floats::Exact,
            ("--fast-math", "") => settings.floats = Floats::Fast,
            ("--preserve-bindings", "") => settings.preserve_bindings = true,
            ("--drop-unused-members", "") => settings.drop_unused_members = true,
            ("--preserve-interface", "") => settings.preserve_interface = true,
            ("--preserve-spec-constants", "") => settings.preserve_spec_constants = true,
            ("--assume-no-alias", "") => settings.assume_no_alias = true,
            ("--target-env", "opengl") => settings.opengl = true,
            ("--spec", pair) if let Some((key, value)) = pair.split_once('=') => {
                settings.spec.push((key.into(), value.into()));
            }
            ("--ignore-unknown-spec", "") => settings.ignore_unknown_spec = true,
            ("--strip", "") => settings.strip = true,
            ("--disable", name) => settings.disabled.push(name.into()),
            ("--fuel", fuel) => settings.fuel = Some(fuel.parse()?),
            _ if word.starts_with('-') => return Err(format!("unknown option `{word}`").into()),
            _ => {
                let names = word.split_terminator(',').map(String::from);
                settings.passes.get_or_insert_default().extend(names);
            }
        }
    }
    Ok(settings)
}

/// Runs one test. If only its expected output is wrong, gives the file as it should be.
fn run(text: &str) -> Result<Option<String>> {
    if let Some((input, cause)) = text.split_once(REFUSED) {
        return match lapidary_passes::run(&mut parse(input)?, &settings(text)?) {
            Err(error) if error.to_string().contains(cause.trim()) => Ok(None),
            outcome => Err(format!("it should be refused for that, but gave {outcome:?}").into()),
        };
    }
    let (input, expected) = match text.split_once(EXPECT) {
        Some((input, expected)) => (input, Some(expected)),
        None if text.trim_end().ends_with(UNCHANGED) => (text, None),
        None => return Err("it has no `; expect:`, and does not end with `; unchanged`".into()),
    };
    let mut module = parse(input)?;
    let before = print(&module);
    let settings = settings(text)?;
    let kept = lapidary_passes::run(&mut module, &settings)?.kept;
    let mut after = print(&module);
    parse(&after).map_err(|error| format!("the output does not parse: {error}\n{after}"))?;
    if let Some(options) = &settings.lower.source_mods {
        let folded = Folded::new(module, options);
        folded.verify()?;
        after = folded.print();
    }
    after.extend(kept.iter().map(|kept| format!("; {kept}\n")));
    match expected {
        None if after == before => Ok(None),
        None => Err(format!("it should be unchanged, but became:\n{after}").into()),
        Some(_) if after == before => Err("nothing changed".into()),
        Some(expected) if expected.trim().lines().eq(after.trim().lines()) => Ok(None),
        Some(expected) if parse(expected).is_ok_and(|module| print(&module) == after) => Ok(None),
        Some(_) => Ok(Some(format!("{input}{EXPECT}\n{after}"))),
    }
}

#[test]
fn files_give_what_they_expect() {
    let bless = std::env::var_os("LAPIDARY_BLESS").is_some();
    let mut failures = String::new();
    for path in folders().iter().flat_map(|folder| entries(folder)) {
        let text = fs::read_to_string(&path).unwrap();
        let failure = match std::panic::catch_unwind(|| run(&text)) {
            Ok(Ok(None)) => continue,
            Ok(Ok(Some(right))) if bless => {
                fs::write(&path, right).unwrap();
                continue;
            }
            Ok(Ok(Some(right))) => {
                let output = right.split_once(EXPECT).unwrap().1;
                format!("the output differs; if it is right, run `cargo xtask bless`:{output}")
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it panicked".into(),
        };
        failures += &format!("\n{}: {failure}\n", path.display());
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_pass_has_a_folder_of_tests() {
    let folders = folders();
    let tested = folders.iter().filter(|folder| !entries(folder).is_empty());
    let mut names: BTreeSet<_> = tested.filter_map(|folder| folder.file_name()?.to_str()).collect();
    names.remove("pipeline");
    assert_eq!(names, PASSES.iter().map(|pass| pass.name).chain(Lowerings::names()).collect());
}

#[test]
fn a_wrong_expectation_fails() {
    let test = |name: &str, rest: &str| run(&format!("; run: strip\nfn @{name}() {{}}\n{rest}"));
    let blessed = test("f", "; expect:\nfn @g() {}").unwrap().unwrap();
    assert_eq!(blessed, "; run: strip\nfn @f() {}\n; expect:\nfn @0() {\n}\n");
    assert_eq!(run(&blessed).unwrap(), None);
    assert!(test("f", "; unchanged").is_err());
    assert!(test("0", "; expect:\nfn @0() {}").is_err());
    assert!(test("0", "").is_err());
}
