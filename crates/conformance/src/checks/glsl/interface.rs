//! Compares what two modules show to an application, a driver and the other stages.

use std::collections::BTreeSet;
use std::fmt::Debug;

use anyhow::{Context, Result};
use lapidary::Optimizer;
use lapidary_grammar::{Capability, EnumKind, Opcode, instructions};

use crate::checks::drop_in::reflection::facts;
use crate::setting::Setting;

/// How many words of a long fact are quoted on each side of a difference.
const CONTEXT: usize = 4;

/// The first way in which our module's interface is not that of glslang's.
pub fn difference(theirs: &[u32], ours: &[u32]) -> Result<Option<String>> {
    let declared = |words| facts(words).into_iter().filter(|it| !it.starts_with("has ")).collect();
    let mut their_facts: BTreeSet<_> = declared(theirs);
    their_facts.extend(capabilities(theirs).iter().map(|it| format!("capability {it}")));
    let found = first_difference(their_facts, declared(ours));
    // The check of validity lists the modules that the reader does not take.
    Ok(match (found, reflect(theirs)) {
        (None, Ok(theirs)) => first_difference(theirs, reflect(ours)?),
        (found, _) => found,
    })
}

/// Those that a module declares, and those that they imply.
fn capabilities(words: &[u32]) -> Vec<Capability> {
    let declarations = instructions(words).filter(|it| it.1 == Opcode::Capability);
    let (mut due, mut all) =
        (Vec::from_iter(declarations.map(|it| Capability(it.2[0]))), Vec::new());
    while let Some(capability) = due.pop() {
        let requirement =
            EnumKind::Capability.enumerant(capability.0).and_then(|it| it.requirement());
        due.extend(requirement.into_iter().flat_map(|it| it.capabilities));
        all.push(capability);
    }
    all
}

fn first_difference(theirs: BTreeSet<String>, ours: BTreeSet<String>) -> Option<String> {
    // To need less of a device does no harm.
    let is_need = |fact: &String| fact.starts_with("capability") || fact.starts_with("extension");
    let lacking = theirs.difference(&ours).filter(|it| !is_need(it));
    let extra: Vec<_> = ours.difference(&theirs).collect();
    // An entry point's list repeats each variable.
    let first = lacking.chain(extra.iter().copied()).min_by_key(|it| it.contains(" lists "))?;
    let shared = |other: &&&String| first.split(' ').filter(|it| other.contains(it)).count();
    let is_alike = |other: &&&String| other.split(' ').next() == first.split(' ').next();
    Some(match extra.iter().filter(is_alike).max_by_key(shared) {
        _ if extra.contains(&first) => format!("only we have {}\n{first}", excerpt(first, 0)),
        Some(ours) => contrast(first, ours),
        None => format!("only glslang has {}\n{first}", excerpt(first, 0)),
    })
}

/// What `reflect` says, in no order.
fn reflect(words: &[u32]) -> Result<BTreeSet<String>> {
    let mut options = Setting::O0.options();
    options.reflect = true;
    let mut all = Optimizer::new(options).run(words)?.reflection.context("no reflection")?;
    for entry in &mut all.entry_points {
        entry.inputs.sort_by(|a, b| a.name.cmp(&b.name));
        entry.outputs.sort_by(|a, b| a.name.cmp(&b.name));
    }
    fn shown(items: &[impl Debug]) -> Vec<String> {
        items.iter().map(|it| format!("{it:?}")).collect()
    }
    let (entries, constants) = (shown(&all.entry_points), shown(&all.spec_constants));
    let lists = [entries, constants, shown(&all.bindings), shown(&all.push_constants)];
    Ok(lists.into_iter().flatten().collect())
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
