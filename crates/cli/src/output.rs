//! Writes files whole or not at all, and text to streams that may have been closed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lapidary::Warning;
use tempfile::TempPath;

use crate::input::is_standard;
use crate::{guard, signals};

/// How many links Linux follows before it takes them for a circle.
const MAX_LINKS: usize = 40;

/// Whether an error says that no other file could be written there either.
pub fn is_fatal(error: &anyhow::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(kind, Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem))
}

/// Writes a file, making its folder, or standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_together(&[(path, bytes)])
}

/// Where the bytes for a path go.
pub enum Destination {
    Stdout,
    /// A device, a pipe or an open descriptor, which renaming a file over would destroy or miss.
    Stream,
    /// The file at the end of any links, which stay links even if nothing is there yet.
    File(PathBuf),
}

pub fn destination(path: &Path) -> Destination {
    if is_standard(path) {
        return Destination::Stdout;
    }
    let mut last = path.to_owned();
    for link in links(path) {
        match descriptor(&link) {
            Some(1) => return Destination::Stdout,
            Some(_) => return Destination::Stream,
            None => last = link,
        }
    }
    if is_windows_device(&last) || fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        Destination::Stream
    } else {
        Destination::File(last)
    }
}

/// A path, made absolute, and each that its links lead to in turn.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(std::path::absolute(path).ok(), next).take(MAX_LINKS)
}

/// Whether an absolute path is such as `\\.\NUL` or `\\.\pipe\a`, whose metadata cannot be read, or
/// only by connecting to it. A path that goes on with a drive or a share is a file's.
fn is_windows_device(path: &Path) -> bool {
    let rest = path.to_str().and_then(|it| it.strip_prefix(r"\\.\"));
    rest.is_some_and(|it| it.split_once('\\').is_none_or(|it| it.0.eq_ignore_ascii_case("pipe")))
}

/// The open descriptor that a path such as `/dev/fd/1` names.
fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    (folder == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
}

/// Writes files that fit only one another: none is replaced until there has been room for all.
pub fn write_together(files: &[(&Path, impl AsRef<[u8]>)]) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let targets: Vec<_> = files.iter().map(|(path, _)| destination(path)).collect();
    let all = || files.iter().zip(&targets).map(|((path, bytes), to)| (*path, bytes.as_ref(), to));
    all()
        .filter(|it| matches!(it.2, Destination::File(_)))
        .try_for_each(|it| guard::check(it.0))?;
    let mut files = Vec::new();
    for (path, bytes, target) in all() {
        match target {
            Destination::Stdout => to_stdout(bytes).context("cannot write to standard output")?,
            Destination::Stream => {
                // On Windows, the right to append to a pipe is the right to make another.
                let stream = File::options().write(true).append(cfg!(unix)).open(path);
                stream.and_then(|mut it| it.write_all(bytes)).with_context(|| failed(path))?;
            }
            Destination::File(file) => files.push((path, bytes, file)),
        }
    }
    let _writing = signals::Hold::new();
    let drafts =
        files.iter().map(|(path, bytes, file)| draft(file, bytes).with_context(|| failed(path)));
    for (draft, (path, bytes, file)) in drafts.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        let renamed = draft.persist(file).map_err(io::Error::from);
        renamed.or_else(|error| overwrite(file, bytes, error)).with_context(|| failed(path))?;
    }
    Ok(())
}

/// Writes in place if the error says that the file could not be replaced since it is in use: on
/// Windows by any reader, such as an engine that reloads it, and elsewhere as a mount point.
fn overwrite(file: &Path, bytes: &[u8], error: io::Error) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_open = matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    match error.kind() == ErrorKind::ResourceBusy || cfg!(windows) && is_open {
        true => fs::write(file, bytes),
        false => Err(error),
    }
}

/// Fails if no file could be made at this path, and makes nothing that stays.
pub fn probe(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.ancestors().skip(1).find(|it| it.exists()).ok_or(ErrorKind::NotFound)?;
    let _writing = signals::Hold::new();
    temporary(folder).map(drop)
}

/// A temporary file with these bytes, to take the place of `path`.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Renaming asks only the folder's permission. This also fails for links that go in a circle.
    let permissions = match File::options().write(true).open(path) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(read_only()),
        Err(error) => return Err(error),
    };
    // The superuser may open any file.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(read_only());
    }
    let (mut file, name) = temporary(folder)?;
    file.write_all(bytes)?;
    permissions.map_or(Ok(()), |it| file.set_permissions(it))?;
    Ok(name)
}

fn read_only() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "it is read-only")
}

fn temporary(folder: &Path) -> io::Result<(File, TempPath)> {
    Ok(tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts())
}

fn to_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// Prints text on standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match to_stdout(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Text from a module or a file's name, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    let is_bidirectional = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |c: char| match c.is_control() || is_bidirectional(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Lines up the cells of some rows. The first `left` columns are text, and the rest numbers.
pub fn table(rows: &[Vec<String>], left: usize) -> String {
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| match at < left {
                true => format!("{cell:width$}  "),
                false => format!("{cell:>width$}  "),
            });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// Prints a line on standard error, if anyone is listening.
pub fn say(line: impl Display) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints an error with its causes.
pub fn report(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(lapidary::Error::Source(diagnostics)) => say(diagnostics),
        _ => say(format_args!(
            "error: {}",
            format!("{error:#}").lines().map(plain).collect::<Vec<_>>().join("\n")
        )),
    }
}

/// Shows the warnings about an input. A front end's diagnostics name their own files.
pub fn warn(input: &Path, warnings: &[Warning]) {
    for warning in warnings {
        match warning {
            Warning::Source(diagnostic) => say(diagnostic),
            _ => say(format_args!("warning: {}: {warning}", crate::input::name(input).display())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_of_windows_are_told_from_its_files() {
        let is_device = |path: &str| is_windows_device(path.as_ref());
        assert!([r"\\.\NUL", r"\\.\CON", r"\\.\PIPE\build"].into_iter().all(is_device));
        assert!(![r"\\.\C:\a.spv", r"\\host\share\a.spv", r"C:\a.spv"].into_iter().any(is_device));
    }

    #[test]
    fn only_a_file_in_use_is_written_in_place() {
        let file = tempfile::NamedTempFile::new().unwrap();
        overwrite(file.path(), b"new", ErrorKind::ResourceBusy.into()).unwrap();
        overwrite(file.path(), b"newer", ErrorKind::StorageFull.into()).unwrap_err();
        assert_eq!(io::read_to_string(file).unwrap(), "new");
    }
}
