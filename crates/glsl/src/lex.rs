//! Cuts text into tokens.

use crate::diagnostic::Diagnostic;
use crate::source::{Location, line_end};
use crate::symbol::{Symbol, Symbols};
use crate::token::{Kind, Token};

/// A place in a text whose continued lines have been joined.
#[derive(Clone, Copy)]
pub struct Lexer {
    /// The location of the text's first byte.
    start: Location,
    at: usize,
}

#[inline]
fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[inline]
fn skip(text: &[u8], from: usize, belongs: impl Fn(u8) -> bool) -> usize {
    text[from..].iter().position(|&byte| !belongs(byte)).map_or(text.len(), |len| from + len)
}

impl Lexer {
    pub fn new(start: Location) -> Self {
        Self { start, at: 0 }
    }

    #[inline]
    fn location(&self) -> Location {
        Location(self.start.0 + self.at as u32)
    }

    /// Skips blanks and comments, up to the next token or line end.
    #[inline]
    fn skip_blanks(&mut self, text: &[u8]) -> Result<(), Box<Diagnostic>> {
        loop {
            self.at = skip(text, self.at, |byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            match &text[self.at..] {
                [b'/', b'/', ..] => {
                    self.at = skip(text, self.at, |byte| byte != b'\n' && byte != b'\r')
                }
                [b'/', b'*', rest @ ..] => {
                    let location = self.location();
                    let len = rest.windows(2).position(|pair| pair == b"*/");
                    self.at = len.map_or(text.len(), |len| self.at + len + 4);
                    len.ok_or_else(|| Diagnostic::error(location, "this comment never ends"))?;
                }
                _ => return Ok(()),
            }
        }
    }

    /// The next token. A line's end is one.
    #[inline]
    pub fn next(&mut self, text: &[u8], symbols: &mut Symbols) -> Result<Token, Box<Diagnostic>> {
        let before = self.at;
        self.skip_blanks(text)?;
        let (start, location, rest) = (self.at, self.location(), &text[self.at..]);
        let (kind, len) = match *rest {
            [] => (Kind::End, 0),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, skip(rest, 1, is_in_name)),
            [b'\n' | b'\r', ..] => (Kind::Newline, line_end(rest)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(rest)),
            [b'"', ..] => string(rest),
            _ => {
                punctuator(rest).unwrap_or((Kind::Stray, skip(rest, 1, |byte| byte & 0xc0 == 0x80)))
            }
        };
        self.at += len;
        let symbol = match kind {
            Kind::Name | Kind::Number => symbols.intern(&rest[..len]),
            Kind::String | Kind::Stray => {
                symbols.intern(String::from_utf8_lossy(&rest[..len]).as_bytes())
            }
            _ => Symbol::default(),
        };
        Ok(Token { kind, follows_space: start > before, is_inert: false, symbol, location })
    }

    /// Skips to the end of the line at hand, which a comment may put off, and gives what it passed.
    pub fn skip_line<'a>(&mut self, text: &'a [u8]) -> Result<&'a [u8], Box<Diagnostic>> {
        let start = self.at;
        loop {
            self.at = skip(text, self.at, |byte| !matches!(byte, b'\n' | b'\r' | b'/' | b'"'));
            match &text[self.at..] {
                [b'/', b'/' | b'*', ..] => self.skip_blanks(text)?,
                [b'/', ..] => self.at += 1,
                rest @ [b'"', ..] => self.at += string(rest).1,
                _ => return Ok(&text[start..self.at]),
            }
        }
    }

    /// The name after `#include`, and whether it is quoted. A backslash in it escapes nothing.
    pub fn header_name<'a>(&mut self, text: &'a [u8]) -> Option<(&'a [u8], bool)> {
        self.skip_blanks(text).ok()?;
        let close = match text.get(self.at)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let (start, end) =
            (self.at + 1, skip(text, self.at + 1, |byte| ![close, b'\n', b'\r'].contains(&byte)));
        (text.get(end) == Some(&close)).then(|| {
            self.at = end + 1;
            (&text[start..end], close == b'"')
        })
    }
}

/// The length of a number, with all the letters that follow it: a suffix, or a part to be pasted.
fn number(text: &[u8]) -> usize {
    let digits = |from| skip(text, from, |byte| byte.is_ascii_digit());
    let mut len = digits(0);
    if text.get(len) == Some(&b'.') {
        len = digits(len + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text[len..] {
        len += 2;
    }
    skip(text, len, is_in_name)
}

/// A string and its length. One that does not end on its line is a stray token up to there.
fn string(text: &[u8]) -> (Kind, usize) {
    let mut len = 1;
    loop {
        len += match &text[len..] {
            [b'"', ..] => return (Kind::String, len + 1),
            [] | [b'\n' | b'\r', ..] => return (Kind::Stray, len),
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}

#[inline]
fn punctuator(text: &[u8]) -> Option<(Kind, usize)> {
    let longest = match *text {
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [b'+' | b'-' | b'<' | b'>' | b'&' | b'^' | b'|' | b'#', second, ..]
            if second == text[0] =>
        {
            2
        }
        [
            b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'&' | b'^' | b'|' | b'=' | b'!',
            b'=',
            ..,
        ] => 2,
        _ => 1,
    };
    Some((Kind::of_punctuator(&text[..longest])?, longest))
}
