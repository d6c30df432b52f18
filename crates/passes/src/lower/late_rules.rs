//! `late-rules`: arithmetic takes the forms that one machine has.
//!
//! ```text
//! %m = fmul %a, %b
//! %s = fsub %m, %c    =>    %n = fneg %c
//!                           %s = fma %a, %b, %n
//! ```
//!
//! Operations that the machine lacks are [written out](super::expand) early, so that the optimiser
//! sees their parts. The rules of `rules/late.rules` undo the general ones, so they run last.

use lapidary_ir::{Module, Op};
use lapidary_options::lower::LateRules;

use super::emit::Job;

pub fn report_leftovers(module: &mut Module, options: &LateRules, job: &mut Job) {
    let lacks = options.lacked();
    for &inst in module.functions.values().flat_map(|function| &function.body) {
        let op = module[inst].op;
        if lacks[op as usize] || (options.no_subtract && matches!(op, Op::FSub | Op::ISub)) {
            job.keep(module, inst, "no definition or rule applies to it");
        }
    }
}
