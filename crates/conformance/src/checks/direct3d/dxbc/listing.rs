//! Holds our listing to that of Microsoft's disassembler.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use lapidary_judges::files;
use regex::Regex;

/// An immediate operand, or a row of the immediate constant buffer.
static LITERALS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[ld]\(([^)]*)\)|\{ ([^{}]*)\}").expect("it is valid"));

/// Requires the same lines, but for comments, spaces and the spelling of numbers.
pub fn compare(ours: &str, theirs: &str) -> Result<()> {
    // It takes the bit of `_ugroup` for that of saturation as well.
    let theirs = theirs.replace("sync_sat_", "sync_");
    let (mut ours, mut theirs) = (lines(ours), lines(&theirs));
    loop {
        let (our, their) = (ours.next().unwrap_or_default(), theirs.next().unwrap_or_default());
        ensure!(
            canonical(our)? == canonical(their)?,
            "Microsoft's disassembler reads it otherwise\nwe list  {our}\nit lists {their}"
        );
        if our.is_empty() {
            return Ok(());
        }
    }
}

fn lines(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//"))
}

/// The text of a line round its literals, and their words.
fn canonical(line: &str) -> Result<(Vec<&str>, Vec<u32>)> {
    let (lists, mut all) = (LITERALS.captures_iter(line).map(|it| it.extract::<1>().1[0]), vec![]);
    for number in lists.flat_map(|list| list.split(',')).map(str::trim) {
        all.extend(words(number).with_context(|| format!("`{number}` is no number, in {line}"))?);
    }
    Ok((LITERALS.split(line).collect(), all))
}

fn words(number: &str) -> Option<Vec<u32>> {
    if let Some(digits) = number.strip_prefix("0x") {
        return Some(vec![u32::from_str_radix(digits, 16).ok()?]);
    } else if let Some(double) = number.strip_suffix('l') {
        return Some(files::words(&double.parse::<f64>().ok()?.to_le_bytes()));
    }
    let word = number.parse().map(i32::cast_unsigned);
    Some(vec![word.or_else(|_| number.parse().map(f32::to_bits)).ok()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spelling_of_a_number_may_differ() {
        let ours = "ps_5_0\n  mad r0.xy, l(0.1, -1), v0.xyxx, l(2.0)\nret\n// 2 slots";
        let theirs =
            "//\nps_5_0\nmad r0.xy, l(0x3dcccccd,0xffffffff), v0.xyxx, l(0x40000000)\nret \n";
        compare(ours, theirs).unwrap();
        for (old, new) in
            [("cccd", "cccc"), ("v0.xyxx", "v0.xyxy"), ("ret", ""), ("ret", "ret\nret")]
        {
            assert!(compare(ours, &theirs.replace(old, new)).is_err(), "{new}");
        }
    }
}
