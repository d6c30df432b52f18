//! Rules in the syntax of Make, which tell a build system what each output was made from.

use std::path::Path;

use anyhow::{Context, Result};

/// The rule for one output.
pub fn rule<'a>(output: &Path, inputs: impl Iterator<Item = &'a Path>) -> Result<String> {
    rule_for(&escape(output)?, inputs)
}

/// The rule for a target that is in Make's syntax already.
pub fn rule_for<'a>(target: &str, inputs: impl Iterator<Item = &'a Path>) -> Result<String> {
    let mut rule = format!("{target}:");
    for input in inputs.filter(|input| !crate::input::is_standard(input)) {
        rule += &format!(" {}", escape(input)?);
    }
    Ok(rule + "\n")
}

fn escape(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let text = text.with_context(|| format!("a depfile cannot name {path:?}"))?;
    let mut escaped = String::new();
    for next in text.chars() {
        let backslashes = escaped.len() - escaped.trim_end_matches('\\').len();
        match next {
            // Backslashes are plain, as in a path of Windows, unless they come before a space.
            ' ' => escaped += &"\\".repeat(backslashes + 1),
            '#' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(next);
    }
    Ok(escaped)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_backslash_is_doubled_only_before_a_space() {
        let escaped = super::escape(r"C:\a b\ c\$#".as_ref()).unwrap();
        assert_eq!(escaped, r"C:\a\ b\\\ c\$$\#");
    }
}
