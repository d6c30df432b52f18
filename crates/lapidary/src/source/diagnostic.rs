//! Errors and warnings about source text.

use std::fmt;
use std::path::{Path, PathBuf};

use super::file::File;

/// An error or a warning. It displays as a compiler shows it, with the line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file that it is about, which may be an included one.
    pub path: PathBuf,
    /// The line, counted from 1, if it is about one.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    shown: String,
}

impl Diagnostic {
    pub(super) fn of_file(path: &Path, message: String) -> Self {
        let shown = format!("error: {}: {message}", path.display());
        Self { path: path.into(), line: None, message, shown }
    }

    /// The same, in the form of GLSL's other messages.
    #[cfg(feature = "glsl")]
    pub(super) fn of_glsl_file(path: &Path, message: String) -> Self {
        let shown = format!("{}: error: {message}", path.display());
        Self { shown, ..Self::of_file(path, message) }
    }

    #[cfg(feature = "glsl")]
    pub(super) fn of_glsl(
        diagnostic: &lapidary_glsl::Diagnostic,
        shader: &lapidary_glsl::Preprocessed,
    ) -> Self {
        let position = shader.sources.position(diagnostic.location);
        Self {
            path: position.path.into(),
            line: Some(position.line as usize),
            message: diagnostic.message.clone(),
            shown: diagnostic.show(&shader.sources, &shader.symbols).trim_end().into(),
        }
    }

    /// Quotes the labelled ranges of a file's bytes. The first gives the line.
    pub(super) fn quoting(
        file: &File,
        message: String,
        labels: Vec<(std::ops::Range<usize>, String)>,
        notes: Vec<String>,
    ) -> Self {
        use codespan_reporting::{diagnostic, files, term};

        let Some(before) = labels.first().and_then(|(range, _)| file.text.get(..range.start))
        else {
            return Self::of_file(&file.path, [vec![message], notes].concat().join(": "));
        };
        let line = Some(before.matches('\n').count() + 1);
        let labels = labels
            .into_iter()
            .map(|(range, text)| diagnostic::Label::primary((), range).with_message(text));
        let report = diagnostic::Diagnostic::error()
            .with_message(&message)
            .with_labels_iter(labels)
            .with_notes(notes);
        let config = term::Config { chars: term::Chars::ascii(), ..term::Config::default() };
        let text = files::SimpleFile::new(file.path.display().to_string(), &file.text);
        match term::emit_into_string(&config, &text, &report) {
            Ok(shown) => {
                Self { path: file.path.clone(), line, message, shown: shown.trim_end().into() }
            }
            Err(_) => Self::of_file(&file.path, message),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

/// Why a shader does not compile. It displays as all its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", diagnostics.iter().map(|each| each.shown.as_str()).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Error {
    /// The errors, in the order found. There is at least one.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `#include` had read by then.
    pub includes: Vec<PathBuf>,
}

impl Error {
    /// An error in a file as a whole.
    pub(super) fn of_file(path: &Path, message: impl Into<String>) -> Self {
        Diagnostic::of_file(path, message.into()).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], includes: Vec::new() }
    }
}
