//! Algebraic rules, built in or the caller's own. `docs/rules.md` teaches their language.

use std::sync::Arc;

use lapidary_rules::RuleSet;

use super::lower::LateRules;

/// How many instances of its pattern [`Rules::check`] tries a rule on.
const TRIALS: usize = 20_000;

/// A compiled file of rules, for [`Options::rules`](crate::Options::rules). It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Rules(#[doc(hidden)] pub Arc<RuleSet>);

/// What is wrong with the text of a rule, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
#[non_exhaustive]
pub struct RulesError {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

/// A rule that [`Options`](crate::Options) can name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Its name, such as `iadd-zero`.
    pub name: String,
    /// Its pattern, replacement and conditions.
    pub text: String,
    /// Why it is believed: `proved bit-exact`, `proved over reals`, `tested` with the sizes at which
    /// it was proved, or `unproved`.
    pub evidence: String,
}

/// What came of trying a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleCheck {
    /// It rewrote so many instances, and each kept its value.
    Passed(usize),
    /// No instance met its conditions, so nothing is known.
    NeverApplied,
    /// It changed a value, as this counterexample shows.
    Wrong(String),
}

impl Rules {
    /// Compiles the text of a `.rules` file.
    pub fn parse(text: &str) -> Result<Self, RulesError> {
        match RuleSet::compile(text) {
            Ok(set) => Ok(Self(Arc::new(set))),
            Err(lapidary_rules::Error { line, column, message, .. }) => {
                Err(RulesError { line, column, message })
            }
        }
    }

    /// Makes these late rules, which that lowering tries before its own.
    pub fn add_to(&self, late: &mut LateRules) {
        late.rules.push(self.0.clone());
    }

    /// These rules, in order.
    pub fn list(&self) -> impl Iterator<Item = RuleInfo> {
        describe((0..self.0.rules.len()).map(|rule| (&*self.0, rule)))
    }

    /// Tries each rule on edge and random values, through the matcher that the optimiser uses.
    pub fn check(&self) -> impl Iterator<Item = (&str, RuleCheck)> {
        (0..self.0.rules.len()).map(|rule| {
            let outcome = match lapidary_rules::test(&self.0, rule, TRIALS) {
                Ok(0) => RuleCheck::NeverApplied,
                Ok(count) => RuleCheck::Passed(count),
                Err(counterexample) => RuleCheck::Wrong(counterexample.to_string()),
            };
            (self.0.name(rule), outcome)
        })
    }
}

/// Every built-in rule.
pub fn rules() -> impl Iterator<Item = RuleInfo> {
    describe(lapidary_algebra::rules())
}

fn describe<'a>(
    rules: impl Iterator<Item = (&'a RuleSet, usize)>,
) -> impl Iterator<Item = RuleInfo> {
    let verdicts = lapidary_algebra::verdicts();
    rules.map(move |(set, rule)| RuleInfo {
        name: set.name(rule).into(),
        text: set.text(rule).into(),
        evidence: verdicts.get(set, rule).map_or("unproved".into(), ToString::to_string),
    })
}
