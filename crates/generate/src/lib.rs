//! Generated programs, and the property that the optimiser must have on each of them.
//!
//! A seed gives a well-defined [`Program`] with its inputs. [`Harness::check`] optimises it in
//! several ways, writes and reads back each result, and has the interpreter compare them all with
//! the original. A program that fails is shrunk before it is reported.

mod build;
mod configuration;
mod dice;
mod harness;
pub mod marks;
mod oracle;
mod program;

pub use configuration::source_mods;
pub use harness::{Failure, Harness, Optimiser, Tally, Validator};
pub use program::Program;
