//! What must be true of the built-in rules as a whole.

use std::collections::BTreeSet;

use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Module, Value};
use lapidary_rules::{Environment, Evidence, Facts, FloatFacts, Host, IntFacts, RuleSet, Target};

#[test]
fn every_rule_fires_and_is_right_on_edge_and_random_values() {
    let failure = |(set, rule): (&RuleSet, usize)| {
        let outcome = match lapidary_rules::test(set, rule, 300) {
            Ok(..20) => lapidary_rules::test(set, rule, 20_000),
            outcome => outcome,
        };
        match outcome {
            Ok(0) => Some(format!("{}: it never applied\n", set.name(rule))),
            Ok(_) => None,
            Err(counterexample) => Some(format!("{}: {counterexample}\n", set.name(rule))),
        }
    };
    let failures: String = lapidary_algebra::rules().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_rule_has_a_verdict_and_most_are_proved() {
    let (verdicts, mut tested) = (lapidary_algebra::verdicts(), 0);
    for (set, rule) in lapidary_algebra::rules() {
        let verdict = verdicts.get(set, rule);
        assert!(verdict.is_some(), "`{}` has no verdict: run `cargo xtask prove`", set.name(rule));
        tested += usize::from(matches!(verdict, Some(Evidence::Tested(_))));
    }
    assert!(tested * 10 <= lapidary_algebra::rules().count(), "{tested} rules are only tested");
}

#[test]
fn the_tables_fit_64_kb() {
    assert!(lapidary_algebra::GENERAL.size() + lapidary_algebra::LATE.size() <= 64_000);
}

#[test]
fn a_name_means_one_rule_or_pass() {
    let mut names: BTreeSet<_> = lapidary_passes::all().map(|pass| pass.name).collect();
    for (set, rule) in lapidary_algebra::rules() {
        assert!(names.insert(set.name(rule)), "{}", set.name(rule));
    }
}

/// Lets as many rules fire as can.
struct Eager(Facts);

impl Host for Eager {
    fn is_enabled(&self, _: usize) -> bool {
        true
    }

    fn is_used_once(&self, _: Value) -> bool {
        true
    }

    fn int_facts(&mut self, module: &Module, value: Value) -> IntFacts {
        self.0.int(module, value)
    }

    fn float_facts(&mut self, module: &Module, value: Value) -> FloatFacts {
        self.0.float(module, value)
    }
}

/// Rewrites instances of a rule's pattern with the whole set, and says whether that always ended.
fn settles(set: &RuleSet, rule: usize) -> bool {
    let mut settled = true;
    lapidary_rules::instances(set, rule, 60, |module, insts| {
        let floats = FloatEnv::new(module, Mode::Fast);
        let (env, mut host) =
            (Environment::new(module, floats, Target::all()), Eager(Facts::new(floats)));
        let (mut pending, mut rewrites): (Vec<_>, _) = (insts.iter().rev().copied().collect(), 0);
        while let Some(inst) = pending.pop().filter(|_| settled) {
            module.resolve(inst);
            if let Some(rewrite) = set.rewrite(module, inst, &env, &mut host) {
                module.replace(inst, rewrite.result);
                pending.extend(rewrite.insts.iter().rev());
                rewrites += 1;
                settled = rewrites < 16;
            }
        }
    });
    settled
}

#[test]
fn no_rules_undo_each_other() {
    let cycles: Vec<_> = lapidary_algebra::rules()
        .filter(|&(set, rule)| !settles(set, rule))
        .map(|(set, rule)| set.name(rule))
        .collect();
    assert!(cycles.is_empty(), "{cycles:?}");
    let cycle =
        RuleSet::compile("a: iadd(x, x) => imul(x, 2)\nb: imul(x, 2) => iadd(x, x)").unwrap();
    assert!(!settles(&cycle, 0));
}
