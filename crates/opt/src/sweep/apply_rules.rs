//! Rewrites arithmetic by the rules of `rules/*.rules`, and by the caller's own, which come first.
//!
//! ```text
//! %a = iadd %x, 1       =>    %b = iadd %x, 3
//! %b = iadd %a, 2
//! ```
//!
//! What a rule makes is simplified in turn. The built-in rules are tested for cycles. A caller's may
//! have some, so all rules draw on a budget that is linear in the size of the module.

use lapidary_ir::{Module, Value};
use lapidary_options::lower::LateRules;
use lapidary_rules::{Environment, Facts, FloatFacts, Host, IntFacts, RuleSet, Target};
use smallvec::SmallVec;

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_analysis::body::BodyInfo;
use lapidary_pass::Context;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "apply-rules",
    summary: "Rewrite arithmetic by algebraic rules",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::APPLY_RULES);

/// How many rewrites one sweep may make for each value that the module came with.
const REWRITES_PER_VALUE: usize = 4;

/// The rules of `late-rules`, which take the place of the general ones in a sweep.
pub mod late {
    use super::*;

    pub static PASS: Pass = Pass {
        name: "late-rules",
        summary: "Rewrite arithmetic into the forms that one machine has",
        body: alone!(PART),
        ..Pass::OPTIMISATION
    };

    pub static PART: Part = Part(&PASS, Parts::APPLY_RULES.union(Parts::LATE_RULES));
}

pub struct Rules<'c> {
    pass: &'static Pass,
    sets: SmallVec<[(&'c RuleSet, Environment); 2]>,
    facts: Facts,
    budget: usize,
}

impl<'c> Rules<'c> {
    pub fn new(module: &Module, cx: &Context<'c>, are_late: bool) -> Self {
        let (options, machine) =
            (cx.options(), cx.options().lower.late_rules.as_ref().filter(|_| are_late));
        let environment =
            Environment::new(module, cx.floats, machine.map_or(Target::empty(), LateRules::target));
        // The caller's rules make what the caller wants, foreign or not.
        let mut sets: SmallVec<[_; 2]> = match machine {
            Some(machine) => machine.rules.iter().map(|set| (&**set, environment)).collect(),
            None => options.rules.iter().map(|rules| (&*rules.0, environment)).collect(),
        };
        // Inlining and unrolling may have made more work, but only a cycle makes it endless.
        let budget =
            if sets.is_empty() { usize::MAX } else { cx.original_size * REWRITES_PER_VALUE };
        let (pass, built_in) = match are_late {
            true => (&late::PASS, &lapidary_algebra::LATE),
            false => (&PASS, &lapidary_algebra::GENERAL),
        };
        sets.push((built_in, environment.without(cx.foreign.traits)));
        Self { pass, sets, facts: Facts::new(cx.floats), budget }
    }
}

/// Answers the matcher's questions.
struct Adviser<'a> {
    set: &'a RuleSet,
    disabled: &'a [String],
    info: &'a BodyInfo,
    facts: &'a mut Facts,
}

impl Host for Adviser<'_> {
    fn is_enabled(&self, rule: usize) -> bool {
        self.disabled.iter().all(|name| name != self.set.name(rule))
    }

    fn is_used_once(&self, value: Value) -> bool {
        self.info.uses(value) <= 1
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
        if self.rules.budget == 0 {
            return None;
        }
        let Rules { pass, sets, facts, budget } = &mut self.rules;
        let (disabled, info) = (&self.cx.options().disabled, &self.info);
        let (set, rewrite) = sets.iter().find_map(|&(set, ref environment)| {
            let mut adviser = Adviser { set, disabled, info, facts };
            Some((set, set.rewrite(self.module, inst, environment, &mut adviser)?))
        })?;
        *budget -= 1;
        self.cx.spend(pass, set.name(rewrite.rule), self.module, inst).then_some(())?;
        for new in rewrite.insts {
            self.emit_new(new, inst);
        }
        Some(self.module.resolved(rewrite.result))
    }
}
