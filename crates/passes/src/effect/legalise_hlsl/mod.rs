//! Makes what HLSL compilers write legal for Vulkan.
//!
//! HLSL keeps textures, samplers and buffers in locals, statics, structs and parameters. This
//! inlines every call and promotes those variables, letting labels carry resources for the while.
//! Folding and unrolling then leave each such label with one resource, and [`joins`] names that in
//! its place. If the choice is made at run time no legal module exists, and [`leftovers`] says so.

mod interpolants;
mod joins;
mod leftovers;

use lapidary_ir::{Holds, Module};

pub use self::leftovers::holds_resources;
use super::{Outcome, fix_storage_classes, flatten_descriptor_arrays, trim_interfaces};
use crate::context::Context;
use crate::opt::*;
use crate::pipeline::Step::{self, Forward, Repeat, Run};
use crate::runner::{self, Pass, run_steps};
use crate::{Inline, Settings};

pub static PASS: Pass = Pass {
    name: "legalise-hlsl",
    summary: "Resolve the resources that HLSL keeps in variables and parameters",
    run: runner::Run::Effect(|module, settings| {
        run(module, settings)?;
        // spirv-opt does, since HLSL compilers list every variable for every entry point.
        if settings.preserve_interface { Ok(()) } else { trim_interfaces::run(module, settings) }
    }),
};

/// Each round resolves resources that were reached through those of the round before.
const MAX_ROUNDS: usize = 16;

static INLINE: &[Step] =
    &[Run(&remove_dead_functions::PASS), Run(&inline::PASS), Run(&remove_dead_functions::PASS)];

/// None of these makes a `select`, or moves an access.
static SIMPLIFY: &[Step] = &[
    Run(&localise_privates::PASS),
    Repeat(&[
        Run(&split_aggregates::PASS),
        Run(&promote_locals::PASS),
        Forward(&[
            &fold_constants::PASS,
            &forward_composites::PASS,
            &number_values::PASS,
            &fold_branches::PASS,
        ]),
        Run(&remove_dead_code::PASS),
        Run(&propagate_constants::PASS),
    ]),
];

static UNSTICK: &[Step] = &[Run(&forward_array_copies::PASS), Run(&unroll_loops::PASS)];

static TIDY: &[Step] = &[Run(&remove_dead_code::PASS), Run(&remove_dead_globals::PASS)];

pub fn run(module: &mut Module, settings: &Settings) -> Outcome {
    fix_storage_classes::run(module, settings)?;
    let Settings { floats, opengl, verify, .. } = *settings;
    let own = Settings { inline: Inline::All, floats, opengl, verify, ..Settings::default() };
    apply(module, &own, INLINE)?;
    for _ in 0..MAX_ROUNDS {
        apply(module, &own, SIMPLIFY)?;
        if leftovers::check(module).is_ok()
            || !(joins::resolve(module) || apply(module, &own, UNSTICK)? > 0)
        {
            break;
        }
    }
    interpolants::fix(module)?;
    apply(module, &Settings { fuel: None, ..settings.clone() }, TIDY)?;
    leftovers::check(module)?;
    flatten_descriptor_arrays::run(module, settings)
}

/// Runs steps as if a resource were a value like any other, and gives how many rewrites they made.
fn apply(module: &mut Module, settings: &Settings, steps: &[Step]) -> Outcome<u64> {
    let mut cx = Context::new(module, settings);
    cx.delicate -= Holds::HANDLE;
    // Legality is worth any loop that may be unrolled at all.
    cx.original_size = cx.original_size.max(1 << 16);
    run_steps(module, &mut cx, steps).map_err(|error| error.to_string())?;
    Ok(cx.report.rewrites)
}
