//! Files that an earlier release wrote keep their meaning. `tests/stored/README.md` describes them.

use std::fs;
use std::path::{Path, PathBuf};

use lapidary_interp::{Verdict, compare};
use lapidary_ir::grammar::Capability;
use lapidary_ir::{Module, text};
use lapidary_rules::RuleSet;

use crate::Folder;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

/// The files of a folder that have this extension, each with its text.
fn texts(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = stored(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    let texts: Vec<_> = paths.map(|it| (it.clone(), fs::read_to_string(it).unwrap())).collect();
    assert!(!texts.is_empty(), "{folder} is empty");
    texts
}

/// Each `.lir` file of a folder as a module, and the SPIR-V beside it as another.
fn pairs(folder: &str) -> impl Iterator<Item = (String, Module, Module)> {
    texts(folder, "lir").into_iter().map(|(path, text)| {
        let name = path.display().to_string();
        let parsed = text::parse(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
        let bytes = fs::read(path.with_extension("spv")).unwrap();
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        (name, parsed, lapidary_spirv::read(&words).unwrap().module)
    })
}

/// A module's text after so many round trips through SPIR-V.
fn after_round_trips(mut module: Module, count: usize) -> String {
    if module.entry_points.is_empty() {
        module.header.capabilities.retain(|&it| it != Capability::Linkage);
        module.header.capabilities.push(Capability::Linkage);
    }
    for _ in 0..count {
        module = lapidary_spirv::read(&lapidary_spirv::write(&module).unwrap()).unwrap().module;
    }
    text::print(&module)
}

#[test]
fn text_stands_for_the_same_spirv() {
    for (name, parsed, expected) in pairs("lir") {
        // The stored module has made two already. The last gives both the choices of today's writer.
        let (found, expected) = (after_round_trips(parsed, 3), after_round_trips(expected, 1));
        assert!(found == expected, "{name} now reads as\n{found}\nbut it meant\n{expected}");
    }
}

#[test]
fn lowered_text_computes_the_same() {
    for (name, parsed, expected) in pairs("lowered") {
        let verdict = compare(&expected, &parsed, &Default::default());
        assert!(matches!(verdict, Verdict::Same(_)), "{name}: {verdict:?}");
    }
}

#[test]
fn right_rules_are_still_right_and_wrong_ones_wrong() {
    for (path, text) in texts("rules", "rules") {
        let set = RuleSet::compile(&text).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        assert_eq!(set.rules.len(), lines.count(), "{path:?}");
        let is_right = !path.ends_with("wrong.rules");
        for rule in 0..set.rules.len() {
            // Only a rare guard or a rare fault needs the long trial.
            let is_as_stored = [200, 20_000].into_iter().any(|trials| {
                match lapidary_rules::test(&set, rule, trials) {
                    Ok(rewritten) => is_right && rewritten > 0,
                    Err(_) => !is_right,
                }
            });
            assert!(is_as_stored, "{path:?}: `{}` has changed its meaning", set.name(rule));
        }
    }
}

#[test]
fn statistics_count_the_same() {
    let folder = Folder::new();
    folder.put("old.json", fs::read(stored("stats/shaders.json")).unwrap());
    for name in ["access_flags", "control", "images", "operations"] {
        let bytes = fs::read(stored(&format!("lir/{name}.spv"))).unwrap();
        folder.put(&format!("now/{name}.spv"), bytes);
    }
    let report = folder.text("report old.json now");
    assert!(report.starts_with("4 shaders compared"), "{report}");
    let figures = "instructions,arithmetic,moves,loads,stores,atomics,samples,branches,loops,phis,\
                   calls,peak live,bytes";
    for figure in figures.split(',') {
        let row = report.lines().find_map(|line| line.strip_prefix(figure)).unwrap();
        let cells: Vec<_> = row.split_whitespace().collect();
        assert!(cells[0] != "0" && cells[2..] == ["+0.0%", "0", "0"], "{report}");
    }
}
