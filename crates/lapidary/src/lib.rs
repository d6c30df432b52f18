//! A fast shader optimiser.

mod error;
mod optimizer;
mod options;

pub use error::{Error, Warning};
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use options::{Floats, Inline, Level, Options};
