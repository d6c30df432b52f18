//! What the solver said of each rule, kept so that no build needs a solver.

use std::collections::BTreeMap;
use std::fmt;

use crate::RuleSet;

/// Why a rule is believed. Every rule is also tested on edge and random values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// It gives the same bits at every size, under the permissions that it lists.
    BitExact,
    /// It may change rounding, and is true of real numbers.
    OverReals,
    /// The solver has no theory for it, or ran out of time beyond the sizes listed here.
    Tested(String),
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BitExact => f.write_str("proved bit-exact"),
            Self::OverReals => f.write_str("proved over reals"),
            Self::Tested(sizes) if sizes.is_empty() => f.write_str("tested"),
            Self::Tested(sizes) => write!(f, "tested (proved at {sizes})"),
        }
    }
}

/// Evidence by the hash of a rule's text, so that a changed rule has none. It prints as a line for
/// each rule: the name, the hash and the evidence, with tabs between.
#[derive(Clone, Debug, Default)]
pub struct Verdicts(BTreeMap<String, (u64, Evidence)>);

/// FNV-1a, which is the same on every platform and in every version.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Verdicts {
    /// Reads what they print as. A line that cannot be read leaves its rule without a verdict.
    pub fn parse(text: &str) -> Self {
        let verdict = |line: &str| {
            let (name, rest) = line.split_once('\t')?;
            let (hash, evidence) = rest.split_once('\t')?;
            let sizes =
                evidence.strip_prefix("tested (proved at ").and_then(|rest| rest.strip_suffix(')'));
            let known = [
                Evidence::BitExact,
                Evidence::OverReals,
                Evidence::Tested(sizes.unwrap_or("").into()),
            ];
            let evidence = known.into_iter().find(|known| known.to_string() == evidence)?;
            Some((name.into(), (u64::from_str_radix(hash, 16).ok()?, evidence)))
        };
        Self(text.lines().filter_map(verdict).collect())
    }

    /// The evidence for a rule as it now reads.
    pub fn get(&self, set: &RuleSet, rule: usize) -> Option<&Evidence> {
        let (recorded, evidence) = self.0.get(set.name(rule))?;
        (*recorded == hash(set.text(rule))).then_some(evidence)
    }

    /// Records a verdict.
    pub fn insert(&mut self, set: &RuleSet, rule: usize, evidence: Evidence) {
        self.0.insert(set.name(rule).into(), (hash(set.text(rule)), evidence));
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(name, (hash, evidence))| writeln!(f, "{name}\t{hash:016x}\t{evidence}"))
    }
}
