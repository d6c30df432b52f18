//! What a back end needs: lowerings that remove constructs, and analyses of what is left.
//!
//! [`Lowerings`] says which lowerings to run. They run after the optimiser, in a fixed order, and
//! the optimiser runs again on what they expose. Then a back end takes the module through
//! [`Folded`] for its source modifiers, [`Liveness`] and [`Variables`] to leave SSA, and
//! [`Divergence`] if it has scalar registers. `docs/lowering.md` shows each at work.

mod aggregates;
mod buffer_views;
mod divergence;
mod dynamic_indexing;
mod emit;
mod expand;
mod explicit_offsets;
mod flatten;
mod io_slots;
mod late_rules;
mod layout;
mod leave_ssa;
mod liveness;
mod matrices;
mod params;
mod pipeline;
mod scalarize;
mod source_mods;
mod textures;
mod uses;
mod variables;
mod vectorize_access;

use std::fmt;

pub use aggregates::Aggregates;
pub use divergence::Divergence;
pub use dynamic_indexing::{DynamicIndexing, Scratch};
pub use explicit_offsets::ExplicitOffsets;
pub use io_slots::{IoSlots, Slot};
pub use late_rules::LateRules;
pub use layout::{Layout, Layouts, NoLayout, Packing, Size};
pub use liveness::Liveness;
pub use matrices::Matrices;
pub(crate) use pipeline::run;
pub use scalarize::Scalarize;
pub use source_mods::{Counts, Folded, Modifiers, Source, SourceMods, Swizzle};
pub use textures::{TexLod, TexOffsets, TexProjector};
pub use variables::{Move, Variable, Variables, sequence};
pub use vectorize_access::{Bounds, VectorizeAccess};

/// Which lowerings to run, each with its options. The default is none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lowerings {
    /// `io-slots`
    pub io_slots: Option<IoSlots>,
    /// `dynamic-indexing`
    pub dynamic_indexing: Option<DynamicIndexing>,
    /// `explicit-offsets`
    pub explicit_offsets: Option<ExplicitOffsets>,
    /// `tex-projector`
    pub tex_projector: Option<TexProjector>,
    /// `tex-offsets`
    pub tex_offsets: Option<TexOffsets>,
    /// `tex-lod`
    pub tex_lod: Option<TexLod>,
    /// `matrices`
    pub matrices: Option<Matrices>,
    /// `aggregates`
    pub aggregates: Option<Aggregates>,
    /// `vectorize-access`, which works on what `explicit-offsets` makes.
    pub vectorize_access: Option<VectorizeAccess>,
    /// `scalarize`
    pub scalarize: Option<Scalarize>,
    /// `late-rules`
    pub late_rules: Option<LateRules>,
    /// `buffer-views`: byte addresses become indices into arrays of words, as SPIR-V needs.
    pub buffer_views: bool,
    /// `leave-ssa`: the [`Variables`] that exits pass values in become local variables.
    pub leave_ssa: bool,
    /// `source-mods`. Its result is a [`Folded`] view, and no module.
    pub source_mods: Option<SourceMods>,
}

/// A name that is no lowering's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no lowering named `{0}`; there are {names}", names = Lowerings::names().collect::<Vec<_>>().join(", "))]
pub struct UnknownLowering(String);

type Enable = fn(&mut Lowerings);

const BY_NAME: [(&str, Enable); 14] = [
    ("io-slots", |all| _ = all.io_slots.get_or_insert_default()),
    ("dynamic-indexing", |all| _ = all.dynamic_indexing.get_or_insert_default()),
    ("explicit-offsets", |all| _ = all.explicit_offsets.get_or_insert_default()),
    ("tex-projector", |all| _ = all.tex_projector.get_or_insert_default()),
    ("tex-offsets", |all| _ = all.tex_offsets.get_or_insert_default()),
    ("tex-lod", |all| _ = all.tex_lod.get_or_insert_default()),
    ("matrices", |all| _ = all.matrices.get_or_insert_default()),
    ("aggregates", |all| _ = all.aggregates.get_or_insert_default()),
    ("vectorize-access", |all| {
        all.explicit_offsets.get_or_insert_default();
        all.vectorize_access.get_or_insert_default();
    }),
    ("scalarize", |all| _ = all.scalarize.get_or_insert_default()),
    ("late-rules", |all| _ = all.late_rules.get_or_insert_with(LateRules::all)),
    ("buffer-views", |all| all.buffer_views = true),
    ("leave-ssa", |all| all.leave_ssa = true),
    ("source-mods", |all| _ = all.source_mods.get_or_insert_default()),
];

impl Lowerings {
    /// The name of every lowering, in the order in which they run.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BY_NAME.iter().map(|row| row.0)
    }

    /// Turns a lowering on, as `--lower` does.
    pub fn enable(&mut self, name: &str) -> Result<(), UnknownLowering> {
        let row = BY_NAME.iter().find(|row| row.0 == name);
        row.map(|row| row.1(self)).ok_or_else(|| UnknownLowering(name.into()))
    }

    /// Whether none is on.
    pub fn is_empty(&self) -> bool {
        matches!(
            self,
            Self {
                io_slots: None,
                dynamic_indexing: None,
                explicit_offsets: None,
                tex_projector: None,
                tex_offsets: None,
                tex_lod: None,
                matrices: None,
                aggregates: None,
                vectorize_access: None,
                scalarize: None,
                late_rules: None,
                buffer_views: false,
                leave_ssa: false,
                source_mods: None,
            }
        )
    }
}

/// Something that a lowering was asked to remove, and could not. The module is still right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kept {
    /// The lowering's name.
    pub lowering: &'static str,
    /// A variable, or a kind of instruction.
    pub subject: String,
    /// Why it stays.
    pub reason: &'static str,
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left {} as it was: {}", self.lowering, self.subject, self.reason)
    }
}
