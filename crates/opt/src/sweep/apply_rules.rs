//! Rewrites arithmetic by the rules of `rules/*.rules`, and by the caller's own, which come first.
//!
//! ```text
//! %a = iadd %x, 1       =>    %b = iadd %x, 3
//! %b = iadd %a, 2
//! ```
//!
//! What a rule makes is simplified in turn. The built-in rules are tested for cycles. A caller's may
//! have some, so all rules draw on a budget that is linear in the size of the module.

use lapidary_ir::{Family, Module, Op, Table, Value};
use lapidary_options::lower::LateRules;
use lapidary_rules::{Environment, Facts, FloatFacts, Host, IntFacts, RuleSet, Target};
use smallvec::SmallVec;

use super::Sweep;
use super::part::{Hooks, Part, alone, ops};
use lapidary_analysis::body::BodyInfo;
use lapidary_pass::Context;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "apply-rules",
    summary: "Rewrite arithmetic by algebraic rules",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part =
    Part::on_instructions(&PASS, ops!(|op| is_matched(op)), |sweep, inst| sweep.apply_rules(inst));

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

    pub static PART: Part = Part { pass: &PASS, ..super::PART }.and(Hooks::LATE_RULES);
}

/// A rule matches arithmetic, and looks through what moves lanes.
const fn is_matched(op: Op) -> bool {
    op.is_arithmetic() || matches!(op.family(), Family::Composite)
}

/// What each instruction was made of when the general rules were last tried on it.
struct Digests(Table<u32>);

pub struct Rules<'c> {
    pass: &'static Pass,
    sets: SmallVec<[(&'c RuleSet, Environment); 2]>,
    facts: Facts,
    budget: usize,
    digests: Box<Digests>,
}

impl<'c> Rules<'c> {
    pub fn new(module: &Module, cx: &mut Context<'c>, are_late: bool) -> Self {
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
        let digests = cx
            .take_cache()
            .filter(|_| !are_late)
            .unwrap_or_else(|| Box::new(Digests(module.table())));
        Self { pass, sets, facts: Facts::new(cx.floats), budget, digests }
    }

    /// Keeps the digests for the next sweep.
    pub fn finish(self, cx: &mut Context) {
        if std::ptr::eq(self.pass, &PASS) {
            cx.keep_cache(self.digests);
        }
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
        let op = self.module[inst].op;
        if !self.has_changed(inst) || !op.is_arithmetic() || self.rules.budget == 0 {
            return None;
        }
        let Rules { pass, sets, facts, budget, .. } = &mut self.rules;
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

    /// Whether anything that a rule could look at has changed since an earlier sweep tried them all.
    /// A digest covers the instruction, and through those of its operands all that it is made of.
    #[inline]
    fn has_changed(&mut self, inst: Value) -> bool {
        let (module, digests) = (&*self.module, &mut self.rules.digests.0);
        let mix = |digest: u32, more: u32| (digest.rotate_left(5) ^ more).wrapping_mul(0x9e37_79b9);
        let own = (module[inst].op as u32) << 16 | u32::from(module[inst].flags.bits());
        let digest = module.operands(inst).iter().fold(own, |digest, &operand| {
            let is_shared = self.info.uses(operand) > 1 && !module[operand].op.is_constant();
            mix(digest, digests[operand] ^ (operand.index() as u32 * 2 + u32::from(is_shared)))
        });
        std::mem::replace(&mut digests[inst], digest) != digest
    }
}
