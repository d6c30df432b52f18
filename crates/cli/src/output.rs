//! Writes files whole or not at all, and text to streams that may have been closed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use anyhow::{Context, Result, bail};

use crate::input::is_standard;

/// Is shared by the threads that have a temporary file.
static WRITING: RwLock<()> = RwLock::new(());

/// From here on an interrupt ends the program between two files, so that it leaves no part of one.
pub fn handle_interrupts() {
    const INTERRUPTED: i32 = 130;
    // It fails if whoever started us has the signals ignored, and then they should stay so.
    _ = ctrlc::try_set_handler(|| {
        let _no_more = WRITING.write();
        say("error: interrupted; each file that was written is whole");
        std::process::exit(INTERRUPTED);
    });
}

/// Whether an error says that no other file could be written there either.
pub fn is_fatal(error: &anyhow::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(kind, Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem))
}

/// Writes a file, making its folder, or standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        return to_stdout(bytes).context("cannot write to standard output");
    }
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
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

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // Renaming over a device or a pipe, such as /dev/null, would destroy it.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // A link stays a link.
    let path = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let _writing = WRITING.read();
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(&path)?;
    Ok(())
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
