//! The analyses and passes of the lapidary shader optimiser.
//!
//! [`run`] takes a module through a pipeline. Each pass lies in the file of its name under `opt/`
//! or `effect/`, and has its file tests in the folder of that name under `tests/files/`.

mod context;
mod effect;
mod globals;
mod inliner;
pub mod link;
pub mod lower;
pub mod non_uniform;
mod opt;
mod pipeline;
mod relay;
mod relayout;
mod report;
mod runner;
mod settings;
mod sweep;
mod uniforms;

pub use globals::rewrite_bodies;
pub use lapidary_algebra as built_in;
pub use lapidary_options::{Floats, Inline, Level, Options as Settings};
pub use opt::PASSES;
pub use opt::specialise::parse as parse_constant;
pub use opt::try_legalise_hlsl::is_illegal_hlsl;
pub use relayout::Relayout;
pub use report::{KeptLoad, Obstacle, Report, Rewrite};
pub use runner::{Error, Observer, Pass, run, run_observed, run_prepared};
pub use settings::{accepts_illegal, asks_for_effect, check, for_spirv, may_be_illegal};
pub use uniforms::{has_constant, has_uniform, settable};
