//! Checks that no circle of imports leaves a folder. Files of one folder may import one another.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A module's path from the root of its crate.
type Name = Vec<String>;

/// The files of one crate: the folder and the code of each module.
#[derive(Default)]
struct Crate(BTreeMap<Name, (PathBuf, String)>);

impl Crate {
    fn read(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let mut name = parent.to_vec();
            name.extend((!["lib", "main", "mod"].contains(&stem)).then(|| stem.to_owned()));
            if path.is_dir() {
                self.read(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
                let code = code.filter(|line| !line.trim_start().starts_with("//"));
                self.0.insert(name, (folder.into(), code.collect::<Vec<_>>().join("\n")));
            }
        }
    }

    /// The paths into this crate that a module's code names, from the root, with `{..}` expanded.
    fn paths(&self, module: &Name) -> Vec<Name> {
        let code = &self.0[module].1;
        let is_in_name = |c: char| c.is_alphanumeric() || "_:$".contains(c);
        let starts = code
            .char_indices()
            .filter(|&(at, c)| c.is_alphabetic() && !code[..at].ends_with(is_in_name))
            // The path of a visibility imports nothing.
            .filter(|&(at, _)| !code[..at].ends_with("pub(in "));
        let mut paths = Vec::new();
        for (at, _) in starts {
            let word = code[at..].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            let is_child = || self.0.contains_key(&[&module[..], &[word.into()]].concat());
            if code[at + word.len()..].starts_with("::")
                && (["crate", "super", "self"].contains(&word) || is_child())
            {
                expand(&code[at..], module.clone(), &mut paths);
            }
        }
        paths
    }

    /// The file that defines what a path names, through any `use` of the module that it leads to.
    fn definer(&self, path: &[String]) -> Name {
        let len = (0..=path.len()).rfind(|&len| self.0.contains_key(&path[..len])).unwrap();
        let (module, item) = (path[..len].to_vec(), path.get(len));
        let is_source =
            |other: &Name| item.is_some() && other.last() == item && other[..] != path[..=len];
        self.paths(&module)
            .into_iter()
            .find(is_source)
            .map_or(module, |source| self.definer(&source))
    }

    /// The groups of modules that all import one another, and lie in more than one folder.
    fn circles(&self) -> BTreeSet<BTreeSet<String>> {
        let imports = |module| self.paths(module).iter().map(|path| self.definer(path)).collect();
        let imports: BTreeMap<_, BTreeSet<_>> = self.0.keys().map(|it| (it, imports(it))).collect();
        let reach = |start| {
            let (mut seen, mut work) = (BTreeSet::new(), vec![start]);
            while let Some(module) = work.pop() {
                work.extend(imports[module].iter().filter(|&next| seen.insert(next)));
            }
            (start, seen)
        };
        let reach: BTreeMap<_, _> = self.0.keys().map(reach).collect();
        let circle =
            |module| Vec::from_iter(reach[module].iter().filter(|&&it| reach[it].contains(module)));
        let circles = self.0.keys().map(circle);
        circles
            .filter(|circle| circle.iter().any(|&&it| self.0[it].0 != self.0[*circle[0]].0))
            .map(|circle| circle.iter().map(|it| it.join("::")).collect())
            .collect()
    }
}

/// Adds the paths of the tree at the start of `text`, and gives what follows it.
fn expand<'a>(text: &'a str, mut path: Name, paths: &mut Vec<Name>) -> &'a str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = expand(rest, path.clone(), paths);
            rest = &rest[rest.find([',', '}']).unwrap()..];
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
        return &rest.trim_start()[1..];
    }
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    match word {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" | "" => {}
        _ => path.push(word.into()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, path, paths),
        None => {
            paths.push(path);
            rest
        }
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let folders = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let crates = folders.filter(|it| it.join("Cargo.toml").exists());
    crates.flat_map(|it| sources(&it).into_iter().chain([it.join("src")])).collect()
}

#[test]
fn no_circle_of_imports_leaves_a_folder() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (all, mut report) =
        ([sources(root), sources(&root.join("crates"))].concat(), String::new());
    assert!(all.iter().any(|it| it.ends_with("crates/ir/src")));
    for folder in all {
        let mut files = Crate::default();
        files.read(&folder, &[]);
        report.extend(files.circles().iter().map(|it| format!("{}: {it:?}\n", folder.display())));
    }
    assert!(report.is_empty(), "these modules import one another:\n{report}");
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let circles = |inner_folder: &str| {
        let files = [
            (vec![], "src", "pub use context::Context;"),
            (vec!["context".into()], "src", "use crate::{Other, pass::{self, State}};"),
            (vec!["pass".into()], inner_folder, "fn run(_: &crate::Context) {}"),
        ];
        Crate(files.map(|(name, folder, code)| (name, (folder.into(), code.into()))).into())
            .circles()
    };
    assert_eq!(circles("src/pass").len(), 1);
    assert!(circles("src").is_empty());
}
