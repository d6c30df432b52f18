//! Which lowerings to run, and what each should know of the machine.

mod memory;
mod source_mods;
mod textures;
mod values;

pub use memory::{Bounds, DynamicIndexing, ExplicitOffsets, IoSlots, Scratch, VectorizeAccess};
pub use source_mods::{Modifiers, SourceMods};
pub use textures::{TexLod, TexOffsets, TexProjector};
pub use values::{Aggregates, LateRules, Matrices, NarrowTypes, Scalarize};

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
    /// `narrow-types`
    pub narrow_types: Option<NarrowTypes>,
    /// `vectorize-access`, which works on what `explicit-offsets` makes.
    pub vectorize_access: Option<VectorizeAccess>,
    /// `scalarize`
    pub scalarize: Option<Scalarize>,
    /// `late-rules`
    pub late_rules: Option<LateRules>,
    /// `buffer-views`: byte addresses become indices into arrays of words, as SPIR-V needs.
    pub buffer_views: bool,
    /// `leave-ssa`: the variables that exits pass values in become local variables.
    pub leave_ssa: bool,
    /// `source-mods`. Its result is a `Folded` view, and no module.
    pub source_mods: Option<SourceMods>,
}

/// A name that is no lowering's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no lowering named `{0}`; there are {names}", names = Lowerings::names().collect::<Vec<_>>().join(", "))]
pub struct UnknownLowering(String);

/// A field of [`Lowerings`].
trait Switch {
    fn is_on(&self) -> bool;
    fn turn_on(&mut self);
}

impl Switch for bool {
    fn is_on(&self) -> bool {
        *self
    }

    fn turn_on(&mut self) {
        *self = true;
    }
}

impl<T: Default> Switch for Option<T> {
    fn is_on(&self) -> bool {
        self.is_some()
    }

    fn turn_on(&mut self) {
        self.get_or_insert_default();
    }
}

struct Row {
    name: &'static str,
    is_on: fn(&Lowerings) -> bool,
    turn_on: fn(&mut Lowerings),
}

macro_rules! rows {
    ($($name:literal $field:ident,)*) => {
        &[$(Row { name: $name, is_on: |all| all.$field.is_on(), turn_on: |all| all.$field.turn_on() }),*]
    };
}

static ROWS: &[Row] = rows! {
    "io-slots" io_slots,
    "dynamic-indexing" dynamic_indexing,
    "explicit-offsets" explicit_offsets,
    "tex-projector" tex_projector,
    "tex-offsets" tex_offsets,
    "tex-lod" tex_lod,
    "matrices" matrices,
    "aggregates" aggregates,
    "narrow-types" narrow_types,
    "vectorize-access" vectorize_access,
    "scalarize" scalarize,
    "late-rules" late_rules,
    "buffer-views" buffer_views,
    "leave-ssa" leave_ssa,
    "source-mods" source_mods,
};

impl Lowerings {
    /// The name of every lowering.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }

    /// Turns a lowering on, as `--lower` does: with its default options, save that `late-rules` gets
    /// [`LateRules::all`], and that those which work on byte addresses bring `explicit-offsets`.
    pub fn enable(&mut self, name: &str) -> Result<(), UnknownLowering> {
        let row = ROWS.iter().find(|row| row.name == name);
        match name {
            "late-rules" => _ = self.late_rules.get_or_insert_with(LateRules::all),
            "narrow-types" | "vectorize-access" | "buffer-views" => self.explicit_offsets.turn_on(),
            _ => {}
        }
        row.map(|row| (row.turn_on)(self)).ok_or_else(|| UnknownLowering(name.into()))
    }

    /// The names of those that are on.
    pub fn enabled(&self) -> impl Iterator<Item = &'static str> {
        ROWS.iter().filter(|row| (row.is_on)(self)).map(|row| row.name)
    }

    /// Whether none is on.
    pub fn is_empty(&self) -> bool {
        self.enabled().next().is_none()
    }
}
