//! The built-in algebraic rules: `rules/*.rules`, compiled to static tables by the build script.

use lapidary_rules::{RuleSet, Verdicts};

/// The rules that serve every back end.
pub static GENERAL: RuleSet = include!(concat!(env!("OUT_DIR"), "/general.rs"));

/// The rules that serve only some back ends.
pub static LATE: RuleSet = include!(concat!(env!("OUT_DIR"), "/late.rs"));

/// Each rule's set, and its place there.
pub fn rules() -> impl Iterator<Item = (&'static RuleSet, usize)> {
    [&GENERAL, &LATE].into_iter().flat_map(|set| (0..set.rules.len()).map(move |rule| (set, rule)))
}

/// What `cargo xtask prove` found.
pub fn verdicts() -> Verdicts {
    Verdicts::parse(include_str!("../rules/verdicts.tsv"))
}
