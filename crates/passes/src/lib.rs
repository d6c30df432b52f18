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
pub use lapidary_pass::{Error, Kept, KeptLoad, Observer, Obstacle, Report, Rewrite, Role};
pub use plan::{accepts_illegal, asks_for_effect, check, for_spirv, may_be_illegal};
pub use run::{link, run, run_observed, run_prepared};

// TEMPORARY
/// Temporary.
pub struct Pass;
impl Pass {
    /// Temporary.
    pub fn check(item: &str) -> Result<(), Error> {
        check_item(item)
    }
}
pub use lapidary_algebra as built_in;
pub use lapidary_edit::{Relayout, non_uniform, rewrite_bodies};
pub use lapidary_options::{Floats, Inline, Level, Options as Settings};
pub use lapidary_specialise::constants::parse as parse_constant;
pub use lapidary_specialise::uniforms::{has_constant, has_uniform, settable};
/// Temporary.
pub static PASSES: std::sync::LazyLock<Vec<&lapidary_pass::Pass>> =
    std::sync::LazyLock::new(|| all().filter(|it| it.role != Role::Lowering).collect());
/// Temporary.
pub mod link {
    pub use crate::run::link;
    pub use lapidary_link::{Traffic, check, traffic};
}
/// Temporary.
pub mod lower {
    pub use lapidary_analysis::divergence::Divergence;
    pub use lapidary_analysis::layout::{Layout, Layouts, NoLayout, Packing, Size};
    pub use lapidary_analysis::liveness::Liveness;
    pub use lapidary_analysis::variables::{Move, Variable, Variables, sequence};
    pub use lapidary_lower::{Counts, Folded, Source, Swizzle};
    pub use lapidary_options::lower::*;
    pub use lapidary_pass::Kept;
}
