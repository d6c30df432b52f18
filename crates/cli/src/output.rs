//! Writes files whole or not at all, and text to streams that may have been closed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

use crate::input::is_standard;
use crate::signals;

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

/// Writes files that fit only one another: none is replaced until there has been room for all.
pub fn write_together(files: &[(&Path, impl AsRef<[u8]>)]) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    // Renaming over a device or a pipe, such as /dev/null, would destroy it.
    let is_stream = |path| is_standard(path) || fs::metadata(path).is_ok_and(|it| !it.is_file());
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    for (path, bytes) in streams {
        match is_standard(path) {
            true => to_stdout(bytes.as_ref()).context("cannot write to standard output")?,
            false => fs::write(path, bytes).with_context(|| failed(path))?,
        }
    }
    let _writing = signals::Hold::new();
    let drafts =
        files.iter().map(|(path, bytes)| draft(path, bytes.as_ref()).with_context(|| failed(path)));
    for (draft, path) in drafts.collect::<Result<Vec<_>>>()? {
        draft.persist(&path).map_err(io::Error::from).with_context(|| failed(&path))?;
    }
    Ok(())
}

/// Fails if no file could be made at this path, and makes nothing that stays.
pub fn probe(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.ancestors().skip(1).find(|it| it.exists()).ok_or(ErrorKind::NotFound)?;
    let _writing = signals::Hold::new();
    temporary(folder).map(drop)
}

/// Refuses an output that would take the place of one of these files.
pub fn spare<'a>(output: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match files.into_iter().find(|file| is_same_file(file, output)) {
        Some(file) => bail!("{}: another output would replace it", file.display()),
        None => Ok(()),
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    !is_standard(a) && !is_standard(b) && real(a) == real(b)
}

/// A temporary file with these bytes, and the name that it is to take.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    // A link stays a link, even if nothing is at its end yet.
    if let Ok(target) = path.read_link() {
        // This fails for links that go in a circle.
        path.try_exists()?;
        return draft(&folder.join(target), bytes);
    }
    fs::create_dir_all(folder)?;
    let (mut file, name) = temporary(folder)?;
    file.write_all(bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        file.set_permissions(old.permissions())?;
    }
    Ok((name, path))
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
    match error.downcast_ref::<lapidary::source::Error>() {
        Some(diagnostics) => say(diagnostics),
        None => say(format_args!(
            "error: {}",
            format!("{error:#}").lines().map(plain).collect::<Vec<_>>().join("\n")
        )),
    }
}
