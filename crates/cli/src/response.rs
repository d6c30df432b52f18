//! `@FILE`, which stands for the arguments in a file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::input;

/// Replaces each `@FILE`. As for a C compiler, one that names no file is an ordinary argument.
pub fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let path = argument.to_str().and_then(|it| it.strip_prefix('@')).map(Path::new);
        match path.filter(|path| path.exists() && !path.is_dir()) {
            Some(path) => {
                let words =
                    split(&input::read(path)?).with_context(|| path.display().to_string())?;
                expanded.extend(words.into_iter().map(OsString::from));
            }
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// Splits as a shell does, which is how Ninja and Bazel quote.
fn split(bytes: &[u8]) -> Result<Vec<String>> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.context("it is not UTF-8 text")?.trim_start_matches('\u{feff}');
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if cfg!(windows) {
        text = text.replace('\\', "\\\\");
    }
    let words = shlex::split(&text).context("a quote is not closed")?;
    ensure!(
        !words.iter().any(|word| word.starts_with('@') && Path::new(&word[1..]).is_file()),
        "it names another such file"
    );
    Ok(words)
}
