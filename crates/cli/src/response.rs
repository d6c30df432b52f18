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

/// Splits as the system's own command line does, which is how Ninja and MSBuild quote.
fn split(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode(bytes).filter(|text| !text.contains('\0'));
    let text = text.context("it is not UTF-8 text, nor UTF-16 with a byte-order mark")?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let words = if cfg!(windows) { split_as_windows(&text) } else { shlex::split(&text) };
    let words = words.context("a quote is not closed")?;
    ensure!(
        !words.iter().any(|word| word.starts_with('@') && Path::new(&word[1..]).is_file()),
        "it names another such file"
    );
    Ok(words)
}

/// MSBuild and Windows PowerShell write UTF-16.
fn decode(bytes: &[u8]) -> Option<String> {
    match bytes.as_chunks() {
        (units @ [[0xff, 0xfe], ..], []) => {
            String::from_utf16(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes))).ok()
        }
        _ => String::from_utf8(bytes.into()).ok(),
    }
}

/// By the rules of Microsoft's C runtime: only `"` quotes, and backslashes are plain unless they
/// come before one.
fn split_as_windows(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut rest = text.chars().peekable();
    while let Some(next) = rest.next() {
        if next.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match next {
            '\\' => {
                let count = 1 + std::iter::from_fn(|| rest.next_if_eq(&'\\')).count();
                let escapes = rest.peek() == Some(&'"');
                word.push_str(&"\\".repeat(if escapes { count / 2 } else { count }));
                word.extend(rest.next_if(|_| escapes && count % 2 == 1));
            }
            '"' if is_quoted && rest.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => is_quoted = !is_quoted,
            _ => word.push(next),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::split_as_windows;

    #[test]
    fn windows_has_its_own_quotes() {
        for (text, words) in [
            (r"C:\O'Brien\#1.frag \\host\share", &[r"C:\O'Brien\#1.frag", r"\\host\share"][..]),
            ("\"a b\\c\"\n\t-o \"\"", &[r"a b\c", "-o", ""]),
            (r#"-I"C:\a b\\" -DA=\"x\""#, &[r"-IC:\a b\", r#"-DA="x""#]),
            (r#"a\\\"b "c""d""#, &[r#"a\"b"#, r#"c"d"#]),
        ] {
            assert_eq!(split_as_windows(text).unwrap(), words);
        }
        assert_eq!(split_as_windows(r#""C:\a\""#), None);
    }
}
