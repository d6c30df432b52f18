//! `late-rules`: arithmetic takes the forms that one machine has.
//!
//! ```text
//! %m = fmul %a, %b
//! %s = fsub %m, %c    =>    %n = fneg %c
//!                           %s = fma %a, %b, %n
//! ```
//!
//! Operations that the machine lacks are written out (`expand.rs`) early, so that the optimiser
//! sees their parts. The rules of `late.rules` undo the general ones, so they run last.

use lapidary_ir::{Module, Op};
use lapidary_options::lower::LateRules;

use super::emit::Job;
use super::expand;
use lapidary_pass::{Body, Form, Pass, Role};

pub static PASS: Pass = Pass {
    name: "late-rules",
    summary: "Give arithmetic the forms that one machine has",
    establishes: Form::NATIVE_OPS,
    is_wanted: |options| options.lower.late_rules.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.late_rules, expand::run)
    }),
    ..Pass::LOWERING
};

/// Reports what neither a definition nor a rule could remove. It changes nothing, so it has the one
/// role for which the runner draws no fuel and keeps its analyses.
pub(crate) static LEFTOVERS: Pass = Pass {
    role: Role::Optimisation,
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.late_rules, report_leftovers)
    }),
    ..PASS
};

fn report_leftovers(module: &mut Module, options: &LateRules, job: &mut Job) {
    let lacks = options.lacked();
    for &inst in module.functions.values().flat_map(|function| &function.body) {
        let op = module[inst].op;
        if lacks[op as usize] || (options.no_subtract && matches!(op, Op::FSub | Op::ISub)) {
            job.keep(module, inst, "no definition or rule applies to it");
        }
    }
}
