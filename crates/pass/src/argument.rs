//! Reads the [argument](crate::Context::argument) of a pass.

use crate::Result;

/// The items of an argument such as `0:1 0:2`, of which there must be at least one.
pub fn pairs<'a>(argument: &'a str, form: &str) -> Result<Vec<(u32, &'a str)>> {
    let pair = |item: &'a str| {
        let (key, value) = item.split_once(':').filter(|it| !it.1.is_empty())?;
        Some((number(key)?, value))
    };
    let pairs: Option<Vec<_>> = argument.split_whitespace().map(pair).collect();
    pairs.filter(|pairs| !pairs.is_empty()).ok_or_else(|| expected(form, argument))
}

/// Like [`pairs`], of two numbers each.
pub fn number_pairs(argument: &str, form: &str) -> Result<Vec<(u32, u32)>> {
    let pairs = pairs(argument, form)?.into_iter().map(|(a, b)| Some((a, number(b)?)));
    pairs.collect::<Option<_>>().ok_or_else(|| expected(form, argument))
}

fn number(text: &str) -> Option<u32> {
    text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
}

/// The message for an argument that does not have this form.
pub fn expected(form: &str, argument: &str) -> String {
    format!("expected {form}, not `{argument}`")
}
