//! `#version`, and the macros that follow from it.

use std::str::FromStr;

use super::{Preprocessor, Result};
use crate::diagnostic::Diagnostic;
use crate::token::Kind;

const DESKTOP: [u32; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES: [u32; 4] = [100, 300, 310, 320];

/// Which of the languages a shader is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Desktop GLSL. Before 150 there are no profiles, and it is this.
    Core,
    /// The same, with what was deprecated.
    Compatibility,
    /// GLSL ES.
    Es,
}

/// A version of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// Such as 450.
    pub number: u32,
    /// Its profile.
    pub profile: Profile,
}

impl Default for Version {
    /// That of a shader without `#version`.
    fn default() -> Self {
        Self { number: 110, profile: Profile::Core }
    }
}

impl Version {
    fn with_profile(number: u32, profile: &str) -> std::result::Result<Self, String> {
        let profile = match (profile, number) {
            ("", 100) | ("es", 300..=320) => Profile::Es,
            (_, 300..=320) => return Err(format!("version {number} needs `es` after it")),
            ("", _) | ("core", 150..) => Profile::Core,
            ("compatibility", 150..) => Profile::Compatibility,
            (other, _) => return Err(format!("version {number} has no profile `{other}`")),
        };
        Ok(Self { number, profile })
    }

    /// What to add to the number in a `#line` to get that of the next line. Before 330 it numbers
    /// the directive's own.
    pub(super) fn line_offset(self) -> u32 {
        u32::from(self.number < 300 && self.number != 100)
    }

    /// The value of a macro that the language itself defines.
    pub(super) fn predefined(self, name: &str) -> Option<u32> {
        let is_defined = match name {
            "__VERSION__" => return Some(self.number),
            "GL_ES" | "GL_es_profile" => self.profile == Profile::Es,
            "GL_FRAGMENT_PRECISION_HIGH" => self.profile == Profile::Es || self.number >= 130,
            "GL_core_profile" => self.profile != Profile::Es && self.number >= 150,
            "GL_compatibility_profile" => self.profile == Profile::Compatibility,
            _ => false,
        };
        is_defined.then_some(1)
    }
}

/// Reads what follows `#version`, with or without its space, as in `450`, `450core` or `310 es`.
impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
        let (number, profile) = text.split_at(digits);
        let number = known_number(number).ok_or("expected a version of GLSL, such as 450")?;
        Self::with_profile(number, profile.trim_start())
    }
}

fn known_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number| DESKTOP.contains(number) || ES.contains(number))
}

impl Preprocessor<'_> {
    /// Obeys `#version` if the file starts with it, and otherwise reads nothing.
    pub(super) fn read_version(&mut self) -> Result {
        let start = self.file.lexer;
        let mut first = self.lex();
        while first.as_ref().is_ok_and(|token| token.kind == Kind::Newline) {
            first = self.lex();
        }
        if first.is_ok_and(|token| token.kind == Kind::Hash)
            && self.lex().is_ok_and(|it| self.text(it) == "version")
        {
            return self.within_directive(|this| {
                this.out.version = Some(this.version()?);
                this.end_of_line("version")
            });
        }
        self.file.lexer = start;
        Ok(())
    }

    fn version(&mut self) -> Result<Version> {
        let (token, name) = (self.next_in_file()?, self.next_in_file()?);
        let number = known_number(self.text(token));
        let number =
            number.ok_or_else(|| self.expected("a version of GLSL, such as 450", token))?;
        Version::with_profile(number, self.text(name))
            .map_err(|cause| Diagnostic::error(name.location, cause))
    }
}
