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

mod error;
mod implied;
mod keywords;
mod lex;
mod number;
mod parse;
mod print;

pub use error::Error;
pub use keywords::VERSION;
pub use parse::parse;
pub use print::{Markup, instruction, print, print_marked};
