//! spirv-opt's options, carried out by lapidary. The program and the C libraries stand on this.
//!
//! [`FLAGS`] says what each option means here. The parser, the help and the table in
//! `docs/spirv-opt.md` all read it. A [`Request`] gathers options and runs modules.

mod command;
mod environment;
mod flags;
mod request;
mod validator;

pub use command::{Command, help};
pub use environment::Environment;
pub use flags::{FLAGS, Flag, Meaning, Value};
pub use request::{Note, Request};
pub use validator::Validator;
