//! The analyses and passes of the lapidary shader optimiser.
//!
//! [`run`] takes a module through a pipeline. Each pass lies in the file of its name under `opt/`,
//! and has its file tests in the folder of that name under `tests/files/`.

mod analysis;
pub mod built_in;
mod context;
mod inliner;
mod opt;
mod pipeline;
mod runner;
mod settings;
mod sweep;

pub use context::{Report, Rewrite};
pub use opt::PASSES;
pub use runner::{Error, Pass, run};
pub use settings::{Floats, Inline, Level, Settings};
