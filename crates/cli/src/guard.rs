//! Keeps every output of a run off the files that the run reads, and off its other outputs.
//!
//! All that reads a file records it here, and [`output`](crate::output) asks before it replaces
//! one, so no command can forget to. A command with several outputs also plans them first, so that
//! a mistake is refused before any is written.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use crate::input::is_standard;
use crate::output::{self, Destination};

/// Whether the system's usual file systems take `A.spv` and `a.spv` for one file.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

#[derive(Default)]
struct Files {
    inputs: HashSet<PathBuf>,
    /// What [`resolve`] gave for each path, since that takes a system call for each of its folders.
    resolved: HashMap<PathBuf, PathBuf>,
}

fn files() -> MutexGuard<'static, Files> {
    static FILES: LazyLock<Mutex<Files>> = LazyLock::new(Mutex::default);
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    fn real(&mut self, path: &Path) -> PathBuf {
        if let Some(real) = self.resolved.get(path) {
            return real.clone();
        }
        // Files share their folders. But only the whole path shows how the case of a name is spelt.
        let in_folder =
            path.parent().zip(path.file_name()).filter(|_| !IGNORES_CASE).map(|(folder, name)| {
                let folder = self.resolved.entry(Path::new(".").join(folder));
                folder.or_insert_with_key(|it| resolve(it)).join(name)
            });
        let real = in_folder.filter(|it| !it.is_symlink()).unwrap_or_else(|| resolve(path));
        self.resolved.entry(path.into()).or_insert(real).clone()
    }

    /// Standard input may be redirected from a file, too.
    fn real_input(&mut self, input: &Path) -> PathBuf {
        self.real(if is_standard(input) { "/dev/stdin".as_ref() } else { input })
    }
}

/// Records a file that the run reads, or will.
pub fn protect(input: &Path) {
    let mut files = files();
    let file = files.real_input(input);
    files.inputs.insert(file);
}

/// Whether an output goes where its input lies.
pub fn is_in_place(input: &Path, output: &Path) -> bool {
    let mut files = files();
    !is_standard(output) && files.real_input(input) == files.real(output)
}

/// Lets a module's output replace the module, if that is where it goes.
pub fn allow_in_place(input: &Path, output: &Path) {
    if is_in_place(input, output) {
        let mut files = files();
        let file = files.real(output);
        files.inputs.remove(&file);
    }
}

/// Refuses to replace a file that the run reads.
pub fn check(output: &Path) -> Result<()> {
    let mut files = files();
    let file = files.real(output);
    ensure!(
        !files.inputs.contains(&file),
        "{}: the output would replace its source, or another file that this command reads",
        output.display()
    );
    Ok(())
}

/// Refuses outputs that would replace an input or one another. Each may come with the one input
/// that it may be allowed to replace, once that has been read.
pub fn plan<'a>(outputs: impl IntoIterator<Item = (&'a Path, Option<&'a Path>)>) -> Result<()> {
    let (mut planned, mut prints) = (HashSet::new(), false);
    for (output, own) in outputs {
        match output::destination(output) {
            Destination::Stdout => ensure!(
                !std::mem::replace(&mut prints, true),
                "only one output can go to standard output"
            ),
            Destination::Stream => {}
            Destination::File(_) => {
                if !own.is_some_and(|input| is_in_place(input, output)) {
                    check(output)?;
                }
                let is_new = planned.insert(fold_case(files().real(output), IGNORES_CASE));
                ensure!(is_new, "{}: another output would replace it", output.display());
            }
        }
    }
    Ok(())
}

/// [`resolve`] finds how a name is spelt only if its file exists, which an output's may not.
fn fold_case(path: PathBuf, ignores_case: bool) -> PathBuf {
    path.to_str().filter(|_| ignores_case).map(|it| it.to_lowercase().into()).unwrap_or(path)
}

/// The one name of a file that need not exist, nor its folders.
fn resolve(path: &Path) -> PathBuf {
    let path = output::links(path).last().unwrap_or_else(|| path.into());
    let known =
        path.ancestors().find_map(|it| Some((it.canonicalize().ok()?, it.components().count())));
    let (mut real, count) = known.unwrap_or_default();
    for component in path.components().skip(count) {
        match component {
            // The path may go into a folder that will be made, and out again.
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        if real.is_symlink() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

#[cfg(test)]
mod tests {
    use super::fold_case;

    #[test]
    fn names_collide_by_case_only_where_it_is_ignored() {
        assert_eq!(fold_case("Été.spv".into(), true), fold_case("été.SPV".into(), true));
        assert_ne!(fold_case("A.spv".into(), false), fold_case("a.spv".into(), false));
    }
}
