//! Writes a preprocessed shader back as source, as `-E` asks.
//!
//! The text compiles to the same module, and its messages name the same files and lines.

use std::fmt::Write;

use super::{Behaviour, Directive, Preprocessed, Profile};
use crate::source::{Location, Position};
use crate::token::{Kind, Token};

/// A longer run of empty lines becomes a `#line`.
const MOST_EMPTY_LINES: u32 = 32;

struct Writer<'a> {
    shader: &'a Preprocessed,
    text: String,
    /// What a reader of `text` takes its last line for.
    position: Position<'a>,
    /// The inclusion and the offset of the last token that moved `position`.
    reached: Option<(usize, u32)>,
    /// The last token of the last line, if that has any.
    previous: Option<Token>,
    names_files: bool,
}

impl Preprocessed {
    /// The source with its includes read and its macros expanded.
    pub fn text(&self) -> String {
        let start = self.sources.position(Location(0));
        let mut writer = Writer {
            shader: self,
            text: String::new(),
            position: Position { line: 1 + u32::from(self.version.is_some()), ..start },
            reached: None,
            previous: None,
            names_files: false,
        };
        let mut directives = self.directives.iter().peekable();
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some((_, location, directive)) = directives.next_if(|it| it.0 == index) {
                writer.directive(*location, directive);
            }
            if token.kind != Kind::End {
                writer.move_to(token.location);
                writer.token(token);
            }
        }
        writer.end_line();
        writer.heading() + &writer.text
    }
}

impl Writer<'_> {
    fn heading(&self) -> String {
        let mut text = String::new();
        if let Some(version) = self.shader.version {
            let profile = match version.profile {
                Profile::Es if version.number > 100 => " es",
                Profile::Compatibility => " compatibility",
                _ => "",
            };
            _ = writeln!(text, "#version {}{profile}", version.number);
        }
        if self.names_files {
            let line = self.line_number(1 + u32::from(self.shader.version.is_some()));
            _ = writeln!(text, "#extension GL_GOOGLE_include_directive : enable\n#line {line}");
        }
        text
    }

    fn directive(&mut self, location: Location, directive: &Directive) {
        self.end_line();
        self.move_to(location);
        match directive {
            Directive::Extension(name, behaviour) => {
                let behaviour = match behaviour {
                    Behaviour::Require => "require",
                    Behaviour::Enable => "enable",
                    Behaviour::Warn => "warn",
                    Behaviour::Disable => "disable",
                };
                _ = write!(self.text, "#extension {} : {behaviour}", &self.shader.symbols[*name]);
            }
            Directive::Pragma(tokens) => {
                self.text += "#pragma ";
                tokens.iter().for_each(|&token| self.token(token));
            }
        }
        self.new_line();
    }

    fn token(&mut self, token: Token) {
        let previous = self.previous.replace(token);
        if previous.is_some_and(|it| token.follows_space || self.could_join(it, token)) {
            self.text.push(' ');
        }
        self.text += token.text(&self.shader.symbols);
    }

    /// Whether two tokens might be read as one, which macros can bring about.
    fn could_join(&self, left: Token, right: Token) -> bool {
        use Kind::*;
        let len = left.text(&self.shader.symbols).len() as u32;
        let is_word = |kind| matches!(kind, Name | Number);
        let is_operator = |kind: Kind| kind.text().is_some_and(|it| !"()[]{}.,;".contains(it));
        let is_exponent = || left.text(&self.shader.symbols).ends_with(['e', 'E']);
        match (left.kind, right.kind) {
            _ if self.shader.sources.expansion(left.location).is_none()
                && left.location.0 + len == right.location.0 =>
            {
                false
            }
            (Number, Dot) | (Dot, Number) => true,
            (Number, Plus | Minus) => is_exponent(),
            (a, b) => is_word(a) && is_word(b) || is_operator(a) && is_operator(b),
        }
    }

    /// Goes on to the line of a location. A macro may give its arguments in any order, so this never
    /// goes back in a file.
    fn move_to(&mut self, location: Location) {
        let sources = &self.shader.sources;
        let (inclusion, offset) = sources.find(location);
        if self.reached.is_some_and(|it| it.0 == inclusion && it.1 >= offset) {
            return;
        }
        self.reached = Some((inclusion, offset));
        let (from, to) = (self.position, sources.position(location));
        let is_near = (from.path, from.string) == (to.path, to.string)
            && to.line.checked_sub(from.line).is_some_and(|lines| lines <= MOST_EMPTY_LINES);
        if is_near {
            (from.line..to.line).for_each(|_| self.new_line());
        } else {
            self.end_line();
            _ = write!(self.text, "#line {}", self.line_number(to.line));
            if from.path != to.path {
                let name = to.path.display().to_string().replace(['"', '\r', '\n'], "?");
                _ = write!(self.text, " \"{name}\"");
                self.names_files = true;
            } else if from.string != to.string {
                _ = write!(self.text, " {}", to.string);
            }
            self.new_line();
            self.position = to;
        }
        if self.previous.is_none() {
            let file = &sources.inclusion(location).0.file;
            let line = &file.original[file.line_of(offset).1 as usize..];
            let indent = line.iter().take_while(|byte| b" \t".contains(byte));
            self.text.extend(indent.map(|&byte| char::from(byte)));
        }
    }

    /// What `#line` must say for the next line to have this number.
    fn line_number(&self, line: u32) -> u32 {
        line.saturating_sub(self.shader.version.unwrap_or_default().line_offset())
    }

    fn end_line(&mut self) {
        if self.previous.is_some() {
            self.new_line();
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        (self.position.line, self.previous) = (self.position.line.saturating_add(1), None);
    }
}
