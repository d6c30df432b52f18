//! The analyses and passes of the lapidary shader optimiser.
//!
//! [`run`] takes a module through a pipeline. Each pass lies in the file of its name under `opt/`,
//! and has its file tests in the folder of that name under `tests/files/`.

mod context;
mod opt;
mod pipeline;
mod settings;

pub use context::{Report, Rewrite};
pub use opt::PASSES;
pub use pipeline::{Error, Pass, run};
pub use settings::{Floats, Inline, Level, Settings};
