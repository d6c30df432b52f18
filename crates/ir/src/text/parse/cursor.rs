//! Steps through the tokens, and words the errors.

use super::{Parser, Result};
use crate::text::lex::{self, Kind, Token};
use crate::text::{Error, number};

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += 1;
        token
    }

    pub fn error(&self, token: Token, cause: impl Into<String>) -> Error {
        Error::at(self.source, token.text, cause.into())
    }

    /// An error whose message starts with the token.
    pub fn blame(&self, token: Token, rest: &str) -> Error {
        self.error(token, format!("`{}`{rest}", token.text))
    }

    pub fn expected(&self, what: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            Kind::Newline => "the end of the line".into(),
            Kind::End => "the end of the text".into(),
            Kind::String => "a string".into(),
            _ => format!("`{}`", token.text.escape_debug()),
        };
        self.error(token, format!("expected {what}, found {found}"))
    }

    /// Takes the next token if it is this keyword or punctuation.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.peek().kind == kind { Ok(self.next()) } else { Err(self.expected(what)) }
    }

    /// Takes a word that `meaning` knows.
    pub fn word<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let meaning = meaning(self.peek().text).ok_or_else(|| self.expected(what))?;
        self.position += 1;
        Ok(meaning)
    }

    pub fn number(&mut self) -> Result<u32> {
        self.word("a number of 32 bits", |word| number::unsigned(word)?.try_into().ok())
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let token = self.take(Kind::String, "a string")?;
        lex::unquote(token.text).map_err(|cause| self.error(token, cause))
    }

    pub fn string(&mut self) -> Result<String> {
        let token = self.peek();
        String::from_utf8(self.bytes()?).map_err(|_| self.error(token, "this name must be UTF-8"))
    }

    pub fn skip_newlines(&mut self) {
        while self.peek().kind == Kind::Newline {
            self.position += 1;
        }
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek().kind, Kind::Newline | Kind::End) || self.peek().text == "}"
    }

    pub fn line_end(&self) -> Result {
        if self.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// One or more items, with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, on any number of lines, and then `close`.
    pub fn list_until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.skip_newlines();
        while !self.eat(close) {
            items.push(item(self)?);
            if !(self.eat(",") || self.peek().text == close || self.peek().kind == Kind::Newline) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            self.skip_newlines();
        }
        Ok(items)
    }

    /// A list between `open` and `close`, which is empty if `open` does not come next.
    pub fn optional_list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if self.eat(open) { self.list_until(close, item) } else { Ok(Vec::new()) }
    }

    /// Moves to the end of the line on which every bracket that opens from here has closed.
    pub fn skip_item(&mut self) -> Result {
        let mut open = Vec::new();
        loop {
            let token = self.peek();
            match (token.kind, token.text, open.last()) {
                (Kind::Newline | Kind::End, _, None) => return Ok(()),
                (Kind::End, _, Some(&bracket)) => return Err(self.blame(bracket, " is not closed")),
                (Kind::Stray, ..) => {
                    let character = token.text.escape_debug();
                    return Err(self.error(token, format!("unexpected character '{character}'")));
                }
                (_, "{" | "(" | "[" | "<", _) => open.push(token),
                (_, "}" | ")" | "]" | ">", _) => {
                    let opener = open.pop().ok_or_else(|| self.blame(token, " closes nothing"))?;
                    let pair = [opener.text, token.text];
                    if !matches!(pair, ["{", "}"] | ["(", ")"] | ["[", "]"] | ["<", ">"]) {
                        return Err(self.blame(opener, " is not closed"));
                    }
                }
                _ => {}
            }
            self.position += 1;
        }
    }
}
