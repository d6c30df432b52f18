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
    Ok(text.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$"))
}
