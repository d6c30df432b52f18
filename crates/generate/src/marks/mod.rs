//! Generated programs that show whether marks survive: `NonUniform`, `RelaxedPrecision` and the
//! permissions of floats.
//!
//! A program does the same work on the same inputs in several *variants*, which differ only in their
//! marks, and each variant has a buffer for its results. That invites every kind of merging. Whatever
//! the passes make of it, all that feeds a variant's buffer must still have that variant's marks.

mod program;
mod slice;

use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Flags, Module, Op, Value, text};

use self::program::{DESCRIPTORS, VARIANTS};
use self::slice::Slicer;
use crate::Optimiser;
use crate::configuration::{Configuration, flags_of};

/// Optimises the program of this seed in several ways. The error is a file test that goes wrong.
pub fn check(seed: u64, optimise: Optimiser) -> Result<(), String> {
    let source = program::text(seed);
    let program = text::parse(&source).map_err(|error| format!("{error}\n{source}"))?;
    judge(&program).map_err(|cause| format!("as it is generated, {cause}\n{source}"))?;
    for Configuration { mut options, .. } in Configuration::all(seed) {
        // The judge knows a buffer by its accesses, and those that are lowered have no types.
        (options.lower.explicit_offsets, options.lower.buffer_views) = (None, false);
        (options.lower.vectorize_access, options.lower.late_rules) = (None, None);
        // Nor can it tell apart the values that take turns in one register.
        options.lower.leave_ssa = false;
        let mut module = program.clone();
        optimise(&mut module, &options)?;
        let words = lapidary_spirv::write(&module).map_err(|error| error.to_string())?;
        let module = lapidary_spirv::read(&words).map_err(|error| error.to_string())?.module;
        judge(&module).map_err(|cause| {
            let (flags, after) = (flags_of(&options), text::print(&module));
            format!("; run: {flags}\n; seed {seed}: {cause}\n{source}; expect:\n{after}")
        })?;
    }
    Ok(())
}

fn binding(module: &Module, variable: Value) -> Option<u32> {
    module.annotation_word(module.decorations(variable), lapidary_ir::grammar::Decoration::Binding)
}

fn judge(module: &Module) -> Result<(), String> {
    let (slicer, floats) = (Slicer::new(module), FloatEnv::new(module, Mode::Default));
    for (number, variant) in (0..).zip(VARIANTS) {
        for value in slicer.feeding(|buffer| binding(module, buffer) == Some(number)) {
            let (op, is_relaxed) = (module[value].op, module[value].flags.contains(Flags::RELAXED));
            let computes = op.is_arithmetic() && !op.moves();
            let fault = match variant.is_relaxed {
                false if is_relaxed => "has become relaxed",
                true if computes && !is_relaxed => "is no longer relaxed",
                _ if computes
                    && !variant.permissions.contains(floats.permissions(module, value)) =>
                {
                    "has gained permissions"
                }
                _ => continue,
            };
            return Err(format!("a `{}` that feeds binding {number} {fault}", op.name()));
        }
    }
    for &inst in module.functions.values().flat_map(|function| &function.body) {
        if let (Op::Access, &[base, index, ..]) = (module[inst].op, module.operands(inst))
            && binding(module, base) == Some(DESCRIPTORS)
            && !module[index].op.is_constant()
            && ![inst, index].into_iter().any(|value| module.is_non_uniform(value))
        {
            return Err(format!(
                "an index of descriptors, a `{}`, has lost its mark",
                module[index].op.name()
            ));
        }
    }
    Ok(())
}
