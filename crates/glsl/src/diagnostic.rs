//! Errors and warnings, and how they are shown.

use std::fmt::Write;

use crate::source::{Location, Sources};
use crate::symbol::Symbols;

/// How many characters of a line are quoted on each side of the caret.
const CONTEXT: usize = 100;
/// How many macros, and how many includes, a chain shows.
const CHAIN: usize = 8;

/// Whether a diagnostic stops the shader from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// Something to tell the user about the source.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// Another place that explains it, such as an earlier definition.
    pub note: Option<(Location, String)>,
}

impl Diagnostic {
    pub(crate) fn error(location: Location, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { severity: Severity::Error, location, message: message.into(), note: None })
    }

    pub(crate) fn with_note(mut self: Box<Self>, location: Location, note: &str) -> Box<Self> {
        self.note = Some((location, note.into()));
        self
    }

    /// Shows it in the form that editors parse, `file:line: error: message`, with the line and a
    /// caret, and then the macros and the includes that led there.
    pub fn show(&self, sources: &Sources, symbols: &Symbols) -> String {
        let mut out = String::new();
        let label = if self.severity == Severity::Error { "error" } else { "warning" };
        quote(&mut out, sources, self.location, label, &self.message);
        let expansions = std::iter::successors(sources.expansion(self.location), |it| {
            sources.expansion(it.call)
        });
        for expansion in expansions.take(CHAIN) {
            let note = format!("in the macro `{}`", &symbols[expansion.name]);
            quote(&mut out, sources, expansion.definition, "note", &note);
        }
        let includer = |&location: &Location| sources.inclusion(location).0.directive;
        for directive in std::iter::successors(includer(&self.location), includer).take(CHAIN) {
            heading(&mut out, sources, directive, "note", "included from here");
        }
        if let Some((location, note)) = &self.note {
            quote(&mut out, sources, *location, "note", note);
        }
        out
    }
}

fn heading(out: &mut String, sources: &Sources, location: Location, label: &str, message: &str) {
    let position = sources.position(location);
    let line = format!("{}:{}: {label}: {message}", position.path.display(), position.line);
    _ = writeln!(out, "{}", String::from_iter(line.chars().map(printable)));
}

fn quote(out: &mut String, sources: &Sources, location: Location, label: &str, message: &str) {
    heading(out, sources, location, label, message);
    let (inclusion, offset) = sources.inclusion(location);
    let (_, start) = inclusion.file.line_of(offset);
    let (before, after) =
        inclusion.file.original[start as usize..].split_at((offset - start) as usize);
    // A generated file may be one line, of which little is shown.
    let most = CONTEXT * char::MAX_LEN_UTF8;
    let before = String::from_utf8_lossy(&before[before.len().saturating_sub(most)..]);
    let after = String::from_utf8_lossy(&after[..after.len().min(most)]);
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    let before = String::from_iter(before.chars().skip(skipped).map(printable));
    let after = String::from_iter(
        after.chars().take(CONTEXT).take_while(|&c| c != '\r' && c != '\n').map(printable),
    );
    let indent = before.replace(|c| c != '\t', " ");
    _ = writeln!(out, "    {before}{after}\n    {indent}^");
}

/// A shader's text must not steer the terminal.
fn printable(c: char) -> char {
    if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c }
}
