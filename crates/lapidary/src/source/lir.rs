//! The IR's text form.

use lapidary_ir::text;

use super::diagnostic::{Diagnostic, Error};
use super::file::File;
use super::parsed::Parsed;

pub(super) fn parse(file: &File) -> Result<Parsed, Error> {
    let module =
        text::parse(&file.text).map_err(|text::Error { line, column, cause, .. }| {
            let lines = file.text.split_inclusive('\n');
            let start: usize = lines.take(line - 1).map(str::len).sum();
            let before = file.text[start..].chars().take(column - 1);
            let at = start + before.map(char::len_utf8).sum::<usize>();
            Diagnostic::quoting(file, cause, vec![(at..at, String::new())], Vec::new())
        })?;
    Ok(Parsed::new(module))
}
