//! Pairs each input of a batch with its output, before anything is written.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lapidary::source::{Language, Stage};
use walkdir::WalkDir;

use crate::guard;
use crate::input::{has_extension, is_named_spirv, is_standard};

/// One shader to optimise.
pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
}

/// What a search found, and in its place what went wrong.
pub struct Found<T> {
    pub items: Vec<Result<T>>,
    /// How many files it passed over.
    pub skipped: usize,
}

/// The job of `-o`.
pub fn to_file(inputs: &[PathBuf], output: &Path) -> Result<Found<Job>> {
    match inputs {
        [input] if is_standard(input) || !input.is_dir() => {
            let job = Job { input: input.clone(), output: output.into() };
            Ok(Found { items: vec![Ok(job)], skipped: 0 })
        }
        _ => bail!("-o takes one input file; use --out-dir for a folder or for several"),
    }
}

/// The jobs of `--out-dir`.
pub fn to_folder(inputs: &[PathBuf], out_dir: &Path, extension: &str) -> Result<Found<Job>> {
    let (mut jobs, mut skipped) = (Vec::new(), 0);
    for input in inputs {
        ensure!(!is_standard(input), "standard input has no name for --out-dir; use -o");
        if input.is_dir() {
            let to_job = |file: PathBuf| {
                let relative = file.strip_prefix(input).expect("it was found there");
                job(&file, relative, out_dir, extension)
            };
            // What an earlier run wrote below the folder is no input.
            let found = search(input, Some(out_dir));
            jobs.extend(found.items.into_iter().map(|file| file.map(to_job)));
            skipped += found.skipped;
        } else {
            let name = input.file_name().map(Path::new);
            let name = name.with_context(|| format!("{} names no file", input.display()));
            jobs.push(name.map(|name| job(input, name, out_dir, extension)));
        }
    }
    skipped += drop_earlier_outputs(&mut jobs);
    let mut writers = HashMap::new();
    for Job { input, output } in jobs.iter().flatten() {
        if let Some(first) = writers.insert(output, input) {
            let [first, input, output] = [first, input, output].map(|path| path.display());
            bail!("{first} and {input} would collide: both go to {output}");
        }
    }
    Ok(Found { items: jobs, skipped })
}

/// Leaves out each module that an earlier run left and `*` has named, and gives their number.
fn drop_earlier_outputs(jobs: &mut Vec<Result<Job>>) -> usize {
    let sources = jobs.iter().flatten().filter(|job| !is_named_spirv(&job.input));
    let (made, count): (HashSet<_>, _) =
        (sources.map(|job| job.output.clone()).collect(), jobs.len());
    jobs.retain(|job| {
        !job.as_ref().is_ok_and(|Job { input, output }| {
            is_named_spirv(input) && made.contains(output) && guard::is_in_place(input, output)
        })
    });
    count - jobs.len()
}

/// The file at a path, or the shaders under it.
pub fn shaders(path: &Path) -> Vec<Result<PathBuf>> {
    if path.is_dir() && !is_standard(path) {
        search(path, None).items
    } else {
        vec![Ok(path.into())]
    }
}

/// The shaders under a folder, but for those under `except`.
fn search(folder: &Path, except: Option<&Path>) -> Found<PathBuf> {
    let earlier = except.and_then(|it| it.canonicalize().ok());
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        let is_below = entry.depth() > 0 && entry.file_type().is_dir();
        !(is_below && earlier.is_some() && entry.path().canonicalize().ok() == earlier)
    });
    let (mut items, mut skipped) = (Vec::new(), 0);
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if !entry.file_type().is_file() || !is_shader(entry.path()) => skipped += 1,
            Ok(entry) if lies_beside_its_source(entry.path()) => skipped += 1,
            Ok(entry) => items.push(Ok(entry.into_path())),
            Err(error) if leads_nowhere(&error) => skipped += 1,
            Err(error) => items.push(Err(anyhow!("{error}"))),
        }
    }
    if items.is_empty() {
        items.push(Err(anyhow!("{} holds no shaders", folder.display())));
    }
    Found { items, skipped }
}

/// Whether it is an `a.frag.spv` with an `a.frag`, which stands for them both.
fn lies_beside_its_source(path: &Path) -> bool {
    let source = path.with_extension("");
    has_extension(path, "spv") && is_shader(&source) && !is_named_spirv(&source) && source.is_file()
}

/// Whether it is about a link that dangles, or goes in a circle.
fn leads_nowhere(error: &walkdir::Error) -> bool {
    let is_denied = error.io_error().is_some_and(|it| it.kind() == ErrorKind::PermissionDenied);
    error.loop_ancestor().is_some()
        || !is_denied && error.path().is_some_and(|path| path.is_symlink() && !path.exists())
}

/// A `.glsl` file with no stage in its name is taken for one that others include. `._a.frag` is
/// macOS's metadata, and `.#a.frag` is a lock of Emacs.
fn is_shader(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    !matches!(name, [b'.', b'_' | b'#', ..])
        && (is_named_spirv(path)
            || Stage::from_path(path).is_some()
            || Language::from_path(path).is_some_and(|language| language != Language::Glsl))
}

/// The extension is added to a name, so that `a.vert` and `a.frag` stay apart. It replaces only SPIR-V's.
fn job(input: &Path, relative: &Path, out_dir: &Path, extension: &str) -> Job {
    let mut output = out_dir.join(relative);
    if !is_named_spirv(&output) {
        output.add_extension(extension);
    } else if extension != "spv" {
        output.set_extension(extension);
    }
    Job { input: input.into(), output }
}
