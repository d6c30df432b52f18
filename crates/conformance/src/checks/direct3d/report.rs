//! Counts how far the modules got, by corpus and stage.

use std::collections::BTreeMap;

use anyhow::Result;
use lapidary::Optimizer;
use lapidary_grammar::{ExecutionModel, Opcode, instructions};

use crate::corpus::Shader;
use crate::device::STAGES;
use crate::expectations::Status;
use crate::setting::Setting;

const COLUMNS: [&str; 8] =
    ["modules", "compile", "refused", "rejected", "inconclusive", "not run", "same", "failed"];

/// What the modules that compute the same are counted for using.
const FEATURES: [&str; 3] = ["waves", "16-bit types", "8-bit types"];

/// How far a module got.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Failed,
    Excepted(Status),
    /// Microsoft's tools agree, and the sample leaves out the run.
    NotRun,
    Same,
}

/// What is counted of one module.
pub struct Report {
    /// Its corpus, or for one of the checks' own shaders its folder.
    corpus: &'static str,
    /// The first of [`STAGES`] that it has.
    stage: Option<ExecutionModel>,
    verdict: Verdict,
    /// Which of [`FEATURES`] it uses, if it computes the same.
    uses: [bool; 3],
}

impl Report {
    pub fn new(shader: &Shader, words: &[u32], verdict: Verdict) -> Result<Self> {
        let is_in = |folder: &&str| shader.id().starts_with(&format!("examples/{folder}/"));
        let corpus = ["cases", "generated"].into_iter().find(is_in).unwrap_or(shader.corpus.name());
        let has = |stage: &ExecutionModel| {
            instructions(words).any(|it| it.1 == Opcode::EntryPoint && it.2[0] == stage.0)
        };
        let uses = if verdict == Verdict::Same { uses(words)? } else { Default::default() };
        Ok(Self { corpus, stage: STAGES.into_iter().find(has), verdict, uses })
    }

    /// Whether it counts for each of [`COLUMNS`].
    fn cells(&self) -> [bool; 8] {
        use {Status::*, Verdict::*};
        let is = |verdict| self.verdict == verdict;
        let is_inconclusive =
            matches!(self.verdict, Excepted(it) if it != Refused && it != Rejected);
        let (refused, rejected) = (is(Excepted(Refused)), is(Excepted(Rejected)));
        let compiles = !refused && !is(Failed);
        [true, compiles, refused, rejected, is_inconclusive, is(NotRun), is(Same), is(Failed)]
    }
}

/// Only what is left after optimising counts, since a module may declare much that it never runs.
fn uses(words: &[u32]) -> Result<[bool; 3]> {
    const WAVES: std::ops::RangeInclusive<u32> =
        Opcode::GroupNonUniformElect.0..=Opcode::GroupNonUniformQuadSwap.0;
    let find = |words: &[u32]| {
        let has_width = |bits| {
            let is_number = |opcode| matches!(opcode, Opcode::TypeInt | Opcode::TypeFloat);
            instructions(words).any(|it| is_number(it.1) && it.2[1] == bits)
        };
        [instructions(words).any(|it| WAVES.contains(&it.1.0)), has_width(16), has_width(8)]
    };
    if !find(words).contains(&true) {
        return Ok(Default::default());
    }
    let mut options = Setting::O.options();
    options.freeze_spec_constants = true;
    Ok(find(&Optimizer::new(options).run(words)?.words))
}

pub fn print(reports: &[Report]) {
    let stage = |it: &Report| it.stage.map_or("other stages".into(), |it| it.to_string());
    println!("{:<32}{}", "", COLUMNS.map(|name| format!("{name:>13}")).concat());
    print_rows(reports, |it| format!("{} {}", it.corpus, stage(it)));
    print_rows(reports, |it| format!("all {}", it.corpus));
    print_rows(reports, |it| format!("all {}", stage(it)));
    print_rows(reports, |_| "all".into());
    let counts = FEATURES.iter().enumerate().map(|(feature, name)| {
        format!("{name} {}", reports.iter().filter(|it| it.uses[feature]).count())
    });
    let any = reports.iter().filter(|it| it.uses.contains(&true)).count();
    println!("{any} of the same use one of these: {}", Vec::from_iter(counts).join(", "));
}

fn print_rows(reports: &[Report], name: impl Fn(&Report) -> String) {
    let mut rows = BTreeMap::<_, [usize; 8]>::new();
    for report in reports {
        let row = rows.entry(name(report)).or_default();
        row.iter_mut().zip(report.cells()).for_each(|(count, it)| *count += usize::from(it));
    }
    for (name, row) in rows {
        println!("{name:<32}{}", row.map(|count| format!("{count:>13}")).concat());
    }
}
