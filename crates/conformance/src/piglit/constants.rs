//! Derives a test of constant folding from a test that feeds its operands through uniforms.
//!
//! Such a test sets uniforms, draws and probes, once for each of its cases. The derived one keeps
//! a single case, and makes each uniform a global that starts with that case's value. glslang
//! does not fold globals, so the driver computes the unoptimised result and we the optimised one.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::script::{Script, Source, is_probe};

/// The test of one case, which `choice` picks, if the script has that form.
pub fn derive(script: &Script, choice: usize) -> Option<Script> {
    static UNIFORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\buniform\s+(\w+)\s+(\w+)\s*;").expect("it is valid"));
    let is_draw = |command: &str| command.starts_with("draw ") || command.starts_with("compute ");
    let nth = |is_wanted: fn(&str) -> bool| {
        let all = (0..script.commands.len()).filter(|&index| is_wanted(&script.commands[index]));
        let all: Vec<_> = all.collect();
        Some((*all.get(choice.checked_rem(all.len())?)?, all.len()))
    };
    let ((draw, draws), (probe, probes)) = (nth(is_draw)?, nth(is_probe)?);

    let mut values = HashMap::new();
    for command in &script.commands[..draw] {
        if let ["uniform", ty, name, parts @ ..] =
            &command.trim_end_matches(';').split_whitespace().collect::<Vec<_>>()[..]
        {
            let parts: Vec<_> = parts.iter().map(|part| literal(ty, part)).collect();
            values.insert(*name, format!("{ty}({})", parts.join(", ")));
        }
    }
    let mut derived = script.clone();
    for source in derived.shaders.values_mut() {
        let Source::Glsl(text) = source else { return None };
        let global = |found: &Captures| {
            let (whole, [ty, name]) = found.extract();
            let is_opaque = ty.contains("sampler") || ty.contains("image");
            let value = values.get(name).filter(|_| !is_opaque);
            value.map_or(whole.into(), |value| format!("{ty} {name} = {ty}({value});"))
        };
        *text = UNIFORM.replace_all(text, global).into_owned();
    }
    let kept = script.commands.iter().enumerate().filter(|&(index, command)| {
        index == draw || index == probe || !(is_draw(command) || is_probe(command))
    });
    derived.commands = kept.map(|(_, command)| command.clone()).collect();
    (draws == probes && derived.shaders != script.shaders).then_some(derived)
}

/// One component of a `uniform` command, as GLSL. A float in hexadecimal is given by its bits.
fn literal(ty: &str, text: &str) -> String {
    let bits = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let number = text.parse::<f64>().ok();
    let double = |bits: u64| format!("packDouble2x32(uvec2({}u, {}u))", bits as u32, bits >> 32);
    let float = |bits: u64| format!("uintBitsToFloat({bits}u)");
    let wide = if ty.contains("64") { "l" } else { "" };
    match (ty.as_bytes()[0], bits, number) {
        (b'i', ..) => format!("{text}{wide}"),
        (b'u', ..) => format!("{text}u{wide}"),
        (b'd', Some(bits), _) => double(bits),
        (_, Some(bits), _) => float(bits),
        // GLSL has no literal for infinity or NaN.
        (_, _, Some(number)) if !number.is_finite() => float((number as f32).to_bits().into()),
        (b'd', _, Some(number)) => format!("{number:e}lf"),
        (_, _, Some(number)) => format!("{number:e}"),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_case_becomes_constants() {
        let text = "[fragment shader]\nuniform bool a; uniform dvec2 b; uniform image2D t;\n[test]\n\
            uniform int t 0\nuniform int a 0\nuniform dvec2 b 1.5 0x1\ndraw 0\n\
            uniform int a 1\ndraw 1\nuniform int a 0\ndraw 2\nprobe 0\nprobe 1\nprobe 2";
        let derived = derive(&Script::parse(text).unwrap(), 4).unwrap();
        let glsl = "bool a = bool(int(1)); \
            dvec2 b = dvec2(dvec2(1.5e0lf, packDouble2x32(uvec2(1u, 0u)))); uniform image2D t;\n";
        assert_eq!(derived.glsl().collect::<Vec<_>>(), [glsl]);
        let acts = derived.commands.iter().filter(|command| !command.starts_with("uniform"));
        assert!(acts.eq(["draw 1", "probe 1"].iter()));
        assert!(derive(&Script::parse(&text.replace("probe 2", "")).unwrap(), 0).is_none());
    }
}
