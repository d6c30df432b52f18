//! The values of numbers and strings.

/// A number, with the type that its suffix gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer.
    Int {
        /// Its bits. A signed one may fill them all, as in `0xffffffff`.
        value: u64,
        /// 16, 32 or 64.
        width: u8,
        /// Whether it has no `u`.
        is_signed: bool,
    },
    /// A floating-point number.
    Float {
        /// The nearest double, or an infinity.
        value: f64,
        /// Its type.
        format: FloatFormat,
    },
}

/// The types that a floating-point literal can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are named as their types are")]
pub enum FloatFormat {
    Half,
    Single,
    Double,
    E2M1,
    E2M3,
    E3M2,
    UE8M0,
    MxInt8,
}

impl Number {
    /// Reads the spelling of a token, or says what is wrong with it.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let unknown = |suffix| format!("`{text}` is no number: it cannot end in `{suffix}`");
        if !is_hex && text.contains(['.', 'e', 'E']) {
            let (digits, suffix) = text.split_at(
                text.find(|c: char| c.is_alphabetic() && !"eE".contains(c)).unwrap_or(text.len()),
            );
            let format = match &*suffix.to_ascii_lowercase() {
                "" | "f" => FloatFormat::Single,
                "lf" => FloatFormat::Double,
                "hf" => FloatFormat::Half,
                "fe2m1" => FloatFormat::E2M1,
                "fe2m3" => FloatFormat::E2M3,
                "fe3m2" => FloatFormat::E3M2,
                "fue8m0" => FloatFormat::UE8M0,
                "fmxint8" => FloatFormat::MxInt8,
                _ => return Err(unknown(suffix)),
            };
            let value = digits.parse().map_err(|_| format!("`{text}` is no number"))?;
            return Ok(Self::Float { value, format });
        }
        let (rest, radix) = match text {
            _ if is_hex => (&text[2..], 16),
            _ if text.starts_with('0') => (text, 8),
            _ => (text, 10),
        };
        let len = rest.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(rest.len());
        let (digits, suffix) = rest.split_at(len);
        let signed = suffix.strip_prefix(['u', 'U']).unwrap_or(suffix);
        let width = match signed {
            "" => 32,
            "l" | "L" => 64,
            "s" | "S" => 16,
            _ if matches!(suffix, "f" | "F") => {
                return Err(format!("a float needs a point or an exponent, as in `{digits}.0`"));
            }
            _ => return Err(unknown(suffix)),
        };
        if digits.is_empty() {
            return Err(format!("`{text}` has no digits"));
        } else if radix == 8 && digits.contains(['8', '9']) {
            return Err(format!("`{text}` starts with 0, so it is octal, and cannot hold 8 or 9"));
        }
        match u64::from_str_radix(digits, radix) {
            Ok(value) if value <= u64::MAX >> (64 - width) => {
                Ok(Self::Int { value, width, is_signed: signed == suffix })
            }
            _ => Err(format!("`{text}` does not fit in {width} bits")),
        }
    }
}

/// What stands between the quotes of a string, with its escapes as they are.
pub(crate) fn unquote(text: &str) -> &str {
    &text[1..text.len() - 1]
}

/// The bytes that a string stands for, by the escapes of C.
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), unquote(text));
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let (digits, radix, most) =
            escape.strip_prefix('x').map_or((escape, 8, 3), |it| (it, 16, 2));
        let len = digits.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let named = escape.chars().next().and_then(|it| "abtnvfr".find(it)).map(|at| at as u8 + 7);
        let (byte, after) = match (u32::from_str_radix(&digits[..len], radix), named) {
            (Ok(code), _) => (Some(code as u8), &digits[len..]),
            (_, Some(code)) => (Some(code), &escape[1..]),
            _ => escape.strip_prefix('\\').map_or((None, escape), |after| (Some(b'\\'), after)),
        };
        bytes.extend(byte.filter(|&it| it != 0));
        rest = after;
    }
    [bytes, rest.into()].concat()
}
