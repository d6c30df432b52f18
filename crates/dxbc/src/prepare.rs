//! Describes the machine to the lowering toolkit, and has that do its work.

use lapidary_ir::{Module, Op};
use lapidary_passes::lower::{
    Bounds, DynamicIndexing, Folded, Kept, LateRules, Lowerings, Modifiers, Scratch, SourceMods,
    VectorizeAccess,
};
use lapidary_passes::{Inline, Level, Settings};

use crate::{Error, Options, select};

pub struct Prepared {
    pub code: Folded,
    /// The keys of `spec` that name no constant.
    pub unknown_spec: Vec<String>,
    /// What the lowerings left, with the reasons.
    pub kept: Vec<Kept>,
}

/// Leaves one entry point with all that it calls inlined.
pub fn lower(
    mut module: Module,
    settings: &Settings,
    options: &Options,
) -> Result<Prepared, Error> {
    if settings.level == Level::None || settings.passes.is_some() {
        return Err(Error::Options(
            "bytecode is made at -O or -Os, and not at -O0 or by --passes".into(),
        ));
    }
    keep_entry(&mut module, options.entry.as_deref())?;
    // There is no point in optimising for a stage that will be refused.
    select::stage_of(module.entry_points[0].model)?;

    let mut settings = settings.clone();
    let tex_offsets = settings.lower.tex_offsets.take();
    (settings.inline, settings.freeze_spec_constants, settings.lower) =
        (Inline::All, true, lowerings());
    settings.lower.tex_offsets = tex_offsets;
    // Messages need the lines, and the map the names.
    settings.strip = false;
    let report = lapidary_passes::run(&mut module, &settings)?;
    let unknown_spec = report.unknown_spec.iter().map(|&key| key.into()).collect();

    let mut mods = SourceMods::default();
    (mods.takes, mods.wide) = (takes, false);
    if !options.source_modifiers {
        mods.modifiers = Modifiers::SWIZZLE;
    }
    Ok(Prepared { code: Folded::new(module, &mods), unknown_spec, kept: report.kept })
}

fn keep_entry(module: &mut Module, name: Option<&str>) -> Result<(), Error> {
    let all: Vec<_> = module.entry_points.iter().map(|entry| format!("`{}`", entry.name)).collect();
    module.entry_points.retain(|entry| name.is_none_or(|name| entry.name == name));
    let all = all.join(", ");
    Err(Error::Entry(match (module.entry_points.len(), name) {
        (1, _) => return Ok(()),
        _ if all.is_empty() => "the module has no entry point".into(),
        (0, Some(name)) => format!("there is no entry point `{name}`, only {all}"),
        (_, Some(name)) => format!("several entry points are named `{name}`"),
        (_, None) => format!("choose one of the entry points {all}"),
    }))
}

fn lowerings() -> Lowerings {
    let mut late = LateRules::default();
    let native = {
        use Op::*;
        [UMod, Fma, Round, Ceil, Fract, FClamp, NClamp, Pow, Dot]
    };
    late.lacks = LateRules::definable().iter().copied().filter(|op| !native.contains(op)).collect();
    (late.fma, late.no_subtract, late.slow_divide) = (true, true, true);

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
    all.explicit_offsets = Some(Default::default());
    all.tex_projector = Some(Default::default());
    all.matrices = Some(Default::default());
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
