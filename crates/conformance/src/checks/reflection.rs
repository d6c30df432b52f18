//! Holds our reflection to that of SPIRV-Cross.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use lapidary::reflect::{Member, Reflection};
use lapidary::{Optimizer, Options};
use lapidary_judges::{self as judges, files};
use rayon::prelude::*;
use serde_json::Value;

use crate::check::Check;
use crate::corpus::{Corpus, Shader};
use crate::expectations::Status;
use crate::harness::Harness;
use crate::setting::Setting;

/// Statements such as `set 0 binding 1: offsets [0, 16]`, which both must make.
type Facts = BTreeSet<String>;

pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let revision = Command::new("spirv-cross").arg("--revision").output();
    revision.context("cannot run spirv-cross; Debian has a package of that name")?;
    let compare = |shader: &Shader| {
        let printed =
            judges::output(Command::new("spirv-cross").arg(&shader.path).arg("--reflect"));
        let unread = |error| format!("spirv-cross does not read it\n{error}");
        let found = printed.as_ref().err().map(|error| Status::Inconclusive.because(unread(error)));
        harness.expected.report(Check::Reflection, shader.id(), found);
        let Ok(printed) = &printed else { return Ok(false) };
        let mut options: Options = Setting::O0.options();
        options.reflect = true;
        let reflection = Optimizer::new(options).run(&files::read_words(&shader.path)?)?.reflection;
        let printed: Value = serde_json::from_slice(printed)?;
        let (ours, theirs) =
            (ours(&reflection.context("no reflection")?, &printed), theirs(&printed));
        if ours != theirs {
            let [only_ours, only_theirs] = [&ours - &theirs, &theirs - &ours];
            let error = anyhow!("reflection differs\nours: {only_ours:?}; theirs: {only_theirs:?}");
            harness.failures.add(shader, "reflection", &error, None)?;
        }
        Ok(true)
    };
    let read: Vec<bool> = shaders
        .par_iter()
        .filter(|it| it.corpus == Corpus::Apps)
        .map(compare)
        .collect::<Result<_>>()?;
    println!(
        "\nreflection: compared on the {} of {} modules that spirv-cross reads",
        read.iter().filter(|it| **it).count(),
        read.len()
    );
    Ok(())
}

fn ours(reflection: &Reflection, theirs: &Value) -> Facts {
    fn offsets(members: &[Member]) -> Vec<u64> {
        members
            .iter()
            .flat_map(|it| [vec![it.offset.into()], offsets(&it.members)].concat())
            .collect()
    }
    let mut facts = Facts::new();
    for it in &reflection.bindings {
        let offsets = it.block.as_ref().map(|block| offsets(&block.members)).unwrap_or_default();
        facts.insert(format!("set {} binding {}: {offsets:?}", it.set, it.binding));
    }
    facts.extend(
        reflection
            .push_constants
            .iter()
            .map(|it| format!("push constants: {:?}", offsets(&it.block.members))),
    );
    let entry = &reflection.entry_points[0];
    for (way, variables) in [("inputs", &entry.inputs), ("outputs", &entry.outputs)] {
        // It gives a block's first location alone, and names its type by a number.
        let is_block = |it: &Value| it["type"].as_str().is_some_and(|ty| ty.starts_with('_'));
        let has_blocks = theirs[way].as_array().is_some_and(|all| all.iter().any(is_block));
        let blocks = variables.chunk_by(|a, b| {
            a.name
                .split_once('.')
                .zip(b.name.split_once('.'))
                .is_some_and(|(a, b)| has_blocks && a.0 == b.0)
        });
        facts.extend(blocks.filter_map(|it| Some(format!("{way} at {}", it[0].location?))));
    }
    facts
}

fn theirs(reflection: &Value) -> Facts {
    fn offsets(reflection: &Value, of: &Value) -> Vec<u64> {
        let members =
            reflection["types"][of["type"].as_str().unwrap_or_default()]["members"].as_array();
        let inner = |it: &Value| {
            if it["physical_pointer"] == true { Vec::new() } else { offsets(reflection, it) }
        };
        members
            .into_iter()
            .flatten()
            .flat_map(|it| [Vec::from_iter(it["offset"].as_u64()), inner(it)].concat())
            .collect()
    }
    let lists = reflection.as_object().into_iter().flatten();
    let items = lists
        .flat_map(|(kind, list)| list.as_array().into_iter().flatten().map(move |it| (kind, it)));
    let fact = |(kind, it): (&String, &Value)| match (kind.as_str(), it.get("binding")) {
        ("inputs" | "outputs", _) => Some(format!("{kind} at {}", it.get("location")?)),
        ("push_constants", _) => Some(format!("push constants: {:?}", offsets(reflection, it))),
        (_, binding) => {
            Some(format!("set {} binding {}: {:?}", it["set"], binding?, offsets(reflection, it)))
        }
    };
    items.filter_map(fact).collect()
}
