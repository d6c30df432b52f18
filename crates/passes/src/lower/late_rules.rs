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

use std::sync::Arc;

use lapidary_ir::{Module, Op};
use lapidary_rules::{RuleSet, Target};

use super::emit::Job;
use super::expand;

/// The options of `late-rules`. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LateRules {
    /// Operations to write out by their definitions: any of [`Self::definable`], and `fsub` and
    /// `isub` if `no_subtract` is set. Any other that is left is reported.
    pub lacks: Vec<Op>,
    /// Fuse a multiplication and an addition, where both permit it.
    pub fma: bool,
    /// Subtract by adding a negated operand.
    pub no_subtract: bool,
    /// Multiply by a power of two with a shift.
    pub slow_multiply: bool,
    /// Divide by a power of two with shifts.
    pub slow_divide: bool,
    /// The caller's own late rules, which are tried first.
    #[doc(hidden)]
    pub rules: Vec<Arc<RuleSet>>,
}

impl LateRules {
    /// The operations that have a definition in simpler ones.
    pub fn definable() -> &'static [Op] {
        expand::DEFINED
    }

    /// For the barest machine with an `fma`, as `--lower late-rules` assumes.
    pub fn all() -> Self {
        let lacks = expand::DEFINED.iter().copied().filter(|&op| op != Op::Fma).collect();
        Self {
            lacks,
            fma: true,
            no_subtract: true,
            slow_multiply: true,
            slow_divide: true,
            rules: Vec::new(),
        }
    }

    /// [`Self::lacks`], by operation.
    pub(super) fn lacked(&self) -> [bool; Op::ALL.len()] {
        let mut lacked = [false; Op::ALL.len()];
        self.lacks.iter().for_each(|&op| lacked[op as usize] = true);
        lacked
    }

    pub(crate) fn target(&self) -> Target {
        let traits = [
            (self.fma, Target::FMA),
            (self.no_subtract, Target::NO_SUBTRACT),
            (self.slow_multiply, Target::SLOW_MULTIPLY),
            (self.slow_divide, Target::SLOW_DIVIDE),
        ];
        traits.into_iter().filter_map(|(has, it)| has.then_some(it)).collect()
    }
}

pub fn report_leftovers(module: &mut Module, options: &LateRules, job: &mut Job) {
    let lacks = options.lacked();
    for &inst in module.functions.values().flat_map(|function| &function.body) {
        let op = module[inst].op;
        if lacks[op as usize] || (options.no_subtract && matches!(op, Op::FSub | Op::ISub)) {
            job.keep(module, inst, "no definition or rule applies to it");
        }
    }
}
