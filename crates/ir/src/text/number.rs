//! The spelling of scalar constants and of scalar types. Every bit pattern comes back as it was.

use crate::eval::{Format, mask};
use crate::{Class, Shape, TypeKind};

const TYPES: [(&str, TypeKind); 12] = [
    ("bool", TypeKind::Bool),
    ("u8", TypeKind::Int { bits: 8, signed: false }),
    ("u16", TypeKind::Int { bits: 16, signed: false }),
    ("u32", TypeKind::Int { bits: 32, signed: false }),
    ("u64", TypeKind::Int { bits: 64, signed: false }),
    ("i8", TypeKind::Int { bits: 8, signed: true }),
    ("i16", TypeKind::Int { bits: 16, signed: true }),
    ("i32", TypeKind::Int { bits: 32, signed: true }),
    ("i64", TypeKind::Int { bits: 64, signed: true }),
    ("f16", TypeKind::Float { bits: 16 }),
    ("f32", TypeKind::Float { bits: 32 }),
    ("f64", TypeKind::Float { bits: 64 }),
];

/// The scalar type of this name.
pub fn type_named(name: &str) -> Option<TypeKind> {
    TYPES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// A scalar constant. Its type shows as a suffix, unless it is `u32` or `f32`.
pub fn print(Shape { class, bits: width, .. }: Shape, bits: u64) -> String {
    let (number, letter) = match class {
        Class::Int => print_integer(width, bits),
        Class::Float => (print_float(width, bits), 'f'),
        _ => return (bits != 0).to_string(),
    };
    let raw = class == Class::Float && number.starts_with("0x");
    match width {
        32 if !raw => number,
        _ if raw || number.ends_with(['f', 'n']) && class == Class::Float => {
            format!("{number}_f{width}")
        }
        _ => format!("{number}{letter}{width}"),
    }
}

fn print_integer(width: u8, bits: u64) -> (String, char) {
    let is_familiar = |number: u64| number < 1 << 16 || number.is_multiple_of(100);
    let negated = bits.wrapping_neg() & mask(width);
    if width >= 32 && negated < bits && is_familiar(negated) {
        (format!("-{negated}"), 'i')
    } else if is_familiar(bits) {
        (bits.to_string(), 'u')
    } else {
        (format!("{bits:#x}"), 'u')
    }
}

/// The shortest decimal that comes back as `bits`. An unusual NaN has none, and shows its bits.
fn print_float(width: u8, bits: u64) -> String {
    let decimal = match width {
        16 => {
            let value = Format::ieee(16).decode(bits);
            let shortest = (0..5)
                .map(|digits| format!("{value:.digits$e}"))
                .find(|text| float_bits(16, text) == Some(bits));
            format!("{:?}", shortest.and_then(|text| text.parse().ok()).unwrap_or(value))
        }
        32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ => format!("{:?}", f64::from_bits(bits)),
    };
    let decimal = decimal.to_lowercase();
    if float_bits(width, &decimal) == Some(bits) { decimal } else { format!("{bits:#x}") }
}

/// Nothing if `text` is no float, or too large a one.
fn float_bits(width: u8, text: &str) -> Option<u64> {
    // Through a double, a single would be rounded twice.
    let value = if width == 32 { text.parse::<f32>().ok()?.into() } else { text.parse().ok()? };
    let format = Format::ieee(width);
    let bits = format.encode(value);
    (format.decode(bits).is_finite() || matches!(text, "inf" | "-inf" | "nan")).then_some(bits)
}

/// A decimal or hexadecimal number with no sign or suffix.
pub fn unsigned(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Whether a word is meant as a scalar constant.
pub fn is_scalar(word: &str) -> bool {
    word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        || matches!(word.split('_').next(), Some("true" | "false" | "inf" | "nan"))
}

/// The type and bits of a scalar constant.
pub fn parse(word: &str) -> Option<(TypeKind, u64)> {
    if let Ok(value) = word.parse::<bool>() {
        return Some((TypeKind::Bool, value.into()));
    }
    let hex = word.trim_start_matches('-').starts_with("0x");
    let suffixed = TYPES[1..].iter().find_map(|&(name, kind)| {
        let number = word.strip_suffix(name)?;
        // Without the underscore, `f32` is three more hexadecimal digits.
        let bare = (!(hex && name.starts_with('f'))).then_some(number);
        Some((number.strip_suffix('_').or(bare)?, kind))
    });
    let (number, kind) = suffixed.unwrap_or(match hex || !word.contains(['.', 'e', 'E', 'n']) {
        true => (word, TypeKind::Int { bits: 32, signed: false }),
        false => (word, TypeKind::Float { bits: 32 }),
    });
    let fit = |width: u8| unsigned(number).filter(|bits| bits >> (width - 1) <= 1);
    let bits = match (kind, number.strip_prefix('-')) {
        (TypeKind::Float { bits: width }, _) if hex => fit(width)?,
        (TypeKind::Float { bits: width }, _) => float_bits(width, number)?,
        (TypeKind::Int { bits: width, .. }, Some(magnitude)) => {
            let magnitude = unsigned(magnitude).filter(|&bits| bits <= 1 << (width - 1))?;
            magnitude.wrapping_neg() & mask(width)
        }
        (TypeKind::Int { bits: width, .. }, None) => fit(width)?,
        _ => return None,
    };
    Some((kind, bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(class: Class, bits: u8) -> Shape {
        Shape { class, bits, lanes: 1 }
    }

    #[test]
    fn spells_numbers_as_people_do() {
        for (class, width, bits, text) in [
            (Class::Bool, 1, 1, "true"),
            (Class::Int, 32, 7, "7"),
            (Class::Int, 32, 1_000_000, "1000000"),
            (Class::Int, 32, 0xffff_ffff, "-1"),
            (Class::Int, 32, 0x8000_0000, "0x80000000"),
            (Class::Int, 32, 0x0001_0f32, "0x10f32"),
            (Class::Int, 8, 0xff, "255u8"),
            (Class::Int, 64, u64::MAX - 1, "-2i64"),
            (Class::Float, 32, 0x3dcc_cccd, "0.1"),
            (Class::Float, 32, 0x8000_0000, "-0.0"),
            (Class::Float, 32, 1, "1e-45"),
            (Class::Float, 32, 0x7fc0_0000, "nan"),
            (Class::Float, 32, 0xffc0_0001, "0xffc00001_f32"),
            (Class::Float, 16, 0x2e66, "0.1f16"),
            (Class::Float, 16, 0xfc00, "-inf_f16"),
            (Class::Float, 64, 0x3ff8 << 48, "1.5f64"),
        ] {
            assert_eq!(print(shape(class, width), bits), text);
            assert_eq!(parse(text).map(|(_, bits)| bits), Some(bits), "{text}");
        }
    }

    #[test]
    fn every_pattern_comes_back() {
        for seed in 0..=0xffff_u64 {
            let spread = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            for (width, bits) in [(16, seed), (32, spread >> 32), (64, spread), (64, seed << 48)] {
                for class in [Class::Int, Class::Float] {
                    let text = print(shape(class, width), bits);
                    let (kind, parsed) = parse(&text).expect(&text);
                    assert_eq!(parsed, bits, "{text}");
                    assert_eq!(kind == TypeKind::Float { bits: width }, class == Class::Float);
                }
            }
        }
    }

    #[test]
    fn a_half_just_above_a_tie_rounds_up() {
        for (text, bits) in [("1.00048828125f16", 0x3c00), ("1.0004883f16", 0x3c01)] {
            assert_eq!(parse(text).map(|(_, bits)| bits), Some(bits), "{text}");
        }
    }

    #[test]
    fn refuses_what_does_not_fit() {
        for text in ["256u8", "-129i8", "4294967296", "1e39", "65520.0f16", "0x10000_f16", "1.5u32"]
        {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
