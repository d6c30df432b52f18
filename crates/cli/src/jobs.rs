//! Pairs each input of a batch with its output, before anything is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lapidary::source::{Language, Stage};
use walkdir::WalkDir;

use crate::input::{has_extension, is_standard};

/// One shader to optimise.
pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
}

/// The job of `-o`.
pub fn to_file(inputs: &[PathBuf], output: &Path) -> Result<Vec<Result<Job>>> {
    match inputs {
        [input] if is_standard(input) || !input.is_dir() => {
            Ok(vec![Ok(Job { input: input.clone(), output: output.into() })])
        }
        _ => bail!("-o takes one input file; use --out-dir for a folder or for several"),
    }
}

/// The jobs of `--out-dir`, and in their place what went wrong in searching a folder.
pub fn to_folder(inputs: &[PathBuf], out_dir: &Path, extension: &str) -> Result<Vec<Result<Job>>> {
    let mut jobs = Vec::new();
    for input in inputs {
        ensure!(!is_standard(input), "standard input has no name for --out-dir; use -o");
        if input.is_dir() {
            let to_job = |file: PathBuf| {
                job(
                    &file,
                    file.strip_prefix(input).expect("it was found there"),
                    out_dir,
                    extension,
                )
            };
            // What an earlier run wrote below the folder is no input.
            jobs.extend(search(input, Some(out_dir)).into_iter().map(|file| file.map(to_job)));
        } else {
            let name = input.file_name().map(Path::new);
            let name = name.with_context(|| format!("{} names no file", input.display()));
            jobs.push(name.map(|name| job(input, name, out_dir, extension)));
        }
    }
    let mut writers = HashMap::new();
    for Job { input, output } in jobs.iter().flatten() {
        if let Some(first) = writers.insert(output, input) {
            let [first, input, output] = [first, input, output].map(|path| path.display());
            bail!("{first} and {input} would collide: both go to {output}");
        }
    }
    Ok(jobs)
}

/// The shaders under a folder, but for those under `except`.
pub fn search(folder: &Path, except: Option<&Path>) -> Vec<Result<PathBuf>> {
    let earlier = except.and_then(|it| it.canonicalize().ok());
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        let is_below = entry.depth() > 0 && entry.file_type().is_dir();
        !(is_below && earlier.is_some() && entry.path().canonicalize().ok() == earlier)
    });
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if !entry.file_type().is_file() || !is_shader(entry.path()) => {}
            Ok(entry) => files.push(Ok(entry.into_path())),
            Err(error) => files.push(Err(anyhow!("{error}"))),
        }
    }
    if files.is_empty() {
        files.push(Err(anyhow!("{} holds no shaders", folder.display())));
    }
    files
}

/// A `.glsl` file with no stage in its name is taken for one that others include.
fn is_shader(path: &Path) -> bool {
    has_extension(path, "spv")
        || Stage::from_path(path).is_some()
        || Language::from_path(path).is_some_and(|language| language != Language::Glsl)
}

/// The extension is added to a name, so that `a.vert` and `a.frag` stay apart. It replaces only `.spv`.
fn job(input: &Path, relative: &Path, out_dir: &Path, extension: &str) -> Job {
    let mut output = out_dir.join(relative);
    if !has_extension(&output, "spv") {
        output.add_extension(extension);
    } else if !has_extension(&output, extension) {
        output.set_extension(extension);
    }
    Job { input: input.into(), output }
}
