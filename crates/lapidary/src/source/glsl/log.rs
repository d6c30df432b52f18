//! Turns glslang's log into diagnostics.
//!
//! A line of it reads `ERROR: 0:12: 'token' : what is wrong`. The place and the token may be missing.

use std::ops::Range;
use std::path::Path;

use super::includes::Includes;
use crate::source::diagnostic::{Diagnostic, ERROR, Error};

const WARNING: &str = "warning";

/// How glslang and its SPIR-V writer start a message. What the writer lacks, it leaves out of the
/// module, so that is an error too.
const PREFIXES: [(&str, &str); 8] = [
    ("ERROR: ", ERROR),
    ("INTERNAL ERROR: ", ERROR),
    ("UNIMPLEMENTED: ", ERROR),
    ("Missing functionality: ", ERROR),
    ("error: ", ERROR),
    ("WARNING: ", WARNING),
    ("TBD functionality: ", WARNING),
    ("warning: ", WARNING),
];

/// Messages that only follow from another.
const ECHOES: [&str; 2] = ["compilation terminated", "compilation errors.  No code generated."];

/// A step's product and warnings, or its errors.
pub(super) fn conclude<T>(
    product: Option<T>,
    log: &str,
    includes: &Includes,
) -> Result<(T, Vec<Diagnostic>), Error> {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for (severity, text) in messages(log) {
        let list = if severity == ERROR { &mut errors } else { &mut warnings };
        let diagnostic = diagnose(severity, &text, includes);
        if !list.contains(&diagnostic) {
            list.push(diagnostic);
        }
    }
    match product {
        _ if !errors.is_empty() => Err(Error { diagnostics: errors, includes: includes.paths() }),
        Some(product) => Ok((product, warnings)),
        None => Err(includes.main().error(format!("glslang failed: {}", log.trim()))),
    }
}

/// The severity and the text of each message, with the lines that continue it.
fn messages(log: &str) -> Vec<(&'static str, String)> {
    let mut messages: Vec<(_, String)> = Vec::new();
    for line in log.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let start = |&(prefix, severity)| Some((severity, line.strip_prefix(prefix)?.into()));
        match (PREFIXES.iter().find_map(start), messages.last_mut()) {
            (Some(message), _) => messages.push(message),
            (None, Some((_, text))) => *text = format!("{text} {line}"),
            (None, None) => {}
        }
    }
    messages.retain(|(_, text)| !ECHOES.iter().any(|echo| text.ends_with(echo)));
    messages
}

fn diagnose(severity: &str, text: &str, includes: &Includes) -> Diagnostic {
    let main = includes.main();
    let place = text.split_once(": ").and_then(|(place, rest)| {
        let (label, line) = place.rsplit_once(':')?;
        Some((label, line.parse::<usize>().ok()?, rest))
    });
    let Some((label, line, rest)) = place else {
        return Diagnostic::of_file(severity, &main.path, text.into());
    };
    let quoted = rest.strip_prefix('\'').and_then(|rest| rest.split_once("' :"));
    let (token, message) = match quoted {
        Some(("", cause)) => ("", cause.trim().into()),
        Some((token, cause)) => (token, format!("`{token}`: {}", cause.trim())),
        None => ("", rest.into()),
    };
    let Some(file) = includes.file(label) else {
        return match label.parse::<i32>() {
            Ok(..0) => Diagnostic::of_file(severity, &main.path, format!("in a define: {message}")),
            Ok(_) => Diagnostic::of_line(severity, &main.path, line, message),
            Err(_) => Diagnostic::of_line(severity, Path::new(label), line, message),
        };
    };
    // After a `#line` of the file's own, the number is not one of its lines.
    let is_renumbered = file.text.lines().any(|line| {
        line.trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| rest.trim_start().starts_with("line"))
    });
    match underline(&file.text, line, token).filter(|_| !is_renumbered) {
        Some(range) => {
            Diagnostic::quoting(severity, file, message, vec![(range, String::new())], Vec::new())
        }
        None => Diagnostic::of_line(severity, &file.path, line, message),
    }
}

/// The bytes of the token if the line holds it just once, else of the whole line. glslang's own
/// columns are those of the preprocessed text. It places the end of the text past the last line.
fn underline(text: &str, line: usize, token: &str) -> Option<Range<usize>> {
    let lines: Vec<_> = text.split_inclusive('\n').take(line).collect();
    let (last, before) = lines.split_last()?;
    let start: usize = before.iter().map(|line| line.len()).sum();
    let mut found = last.match_indices(token);
    let (offset, part) = match (found.next(), found.next()) {
        (Some(only), None) => only,
        _ => (last.trim_end().len() - last.trim().len(), last.trim()),
    };
    Some(start + offset..start + offset + part.len())
}
