//! Tokens, and the spelling of strings and names.

use std::fmt::Write;

use super::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, an enumerant or a number.
    Word,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `$name`
    Type,
    String,
    Punctuation,
    /// A character of no token. The parser refuses it, once it knows that the version is not newer.
    Stray,
    Newline,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A slice of the source, which so gives the token's place.
    pub text: &'a str,
}

/// The tokens of `source`, the last of which is [`Kind::End`].
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, Error> {
    let mut tokens = Vec::<Token>::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let fail = |cause: String| Error::at(source, rest, cause);
        let string =
            |text| string_len(text).ok_or_else(|| fail("the string has no closing quote".into()));
        let (kind, len) = match first {
            // A line goes on after a comma.
            '\n' | '\r' if tokens.last().is_some_and(|last| last.text == ",") => (None, 1),
            '\n' | '\r' => (Some(Kind::Newline), 1),
            ';' => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            '"' => (Some(Kind::String), string(rest)?),
            '%' | '@' | '$' => {
                let quoted = if rest[1..].starts_with('"') { string(&rest[1..])? } else { 0 };
                let len = 1 + quoted + word_len(&rest[1 + quoted..]);
                if len == 1 {
                    return Err(fail(format!("`{first}` needs a name or a number after it")));
                }
                let kind = match first {
                    '%' => Kind::Local,
                    '@' => Kind::Global,
                    _ => Kind::Type,
                };
                (Some(kind), len)
            }
            '-' if rest.starts_with("->") => (Some(Kind::Punctuation), 2),
            '-' | '0'..='9' => (Some(Kind::Word), number_len(rest)),
            'a'..='z' | 'A'..='Z' | '_' | '.' => (Some(Kind::Word), word_len(rest)),
            _ if "{}()[]<>,:=|#".contains(first) => (Some(Kind::Punctuation), 1),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ => (Some(Kind::Stray), first.len_utf8()),
        };
        let (text, after) = rest.split_at(len);
        tokens.extend(kind.map(|kind| Token { kind, text }));
        rest = after;
    }
    tokens.push(Token { kind: Kind::End, text: rest });
    Ok(tokens)
}

fn word_len(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)).count()
}

/// A number is a word that may have a sign, and another in its exponent.
fn number_len(text: &str) -> usize {
    let len = 1 + word_len(&text[1..]);
    let signed = text[..len].ends_with(['e', 'E']) && text[len..].starts_with(['+', '-']);
    if signed { len + 1 + word_len(&text[len + 1..]) } else { len }
}

/// The length of the string that starts `text`, with its quotes.
fn string_len(text: &str) -> Option<usize> {
    let mut escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return None,
            b'"' if !escaped => return Some(index + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    None
}

const ESCAPES: [(u8, u8); 5] =
    [(b'\n', b'n'), (b'\r', b'r'), (b'\t', b't'), (b'\\', b'\\'), (b'"', b'"')];

/// `bytes` as a string, in which nothing can move a terminal's cursor or reorder a line.
pub fn quote(bytes: &[u8]) -> String {
    let hex = |out: &mut String, bytes: &[u8]| {
        bytes.iter().for_each(|byte| _ = write!(out, "\\x{byte:02x}"));
    };
    let mut out = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let hidden = matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
                || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}');
            match ESCAPES.iter().find(|&&(byte, _)| char::from(byte) == c) {
                Some(&(_, letter)) => out.extend(['\\', letter.into()]),
                None if c.is_control() || hidden => {
                    hex(&mut out, c.encode_utf8(&mut [0; 4]).as_bytes());
                }
                None => out.push(c),
            }
        }
        hex(&mut out, chunk.invalid());
    }
    out + "\""
}

/// The bytes of a string token.
pub fn unquote(text: &str) -> Result<Vec<u8>, &'static str> {
    let mut rest = text[1..text.len() - 1].bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        let escaped = |rest: &mut std::str::Bytes| match rest.next()? {
            b'x' => {
                let mut digit = || char::from(rest.next()?).to_digit(16);
                Some((digit()? * 16 + digit()?) as u8)
            }
            letter => ESCAPES.iter().find(|escape| escape.1 == letter).map(|escape| escape.0),
        };
        let byte = if byte == b'\\' { escaped(&mut rest) } else { Some(byte) };
        match byte.ok_or(r#"the escapes in a string are \n, \r, \t, \\, \" and \xNN"#)? {
            0 => return Err("SPIR-V cannot hold a string with a zero byte"),
            byte => bytes.push(byte),
        }
    }
    Ok(bytes)
}

/// A name as it is written: in quotes, unless it is identifiers joined by dots.
pub fn spell(name: &[u8]) -> String {
    let is_identifier = |part: &str| part.starts_with(|first: char| !first.is_ascii_digit());
    match str::from_utf8(name) {
        Ok(name) if word_len(name) == name.len() && name.split('.').all(is_identifier) => {
            name.into()
        }
        _ => quote(name),
    }
}

/// The name that a `%`, `@` or `$` token gives. A number gives none, and a last part such as `.2`
/// only tells namesakes apart.
pub fn name(token: &str) -> Result<Option<Vec<u8>>, &'static str> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let name = match token[1..].rsplit_once('.') {
        Some((name, suffix)) if is_number(suffix) => name,
        _ => &token[1..],
    };
    match name {
        _ if is_number(name) => Ok(None),
        _ if !name.starts_with('"') => Ok(Some(name.into())),
        _ if name.ends_with('"') => unquote(name).map(Some),
        _ => Err("only a suffix such as `.1` may follow a quoted name"),
    }
}
