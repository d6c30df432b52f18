//! Compares what two modules show to an application, a driver and the other stages.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use lapidary::Optimizer;
use lapidary::reflect::Reflection;

use crate::checks::drop_in::reflection::facts;
use crate::setting::Setting;

/// How many words of a long fact are quoted on each side of a difference.
const CONTEXT: usize = 4;

/// The first way in which our module's interface is not that of glslang's.
pub fn difference(theirs: &[u32], ours: &[u32]) -> Result<Option<String>> {
    // To need less of a device does no harm.
    let is_need = |fact: &String| fact.starts_with("capability") || fact.starts_with("extension");
    let [their_facts, our_facts] = [theirs, ours].map(|words| {
        BTreeSet::from_iter(facts(words).into_iter().filter(|fact| !fact.starts_with("has ")))
    });
    let lacking: Vec<_> = their_facts.difference(&our_facts).filter(|it| !is_need(it)).collect();
    let extra: Vec<_> = our_facts.difference(&their_facts).collect();
    // An entry point's list repeats each variable.
    let Some(first) = lacking.iter().chain(&extra).min_by_key(|it| it.contains(" lists ")) else {
        let [theirs, ours] = [reflect(theirs), reflect(ours)];
        // The check of validity lists the modules that the reader does not take.
        let Ok(theirs) = theirs else { return Ok(None) };
        let [theirs, ours] = [theirs, ours?].map(|it| format!("{it:?}"));
        return Ok((theirs != ours).then(|| contrast(&theirs, &ours)));
    };
    let shared = |other: &&&String| first.split(' ').filter(|it| other.contains(it)).count();
    let is_alike = |other: &&&String| other.split('(').next() == first.split('(').next();
    let counterpart = extra.iter().filter(is_alike).max_by_key(shared);
    Ok(Some(match counterpart {
        _ if extra.contains(first) => format!("only we have {}\n{first}", excerpt(first, 0)),
        Some(ours) => contrast(first, ours),
        None => format!("only glslang has {}\n{first}", excerpt(first, 0)),
    }))
}

fn reflect(words: &[u32]) -> Result<Reflection> {
    let mut options = Setting::O0.options();
    options.reflect = true;
    Optimizer::new(options).run(words)?.reflection.context("there is no reflection")
}

/// Quotes two texts where they first differ.
fn contrast(theirs: &str, ours: &str) -> String {
    let same = theirs.split(' ').zip(ours.split(' ')).take_while(|(a, b)| a == b).count();
    format!(
        "glslang has {}, and we have {}\n{theirs}\n{ours}",
        excerpt(theirs, same),
        excerpt(ours, same)
    )
}

fn excerpt(text: &str, word: usize) -> String {
    let words = text.split(' ').take(word + CONTEXT).skip(word.saturating_sub(CONTEXT / 2));
    format!("`{}`", words.collect::<Vec<_>>().join(" "))
}
