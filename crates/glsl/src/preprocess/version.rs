//! `#version`, and the macros that follow from it.

use super::{Preprocessor, Result};
use crate::diagnostic::Diagnostic;
use crate::token::{Kind, Token};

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
        let is_known = |number: &u32| DESKTOP.contains(number) || ES.contains(number);
        let number = self.text(token).parse().ok().filter(is_known);
        let number =
            number.ok_or_else(|| self.expected("a version of GLSL, such as 450", token))?;
        let refuse = |token: Token, message| Err(Diagnostic::error(token.location, message));
        let profile = match (self.text(name), number) {
            ("", 100) | ("es", 300..=320) => Profile::Es,
            (_, 300..=320) => return refuse(name, format!("version {number} needs `es` after it")),
            ("", _) | ("core", 150..) => Profile::Core,
            ("compatibility", 150..) => Profile::Compatibility,
            (other, _) => {
                return refuse(name, format!("version {number} has no profile `{other}`"));
            }
        };
        Ok(Version { number, profile })
    }
}
