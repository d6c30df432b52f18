//! Cuts text into tokens.

use memchr::{memchr_iter, memchr2, memchr3};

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
    const TABLE: &[bool; 256] = &{
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

#[inline]
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

#[inline]
fn skip(text: &[u8], from: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    while at < text.len() && belongs(text[at]) {
        at += 1;
    }
    at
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
            self.at = skip(text, self.at, is_blank);
            match text[self.at..] {
                [b'/', b'/' | b'*', ..] => self.skip_comment(text)?,
                _ => return Ok(()),
            }
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self, text: &[u8]) -> Result<(), Box<Diagnostic>> {
        let (location, body) = (self.location(), &text[self.at + 2..]);
        let len = match text[self.at + 1] {
            b'/' => memchr2(b'\n', b'\r', body).or(Some(body.len())),
            _ => memchr_iter(b'/', body).find(|&at| body[..at].ends_with(b"*")).map(|at| at + 1),
        };
        self.at += 2 + len.unwrap_or(body.len());
        len.map(drop).ok_or_else(|| Diagnostic::error(location, "this comment never ends"))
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
                [b'/', b'/' | b'*', ..] => self.skip_comment(text)?,
                [b'/', ..] => self.at += 1,
                rest @ [b'"', ..] => self.at += string(rest).1,
                _ => return Ok(&text[start..self.at]),
            }
        }
    }

    /// Skips from a line's end to the next `#` that starts a line, or else to the end of the text.
    /// Most of a header is often ruled out, so this looks at as few bytes as it can.
    pub fn skip_group(&mut self, text: &[u8]) -> Result<(), Box<Diagnostic>> {
        // The end of the last comment that had no token before it on its line.
        let mut blank_until = None;
        while let Some(len) = memchr3(b'#', b'/', b'"', &text[self.at..]) {
            self.at += len;
            let last = text[..self.at].iter().rposition(|&byte| !is_blank(byte));
            let is_first = last
                .is_none_or(|at| matches!(text[at], b'\n' | b'\r') || blank_until == Some(at + 1));
            match &text[self.at..] {
                [b'#', b'#', ..] => self.at += 2,
                [b'#', ..] if is_first => return Ok(()),
                [b'/', b'/' | b'*', ..] => {
                    self.skip_comment(text)?;
                    blank_until = is_first.then_some(self.at);
                }
                rest @ [b'"', ..] => self.at += string(rest).1,
                _ => self.at += 1,
            }
        }
        self.at = text.len();
        Ok(())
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
