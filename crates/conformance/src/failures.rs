//! Collects failures, and prints them grouped by kind.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use lapidary_judges::files;
use regex::Regex;

use crate::corpus::Shader;

/// How many failures of each kind are shown.
const SHOWN: usize = 3;

/// The fields are in this order so that the smallest module, the easiest to debug, sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Failure {
    size: u64,
    input: PathBuf,
    stage: String,
    message: String,
    kept: Option<PathBuf>,
}

/// The failures of a run.
pub struct Failures {
    folder: PathBuf,
    all: Mutex<Vec<Failure>>,
}

impl Failures {
    /// None so far. The outputs that the last run kept are removed.
    pub fn new() -> Result<Self> {
        let folder = files::scratch("failures");
        files::clear(&folder)?;
        Ok(Self { folder, all: Mutex::default() })
    }

    /// Records that a module failed at `stage`, and keeps the output at fault.
    pub fn add(
        &self,
        shader: &Shader,
        stage: &str,
        error: &anyhow::Error,
        output: Option<&[u32]>,
    ) -> Result<()> {
        let kept = output.map(|words| {
            let path = self.folder.join(format!("{}.{stage}.spv", shader.id()));
            files::write(&path, &files::bytes(words)).map(|()| path)
        });
        let failure = Failure {
            size: shader.path.metadata()?.len(),
            input: shader.path.clone(),
            stage: stage.into(),
            message: format!("{error:#}"),
            kept: kept.transpose()?,
        };
        self.all.lock().expect("no holder panics").push(failure);
        Ok(())
    }

    /// Prints the kinds, the commonest first, and lists every failure in a file. Gives their number.
    pub fn print(self) -> Result<usize> {
        let mut all = self.all.into_inner().expect("no holder panics");
        all.sort();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        let particulars = Regex::new(PARTICULARS)?;
        for failure in &all {
            groups.entry(kind(&particulars, &failure.message)).or_default().push(failure);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

        for group in &mut groups {
            let message = group[0].message.lines().take(6).collect::<Vec<_>>().join("\n      ");
            println!("\n{:5} {message}", group.len());
            group.dedup_by_key(|failure| &failure.input);
            for Failure { stage, input, kept, .. } in group.iter().take(SHOWN) {
                println!("        {stage} {}", input.display());
                kept.iter().for_each(|kept| println!("          gave {}", kept.display()));
            }
        }
        if !all.is_empty() {
            let line = |Failure { stage, input, message, .. }: &Failure| {
                format!("{}\t{stage}\t{}\n", input.display(), message.replace('\n', " "))
            };
            let list = self.folder.join("list.tsv");
            files::write(&list, all.iter().map(line).collect::<String>().as_bytes())?;
            println!("\nall failures: {}", list.display());
        }
        Ok(all.len())
    }
}

/// Ids, names and numbers. A place in our own source, which the first group holds, is kept.
const PARTICULARS: &str = r"(\.rs:\d+)|'[^' ]*'|\[%[^\]]*\]|[%@][\w.]+|\d+";

/// What failures with one cause have in common.
fn kind(particulars: &Regex, message: &str) -> String {
    particulars.replace_all(message.lines().next().unwrap_or_default(), "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_do_not_split_a_kind_but_places_do() {
        let particulars = Regex::new(PARTICULARS).unwrap();
        let same = |a, b| kind(&particulars, a) == kind(&particulars, b);
        assert!(same(
            "ID '7[%7]' is undefined\n  %9 = OpIAdd",
            "ID '12[%x]' is undefined\n  OpStore"
        ));
        assert!(same("word 10: bad type", "word 2044: bad type"));
        assert!(!same("word 10: bad type", "word 10: bad id"));
        assert!(!same("panicked at a.rs:10:5: oops", "panicked at a.rs:11:5: oops"));
    }
}
