//! Lists every pass, and runs those that a caller's options ask for.
//!
//! The passes lie in the crates of their jobs: `opt`, `specialise`, `hlsl`, `compat-passes` and
//! `lower`. Each has its file tests here, in the folder of its name under `tests/files/`.

mod catalogue;
pub mod optimise;
pub mod optimise_size;
mod pipeline;
mod plan;
mod run;

pub use catalogue::{all, check_item, named};
pub use lapidary_hlsl::try_legalise_hlsl::is_illegal_hlsl;
pub use lapidary_pass::{
    Error, Kept, KeptLoad, KeptLoop, Observer, Obstacle, Report, Rewrite, Role, Rolled,
};
pub use plan::{accepts_illegal, asks_for_effect, check, for_spirv, may_be_illegal};
pub use run::{link, run, run_observed, run_prepared};

/// Compiles the pass that the guide shows.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/architecture.md")]
struct Guide;
