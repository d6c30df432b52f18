//! Makes what HLSL compilers write legal for Vulkan.
//!
//! HLSL keeps textures, samplers and buffers in locals, statics, structs and parameters, and computes
//! operands that must be constants. This inlines every call and promotes those variables, letting
//! labels carry resources for the while. Then, for as long as [`leftovers`] finds something illegal,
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

use lapidary_ir::{Holds, Module};

pub use self::casts::has_casts;
pub use self::leftovers::holds_resources;
use super::{Outcome, flatten_descriptor_arrays, split_descriptors, trim_interfaces};
use crate::context::Context;
use crate::opt::*;
use crate::pipeline::Step::{self, Forward, Repeat, Run};
use crate::runner::{self, Pass, run_steps};
use crate::{Inline, Settings, non_uniform};
use lapidary_analysis::calls::instructions;

pub static PASS: Pass = Pass {
    name: "legalise-hlsl",
    summary: "Resolve the resources that HLSL keeps in variables and parameters",
    run: runner::Run::Effect(|module, settings| {
        run(module, settings)?;
        // spirv-opt does, since HLSL compilers list every variable for every entry point.
        if settings.preserve_interface { Ok(()) } else { trim_interfaces::run(module, settings) }
    }),
};

/// A round resolves one more level of structs or loops, and those nest no deeper than this.
const MAX_ROUNDS: usize = lapidary_ir::MAX_NESTING;

static INLINE: &[Step] =
    &[Run(&remove_dead_functions::PASS), Run(&inline::PASS), Run(&remove_dead_functions::PASS)];

/// None of these makes a `select`, or relies on the storage class of a pointer that may be cast.
static SIMPLIFY: &[Step] = &[
    Run(&localise_privates::PASS),
    Repeat(&[
        Run(&split_aggregates::PASS),
        Run(&promote_locals::PASS),
        Forward(&[&fold_constants::PASS, &forward_composites::PASS, &fold_branches::PASS]),
        Run(&remove_dead_code::PASS),
        Run(&propagate_constants::PASS),
    ]),
];

/// For a condition such as `x && false`.
static ALGEBRA: &[Step] =
    &[Forward(&[&fold_constants::PASS, &apply_rules::PASS, &fold_branches::PASS])];

/// For a constant in a table that stays in memory.
static MEMORY: &[Step] = &[Forward(&[
    &fold_constants::PASS,
    &forward_composites::PASS,
    &number_values::PASS,
    &combine_loads::PASS,
    &forward_stores::PASS,
])];

static TIDY: &[Step] = &[Run(&remove_dead_code::PASS), Run(&remove_dead_globals::PASS)];

pub fn run(module: &mut Module, settings: &Settings) -> Outcome {
    let own = own_settings(settings);
    inline(module, settings)?;
    descriptors::load_texel_images(module)?;
    for _ in 0..MAX_ROUNDS {
        apply(module, &own, SIMPLIFY)?;
        if !(casts::resolve(module)? | descriptors::resolve(module)? || remedy(module, &own)?) {
            break;
        }
    }
    interpolants::fix(module)?;
    if !variables::mistyped(module).is_empty() {
        apply(module, &own, &[Run(&forward_array_copies::PASS)])?;
        variables::retype(module)?;
    }
    let mut tidy = settings.clone();
    (tidy.fuel, tidy.disabled) = (None, Vec::new());
    apply(module, &tidy, TIDY)?;
    leftovers::check(module)?;
    split_descriptors::split_structs_of_resources(module, settings)?;
    flatten_descriptor_arrays::run(module, settings)?;
    non_uniform::spread_to_resources(module);
    counters::declare_first(module);
    counters::drop_strides(module);
    interlocks::place(module);
    stages::finish(module, settings)
}

/// Inlines every call that has a body, and gives each parameter the true type of its argument.
pub fn inline(module: &mut Module, settings: &Settings) -> Outcome {
    let own = own_settings(settings);
    calls::forget_qualifiers(module);
    apply(module, &own, INLINE)?;
    if calls::wrap_discards(module) {
        apply(module, &own, INLINE)?;
    }
    casts::resolve(module)?;
    calls::copy_cast_arguments(module)
}

/// Gives whether something is illegal, and another round may help.
fn remedy(module: &mut Module, own: &Settings) -> Outcome<bool> {
    Ok(!leftovers::find(module).is_empty()
        && (joins::resolve(module)
            || descriptors::index_values(module)?
            || shrinks(module, own)?
            || unroll::run(module, &context(module, own))?
            || descriptors::branch_on_indices(module)?
            || apply(module, own, ALGEBRA)? > 0
            || (!has_casts(module) && apply(module, own, MEMORY)? > 0)))
}

/// Simplifies again, since removing dead code may free a variable, and gives whether that helped.
fn shrinks(module: &mut Module, own: &Settings) -> Outcome<bool> {
    let before = instructions(module).count();
    apply(module, own, SIMPLIFY)?;
    Ok(instructions(module).count() < before)
}

/// What the user disables or limits is optimisation, which this is not.
fn own_settings(settings: &Settings) -> Settings {
    let mut own = Settings::default();
    (own.floats, own.opengl, own.verify) = (settings.floats, settings.opengl, settings.verify);
    own.inline = Inline::All;
    own
}

/// A context in which a resource is a value like any other.
fn context<'a>(module: &Module, settings: &'a Settings) -> Context<'a> {
    let mut cx = Context::new(module, settings);
    cx.not_selectable -= Holds::HANDLE | Holds::UNSIZED;
    cx
}

/// Gives how many rewrites the steps made.
fn apply(module: &mut Module, settings: &Settings, steps: &[Step]) -> Outcome<u64> {
    let mut cx = context(module, settings);
    run_steps(module, &mut cx, steps).map_err(|error| error.to_string())?;
    Ok(cx.report.rewrites)
}
