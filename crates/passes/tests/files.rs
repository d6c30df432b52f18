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
//! Each file is a test named `PASS/BEHAVIOUR`, so `cargo test --workspace --test files fold-constants/`
//! runs those of one pass. `cargo xtask bless` rewrites what follows `; expect:`. It never turns one kind of test into the
//! other, so a pass that stops firing, or starts, always fails a test.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use lapidary_ir::text::{parse, print};
use lapidary_lower::Folded;
use lapidary_options::lower::{Bounds, Lowerings};
use lapidary_options::{Floats, Inline, Level, Options};
use libtest_mimic::{Arguments, Failed, Trial};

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

fn options(text: &str) -> Result<Options> {
    let first = text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    let words = first.strip_prefix("; run:").ok_or("the first line must start with `; run:`")?;
    let mut options = Options::default();
    options.verify = true;
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("-O", "") => options.level = Level::Speed,
            ("-O0", "") => options.level = Level::None,
            ("--lower", names) => names.split(',').try_for_each(|it| options.lower.enable(it))?,
            ("--bounds", "each-word") => {
                options.lower.vectorize_access.get_or_insert_default().bounds = Bounds::EachWord;
            }
            ("--narrow", choices) => {
                let (it, has) =
                    (options.lower.narrow_types.get_or_insert_default(), |it| choices.contains(it));
                (it.int8, it.int16, it.float16) = (has("int8"), has("int16"), has("float16"));
                (it.accesses, it.packing_truncates) = (has("accesses"), has("truncates"));
            }
            ("--bit-fields", "") => {
                options.lower.late_rules.get_or_insert_default().bit_fields = true
            }
            ("-Os", "") => options.level = Level::Size,
            ("--inline", "all") => options.inline = Inline::All,
            ("--inline", "none") => options.inline = Inline::None,
            ("--exact", "") => options.floats = Floats::Exact,
            ("--fast-math", "") => options.floats = Floats::Fast,
            ("--preserve-bindings", "") => options.preserve_bindings = true,
            ("--drop-unused-members", "") => options.drop_unused_members = true,
            ("--preserve-interface", "") => options.preserve_interface = true,
            ("--preserve-spec-constants", "") => options.preserve_spec_constants = true,
            ("--assume-no-alias", "") => options.assume_no_alias = true,
            ("--target-env", "opengl") => options.opengl = true,
            ("--spec", pair) if let Some((key, value)) = pair.split_once('=') => {
                options.spec.push((key.into(), value.into()));
            }
            ("--ignore-unknown-spec", "") => options.ignore_unknown_spec = true,
            ("--strip", "") => options.strip = true,
            ("--disable", name) => options.disabled.push(name.into()),
            ("--fuel", fuel) => options.fuel = Some(fuel.parse()?),
            _ if word.starts_with('-') => return Err(format!("unknown option `{word}`").into()),
            _ => {
                let names = word.split_terminator(',').map(String::from);
                options.passes.get_or_insert_default().extend(names);
            }
        }
    }
    Ok(options)
}

/// Runs one test. If only its expected output is wrong, gives the file as it should be.
fn run(text: &str) -> Result<Option<String>> {
    if let Some((input, cause)) = text.split_once(REFUSED) {
        return match lapidary_passes::run(&mut parse(input)?, &options(text)?) {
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
    let options = options(text)?;
    let kept = lapidary_passes::run(&mut module, &options)?.kept;
    let mut after = print(&module);
    parse(&after).map_err(|error| format!("the output does not parse: {error}\n{after}"))?;
    if options.lower.source_mods.is_some() {
        let folded = Folded::for_pipeline(module, &options);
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

fn check_file(path: &Path) -> std::result::Result<(), Failed> {
    match run(&fs::read_to_string(path)?)? {
        None => Ok(()),
        Some(right) if std::env::var_os("LAPIDARY_BLESS").is_some() => Ok(fs::write(path, right)?),
        Some(right) => {
            let output = right.split_once(EXPECT).unwrap().1;
            Err(format!("the output differs; if it is right, run `cargo xtask bless`:{output}")
                .into())
        }
    }
}

fn main() -> std::process::ExitCode {
    let files = folders().into_iter().flat_map(|folder| entries(&folder)).map(|path| {
        let folder = path.parent().and_then(Path::file_name).unwrap().display();
        let name = format!("{folder}/{}", path.file_stem().unwrap().display());
        Trial::test(name, move || check_file(&path))
    });
    let own = [
        ("every_pass_has_a_folder_of_tests", every_pass_has_a_folder_of_tests as fn()),
        ("a_wrong_expectation_fails", a_wrong_expectation_fails),
    ];
    let own = own.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), files.chain(own).collect()).exit_code()
}

fn every_pass_has_a_folder_of_tests() {
    let folders = folders();
    let tested = folders.iter().filter(|folder| !entries(folder).is_empty());
    let mut names: BTreeSet<_> = tested.filter_map(|folder| folder.file_name()?.to_str()).collect();
    names.remove("pipeline");
    let passes: BTreeSet<_> =
        lapidary_passes::all().map(|pass| pass.name).chain(Lowerings::names()).collect();
    let untested = Vec::from_iter(passes.difference(&names));
    assert!(untested.is_empty(), "these passes have no folder in tests/files: {untested:?}");
    let unknown = Vec::from_iter(names.difference(&passes));
    assert!(unknown.is_empty(), "these folders of tests/files name no pass: {unknown:?}");
}

fn a_wrong_expectation_fails() {
    let test = |name: &str, rest: &str| run(&format!("; run: strip\nfn @{name}() {{}}\n{rest}"));
    let blessed = test("f", "; expect:\nfn @g() {}").unwrap().unwrap();
    assert_eq!(blessed, "; run: strip\nfn @f() {}\n; expect:\nfn @0() {\n}\n");
    assert_eq!(run(&blessed).unwrap(), None);
    assert!(test("f", "; unchanged").is_err());
    assert!(test("0", "; expect:\nfn @0() {}").is_err());
    assert!(test("0", "").is_err());
}
