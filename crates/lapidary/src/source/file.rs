//! A file of source, as the front ends of WGSL and the IR take it.

use std::path::{Path, PathBuf};

use super::diagnostic::Error;

/// Source text with no byte-order mark, and `\n` at the end of every line.
pub(super) struct File {
    pub path: PathBuf,
    pub text: String,
}

impl File {
    pub fn new(path: &Path, text: &[u8]) -> Result<Self, Error> {
        let text = String::from_utf8_lossy(text);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut file = Self { path: path.into(), text };
        if file.text.contains('\0') {
            return Err(file.error("the text holds NUL bytes; if it is UTF-16, save it as UTF-8"));
        }
        if !file.text.ends_with('\n') {
            file.text.push('\n');
        }
        Ok(file)
    }

    /// An error in the file as a whole.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::of_file(&self.path, message)
    }
}
