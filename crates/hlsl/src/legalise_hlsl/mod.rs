//! Makes what HLSL compilers write legal for Vulkan.
//!
//! HLSL keeps textures, samplers and buffers in locals, statics, structs and parameters, and computes
//! operands that must be constants. This inlines every call and promotes those variables, letting
//! labels carry resources for the while. Then, for as long as `leftovers.rs` finds something illegal,
//! it applies the mildest remedy that changes anything, and folds again. If none does, the choice is
//! made at run time, and the module is refused.

mod calls;
mod casts;
mod counters;
mod descriptors;
mod interlocks;
pub(super) mod interpolants;
mod joins;
mod leftovers;
mod stages;
mod unroll;
mod variables;

use std::sync::LazyLock;

use lapidary_edit::non_uniform;
use lapidary_opt::pipeline::MAX_ROUNDS;
use lapidary_opt::*;
use lapidary_options::{Inline, Level, Options};
use lapidary_pass::Step::{self, All, FirstOf, Rounds, Run, Shrinking, Then, When, While, With};
use lapidary_pass::{Body, Mode, Pass};

pub use self::casts::has_casts;
pub use self::leftovers::holds_resources;
use crate::{fix_interpolants, flatten_descriptor_arrays, split_descriptors, trim_interfaces};

pub static PASS: Pass = Pass {
    name: "legalise-hlsl",
    summary: "Resolve the resources that HLSL keeps in variables and parameters",
    body: Body::Steps(&[
        All(LEGALISE),
        // spirv-opt does, since HLSL compilers list every variable for every entry point.
        When(|_, cx| !cx.options().preserve_interface, &[Run(&trim_interfaces::PASS)]),
    ]),
    ..Pass::PREPARATION
};

/// A step that only the legaliser takes. Its expression gives whether it changed anything.
macro_rules! step {
    ($name:literal, |$module:ident, $cx:pat_param| $changed:expr) => {
        Run(&Pass {
            name: concat!("legalise-hlsl: ", $name),
            body: Body::Function(|$module, cx| {
                let $cx = &mut *cx;
                let has_changed: bool = $changed;
                cx.note_progress(has_changed);
                Ok(())
            }),
            ..Pass::PREPARATION
        })
    };
}

pub(crate) static LEGALISE: &[Step] = &[
    All(INLINE),
    step!("texel images", |module, _| descriptors::load_texel_images(module).map(|()| true)?),
    // A round resolves one more level of structs or loops, and those nest no deeper than this.
    While(
        lapidary_ir::MAX_NESTING,
        &[
            All(SIMPLIFY),
            FirstOf(&[
                step!("casts", |module, _| casts::resolve(module)? | descriptors::resolve(module)?),
                When(|module, _| !leftovers::find(module).is_empty(), &[FirstOf(REMEDIES)]),
            ]),
        ],
    ),
    Run(&fix_interpolants::PASS),
    With(legalising, &[Run(&forward_array_copies::PASS)]),
    Then(
        &[step!("find mistyped variables", |module, _| !variables::mistyped(module).is_empty())],
        &[step!("retype variables", |module, _| variables::retype(module).map(|()| true)?)],
    ),
    With(
        |mode| mode.resources_are_values = true,
        &[Run(&remove_dead_code::PASS), Run(&remove_dead_globals::PASS)],
    ),
    step!("structs of resources", |module, cx| {
        leftovers::check(module)?;
        split_descriptors::split_structs_of_resources(module, cx)?;
        true
    }),
    Run(&flatten_descriptor_arrays::PASS),
    step!("finish", |module, cx| {
        non_uniform::spread_to_resources(module);
        counters::declare_first(module);
        counters::drop_strides(module);
        interlocks::place(module);
        stages::finish(module, cx)?;
        true
    }),
];

/// Inlines every call that has a body, and gives each parameter the true type of its argument.
pub(crate) static INLINE: &[Step] = &[
    step!("qualifiers", |module, _| {
        calls::forget_qualifiers(module);
        true
    }),
    With(legalising, &[Run(&inline_all::PASS)]),
    Then(
        &[step!("discards", |module, _| calls::wrap_discards(module))],
        &[With(legalising, &[Run(&inline_all::PASS)])],
    ),
    step!("arguments", |module, _| {
        casts::resolve(module)?;
        calls::copy_cast_arguments(module)?;
        true
    }),
];

/// None of these makes a `select`, or relies on the storage class of a pointer that may be cast.
static SIMPLIFY: &[Step] = &[With(
    legalising,
    &[
        Run(&localise_privates::PASS),
        Rounds(
            MAX_ROUNDS,
            &[
                Run(&split_aggregates::PASS),
                Run(&promote_locals::PASS),
                sweep![fold_branches, fold_constants, forward_composites],
                Run(&remove_dead_code::PASS),
                Run(&propagate_constants::PASS),
            ],
        ),
    ],
)];

/// What may get rid of something illegal, from the mildest on.
static REMEDIES: &[Step] = &[
    step!("joins", |module, _| joins::resolve(module)),
    step!("indexed values", |module, _| descriptors::index_values(module)?),
    // Removing dead code may have freed a variable.
    Shrinking(SIMPLIFY),
    With(legalising, &[step!("loops", |module, cx| unroll::run(module, cx)?)]),
    step!("indices", |module, _| descriptors::branch_on_indices(module)?),
    // For a condition such as `x && false`.
    With(legalising, &[sweep![fold_branches, fold_constants, apply_rules]]),
    // For a constant in a table that stays in memory.
    When(
        |module, _| !has_casts(module),
        &[With(
            legalising,
            &[sweep![
                fold_constants,
                forward_composites,
                number_values,
                combine_loads,
                forward_stores
            ]],
        )],
    ),
];

/// What the caller preserves or limits concerns optimisation, which this is not.
fn legalising(mode: &mut Mode) {
    static DEFAULTS: LazyLock<Options> = LazyLock::new(Options::default);
    *mode = Mode {
        options: &DEFAULTS,
        level: Level::Speed,
        inline: Inline::All,
        resources_are_values: true,
    };
}
