//! The pipeline that makes a module legal for shader model 5.

use lapidary_backend::Error;
use lapidary_ir::Op;
use lapidary_options::lower::{
    Bounds, DynamicIndexing, LateRules, Lowerings, Modifiers, Scratch, SourceMods, VectorizeAccess,
};
use lapidary_options::{Inline, Options};
use lapidary_pass::Form;

/// What selection relies on.
pub const REQUIRED: Form = Form::IO_SLOTS
    .union(Form::STATIC_LANES)
    .union(Form::BYTE_ADDRESSES)
    .union(Form::NO_PROJECTORS)
    .union(Form::NO_MATRICES)
    .union(Form::NO_NARROW_TYPES)
    .union(Form::NATIVE_OPS);

/// The one lowering that is the user's to ask for.
pub const OPTIONAL: &str = "tex-offsets";

pub fn pipeline(asked: &Options) -> Result<Options, Error> {
    if !asked.has_pipeline() {
        let cause = "bytecode is made at -O or -Os, and not at -O0 or by --passes";
        return Err(Error::Options(cause.into()));
    } else if let Some(name) = asked.lower.enabled().find(|&name| name != OPTIONAL) {
        let cause =
            format!("bytecode chooses its own lowerings: it takes `{OPTIONAL}`, but not `{name}`");
        return Err(Error::Options(cause));
    }
    let mut modifiers = SourceMods::default();
    (modifiers.takes, modifiers.wide) = (takes, false);
    let mut options = asked.clone();
    (options.inline, options.freeze_spec_constants, options.lower) =
        (Inline::All, true, lowerings());
    (options.lower.tex_offsets, options.lower.source_mods) =
        (asked.lower.tex_offsets, Some(modifiers));
    // Messages need the lines, and the map the names.
    options.strip = false;
    Ok(options)
}

fn lowerings() -> Lowerings {
    let mut late = LateRules::default();
    // `udiv` gives a remainder too, but of constants dxbc-spirv, DXVK's reader, makes the quotient.
    let native = {
        use Op::*;
        [Fma, Round, Ceil, Fract, FClamp, NClamp, Pow, Dot]
    };
    late.lacks = LateRules::definable().iter().copied().filter(|op| !native.contains(op)).collect();
    (late.fma, late.no_subtract, late.slow_divide, late.bit_fields) = (true, true, true, true);

    // An `x` register is an array of vectors, so any type lies in one as it is.
    let mut indexing = DynamicIndexing::default();
    (indexing.scratch, indexing.max_selects) = (Scratch::Typed, 2);

    // `ld_raw` and `store_raw` check the bounds of each word.
    let mut vectorize = VectorizeAccess::default();
    (vectorize.bounds, vectorize.masks) = (Bounds::EachWord, false);

    let mut all = Lowerings::default();
    (all.late_rules, all.dynamic_indexing, all.vectorize_access) =
        (Some(late), Some(indexing), Some(vectorize));
    all.io_slots = Some(Default::default());
    all.explicit_offsets.get_or_insert_default().clears_shared = true;
    all.tex_projector = Some(Default::default());
    all.matrices = Some(Default::default());
    // `f32tof16` rounds toward zero.
    all.narrow_types.get_or_insert_default().packing_truncates = true;
    all
}

/// The modifiers of the instructions that an operation becomes. Selection follows lanes by itself,
/// so only what can take more than a swizzle is given one.
fn takes(op: Op) -> Modifiers {
    use Op::*;
    let sources = Modifiers::SWIZZLE | Modifiers::FLOAT_NEGATE | Modifiers::FLOAT_ABS;
    match op {
        Copy | Select | FNeg | FAbs | FAdd | FSub | FMul | FDiv | Fma | Dot | Pow | Sin | Cos
        | Exp2 | Log2 | Sqrt | InverseSqrt | Round | RoundEven | Trunc | Floor | Ceil | Fract
        | FMin | FMax | FClamp | NMin | NMax | NClamp | Ddx | Ddy | DdxFine | DdyFine
        | DdxCoarse | DdyCoarse => sources | Modifiers::SATURATE,
        FEq | FNeU | FLt | FLe | FToS | FToU => sources,
        IAdd | ISub | IMul | SMin | SMax | SToF => Modifiers::SWIZZLE | Modifiers::INT_NEGATE,
        _ => Modifiers::empty(),
    }
}
