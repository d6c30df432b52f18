//! `narrow-types`: numbers of 8 and 16 bits are held in words.
//!
//! ```text
//! %p: ptr<StorageBuffer, u8> = offset @data, %i, 4, 1        %p: ptr<StorageBuffer, u32> = offset @data, %i, 4, 0
//! %x = load %p                                         =>    %w = load %p
//! %y: u32 = uconvert %x                                      %x = ushr %w, 8
//!                                                            %y = iand %x, 255
//! ```
//!
//! A narrow number lies in the low bits of its word, and **the bits above it may hold anything**.
//! Only an instruction that would see them extends its operand, and the optimiser drops those
//! extensions that known bits make needless. A half is held as its bits, so moving it changes none.
//!
//! First `accesses` leaves buffers and shared memory with accesses of whole words, and casts.
//! Then `values` widens those casts along with all other code.

mod accesses;
mod boundaries;
mod halves;
mod integers;
mod operations;
mod types;
mod values;
mod words;

use lapidary_analysis::calls::instructions;
use lapidary_ir::grammar::{Decoration, FPRoundingMode};
use lapidary_ir::{Holds, Module, TypeKind};
use lapidary_options::lower::NarrowTypes;
use lapidary_pass::{Body, Form, Pass};

use super::emit::Job;

pub static PASS: Pass = Pass {
    name: "narrow-types",
    summary: "Hold numbers of 8 and 16 bits in words",
    establishes: Form::NO_NARROW_TYPES,
    is_wanted: |options| options.lower.narrow_types.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.narrow_types, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &NarrowTypes, job: &mut Job) {
    let kinds = [8, 16].map(|bits| TypeKind::Int { bits, signed: false });
    let declared = kinds.into_iter().chain([TypeKind::Float { bits: 16 }]);
    let declared = declared.filter_map(|kind| module.types.find(kind));
    let mut widths = options.widths() & declared.map(|ty| module.types.holds(ty)).collect();
    if widths.contains(Holds::FLOAT16) && !may_widen_halves(module, job) {
        widths -= Holds::FLOAT16;
    }
    if widths.is_empty() {
        return;
    }
    // Whatever is made of these types on the way is gone at the end.
    job.storage_only -= widths;
    if options.accesses {
        accesses::run(module, job, widths);
    }
    values::run(module, job, widths, options);
}

/// Halves are rounded to nearest and keep their denormals, so nothing may ask for another mode.
fn may_widen_halves(module: &Module, job: &mut Job) -> bool {
    let controls = job.floats.controls();
    let has_mode = (controls.toward_zero | controls.flush).has(16);
    let obstacle = instructions(module).find(|&inst| {
        let own = module.annotation_word(module.decorations(inst), Decoration::FPRoundingMode);
        module.types.holds(module[inst].ty).contains(Holds::FLOAT16)
            && (has_mode || own.is_some_and(|mode| mode != FPRoundingMode::RTE.0))
    });
    obstacle.inspect(|&inst| {
        job.keep(module, inst, "its halves are flushed or not rounded to nearest")
    });
    obstacle.is_none()
}
