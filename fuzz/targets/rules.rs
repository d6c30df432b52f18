//! The compiler of rules. What it accepts must be tried without a panic, and rewrite to valid IR.

#![no_main]

use std::sync::LazyLock;

use lapidary::ir::Module;
use lapidary::{Optimizer, Rules};
use lapidary_generate::Program;
use lapidary_rules::RuleSet;
use libfuzzer_sys::fuzz_target;

const TRIALS: usize = 8;

static PROGRAMS: LazyLock<Vec<Module>> =
    LazyLock::new(|| (0..16).map(|seed| Program::new(seed).module).collect());

fuzz_target!(|text: &str| {
    let Ok(rules) = Rules::parse(text) else { return };
    let set = RuleSet::compile(text).expect("it has just compiled");
    (0..rules.list().count()).for_each(|rule| _ = lapidary_rules::test(&set, rule, TRIALS));
    let mut options = lapidary_fuzz::strict();
    options.rules.push(rules);
    let module = PROGRAMS[text.len() % PROGRAMS.len()].clone();
    lapidary_fuzz::judge(Optimizer::new(options).lower_module(module));
});
