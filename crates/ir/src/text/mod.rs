//! The text form of a module, `.lir`. `docs/ir.md` describes it.
//!
//! ```
//! use lapidary_ir::text;
//!
//! let module = text::parse("fn @twice(%x: u32) -> u32 { %7 = iadd %x, %x \n return %7 }")?;
//! assert_eq!(
//!     text::print(&module),
//!     "fn @twice(%x: u32) -> u32 {\n  %0 = iadd %x, %x\n  return %0\n}\n"
//! );
//! # Ok::<(), text::Error>(())
//! ```
//!
//! The text leaves out what its context implies. Each such rule is stated once, in `implied` or
//! `keywords`, and both directions read it: the printer spells out whatever the rule would get wrong.

mod implied;
mod keywords;
mod lex;
mod number;
mod parse;
mod print;

pub use parse::parse;
pub use print::{Markup, instruction, print, print_marked};

/// The newest version of the format. A text that has no `lir` line is of version 1.
pub const VERSION: u32 = 1;

/// Why a text is no well-formed module, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    /// An error at the start of `part`, which is a slice of `source`.
    fn at(source: &str, part: &str, cause: String) -> Self {
        let before = &source[..part.as_ptr().addr() - source.as_ptr().addr()];
        let before = before.replace("\r\n", "\n");
        let (mut line, mut column) = (0, 0);
        for text in before.split(['\n', '\r']) {
            (line, column) = (line + 1, text.chars().count() + 1);
        }
        Self { line, column, cause }
    }
}
