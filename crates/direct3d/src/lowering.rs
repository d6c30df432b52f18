//! The lowerings that every shader model needs.

use lapidary_backend::Error;
use lapidary_ir::Op;
use lapidary_options::lower::{
    Bounds, DynamicIndexing, LateRules, Lowerings, Scratch, VectorizeAccess,
};
use lapidary_options::{Inline, Options};
use lapidary_pass::{Form, Kept};

/// What selection relies on.
pub const REQUIRED: Form = Form::IO_SLOTS
    .union(Form::STATIC_LANES)
    .union(Form::BYTE_ADDRESSES)
    .union(Form::NO_PROJECTORS)
    .union(Form::NO_MATRICES)
    .union(Form::NO_NARROW_TYPES)
    .union(Form::NATIVE_OPS);

/// The one lowering that is the user's to ask for.
const OPTIONAL: &str = "tex-offsets";

/// Whether something was left by a back end's own lowerings. Selection compiles or refuses it.
pub fn is_own(kept: &Kept) -> bool {
    kept.lowering != OPTIONAL
}

/// The user's options with those lowerings, for a back end that has these of the operations that
/// can be written out. `code` is what messages call its output.
pub fn pipeline(asked: &Options, code: &str, native: &[Op]) -> Result<Options, Error> {
    if !asked.has_pipeline() {
        let cause = format!("{code} is made at -O or -Os, and not at -O0 or by --passes");
        return Err(Error::Options(cause));
    } else if let Some(name) = asked.lower.enabled().find(|&name| name != OPTIONAL) {
        let cause =
            format!("{code} chooses its own lowerings: it takes `{OPTIONAL}`, but not `{name}`");
        return Err(Error::Options(cause));
    }
    let mut options = asked.clone();
    (options.inline, options.freeze_spec_constants, options.lower) =
        (Inline::All, true, lowerings(native));
    options.lower.tex_offsets = asked.lower.tex_offsets;
    // Messages need the lines, and the map the names.
    options.strip = false;
    Ok(options)
}

fn lowerings(native: &[Op]) -> Lowerings {
    let mut late = LateRules::default();
    late.lacks = LateRules::definable().iter().copied().filter(|op| !native.contains(op)).collect();
    (late.fma, late.bit_fields) = (true, true);

    // Selection lays out a variable of any type by itself.
    let mut indexing = DynamicIndexing::default();
    (indexing.scratch, indexing.max_selects) = (Scratch::Typed, 2);

    // A raw view checks the bounds of each word.
    let mut vectorize = VectorizeAccess::default();
    (vectorize.bounds, vectorize.masks) = (Bounds::EachWord, false);

    let mut all = Lowerings::default();
    (all.late_rules, all.dynamic_indexing, all.vectorize_access) =
        (Some(late), Some(indexing), Some(vectorize));
    all.io_slots = Some(Default::default());
    all.explicit_offsets.get_or_insert_default().clears_shared = true;
    all.tex_projector = Some(Default::default());
    all.matrices = Some(Default::default());
    // The conversion to halves rounds toward zero.
    all.narrow_types.get_or_insert_default().packing_truncates = true;
    all
}
