//! Rewrites arithmetic by the rules of `rules/*.rules`, and by the caller's own, which come first.
//!
//! ```text
//! %a = iadd %x, 1       =>    %b = iadd %x, 3
//! %b = iadd %a, 2
//! ```
//!
//! What a rule makes is simplified in turn. The built-in rules are tested for cycles. A caller's may
//! have some, so all rules draw on a budget that is linear in the size of the module.

use lapidary_ir::{Module, Op, Value};
use lapidary_rules::{Environment, Facts, FloatFacts, Host, IntFacts, RuleSet, Target};
use smallvec::SmallVec;

use crate::Settings;
use crate::context::Context;
use crate::runner::{Pass, Run};
use crate::sweep::{Concerns, Sweep};
use lapidary_analysis::outline::Outline;

pub static PASS: Pass = Pass {
    name: "apply-rules",
    summary: "Rewrite arithmetic by algebraic rules",
    run: Run::Forward(Concerns::APPLY_RULES),
};

/// How many rewrites one sweep may make for each value that the module came with.
const REWRITES_PER_VALUE: usize = 4;

pub struct Rules<'c> {
    sets: SmallVec<[(&'c RuleSet, Environment); 2]>,
    facts: Facts,
    budget: usize,
}

impl<'c> Rules<'c> {
    pub fn new(module: &Module, cx: &Context<'c>) -> Self {
        let (own, built_in, target): (SmallVec<[&RuleSet; 1]>, _, _) = match cx.late {
            Some(late) => (
                late.rules.iter().map(|set| &**set).collect(),
                &lapidary_algebra::LATE,
                late.target(),
            ),
            None => (
                cx.settings.rules.iter().map(|rules| &*rules.0).collect(),
                &lapidary_algebra::GENERAL,
                Target::empty(),
            ),
        };
        // The caller's rules make what the caller wants.
        let environment = Environment::new(module, cx.floats, target);
        let built_in = (built_in, environment.without(cx.foreign.traits));
        Self {
            sets: own.iter().map(|&set| (set, environment)).chain([built_in]).collect(),
            facts: Facts::new(cx.floats),
            // Inlining and unrolling may have made more work, but only a cycle makes it endless.
            budget: match own.is_empty() {
                true => usize::MAX,
                false => cx.original_size * REWRITES_PER_VALUE,
            },
        }
    }
}

/// Answers the matcher's questions.
struct Adviser<'a> {
    set: &'a RuleSet,
    settings: &'a Settings,
    outline: &'a Outline,
    facts: &'a mut Facts,
}

impl Host for Adviser<'_> {
    fn is_enabled(&self, rule: usize) -> bool {
        self.settings.disabled.iter().all(|name| name != self.set.name(rule))
    }

    fn is_used_once(&self, value: Value) -> bool {
        self.outline.uses(value) <= 1
    }

    fn int_facts(&mut self, module: &Module, value: Value) -> IntFacts {
        self.facts.int(module, value)
    }

    fn float_facts(&mut self, module: &Module, value: Value) -> FloatFacts {
        self.facts.float(module, value)
    }
}

impl Sweep<'_, '_> {
    #[inline]
    pub fn apply_rules(&mut self, inst: Value) -> Option<Value> {
        let op = self.module[inst].op;
        if !(Op::Construct..=Op::MatrixInverse).contains(&op)
            || !self.has_news(inst)
            || !op.is_arithmetic()
            || self.rules.budget == 0
        {
            return None;
        }
        let Rules { sets, facts, budget } = &mut self.rules;
        let (settings, outline) = (self.cx.settings, &self.outline);
        let (set, rewrite) = sets.iter().find_map(|&(set, ref environment)| {
            let mut adviser = Adviser { set, settings, outline, facts };
            Some((set, set.rewrite(self.module, inst, environment, &mut adviser)?))
        })?;
        *budget -= 1;
        self.cx.spend(&PASS, set.name(rewrite.rule), self.module, inst).then_some(())?;
        for new in rewrite.insts {
            self.emit_new(new, inst);
        }
        Some(self.module.resolved(rewrite.result))
    }

    /// Whether anything that a rule could look at has changed since an earlier sweep tried them all.
    /// A digest covers the instruction, and through those of its operands all that it is made of.
    #[inline]
    fn has_news(&mut self, inst: Value) -> bool {
        let (module, digests) = (&*self.module, &mut self.cx.rule_digests);
        let mix = |digest: u32, more: u32| (digest.rotate_left(5) ^ more).wrapping_mul(0x9e37_79b9);
        let own = (module[inst].op as u32) << 16 | u32::from(module[inst].flags.bits());
        let digest = module.operands(inst).iter().fold(own, |digest, &operand| {
            let is_shared = self.outline.uses(operand) > 1 && !module[operand].op.is_constant();
            mix(digest, digests[operand] ^ (operand.index() as u32 * 2 + u32::from(is_shared)))
        });
        std::mem::replace(&mut digests[inst], digest) != digest
    }
}
