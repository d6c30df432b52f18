//! What a pass is, and the runner that takes a module through a pipeline of them.
//!
//! A [`Pass`] is a name, the [`Form`] that it requires and establishes, and a function. A pipeline
//! is a list of [`Step`]s. The [`Runner`] does all that passes have in common: it skips, repeats,
//! counts fuel, checks forms, keeps debug info in step, tells the observer and verifies. This crate
//! knows no particular pass.

pub mod argument;
mod context;
mod error;
mod facts;
mod pass;
mod report;
mod runner;
mod step;

pub use context::{Context, Mode};
pub use error::{Error, Result};
pub use lapidary_analysis::form::Form;
pub use pass::{Body, Pass, Role};
pub use report::{Kept, KeptLoad, KeptLoop, Obstacle, Report, Rewrite, Rolled};
pub use runner::{Observer, Runner};
pub use step::Step;
