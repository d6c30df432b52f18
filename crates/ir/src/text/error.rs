//! What the parser says of a text that it refuses.

/// Why a text is no well-formed module, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    /// An error at the start of `part`, which is a slice of `source`.
    pub(super) fn at(source: &str, part: &str, cause: String) -> Self {
        let before = &source[..part.as_ptr().addr() - source.as_ptr().addr()];
        let before = before.replace("\r\n", "\n");
        let (mut line, mut column) = (0, 0);
        for text in before.split(['\n', '\r']) {
            (line, column) = (line + 1, text.chars().count() + 1);
        }
        Self { line, column, cause }
    }
}
