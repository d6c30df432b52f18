//! Runs each compute, vertex and fragment module on a device, before and after it is optimised.
//!
//! The device is the judge: what it computes for the output must be what it computed for the input.
//! The interpreter, run on the input alone, finds the inputs and says what a device may vary.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use lapidary_interp::{Check, Evidence, Options};
use lapidary_judges::files;
use lapidary_spirv::Input;
use lapidary_vulkan::Runner;
use rayon::prelude::*;

use crate::corpus::{Corpus, Shader};
use crate::device::baseline::Baseline;
use crate::device::{NOTHING_DEPENDS, STAGES, mutant, sample};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};

/// Vulkan leaves a device more freedom than the interpreter models, so a few modules disagree.
const DISAGREEING_PERCENT: usize = 3;

/// What became of one module.
#[derive(Default)]
struct Report {
    /// Why finding no difference says nothing.
    doubt: Option<String>,
    differs: bool,
    /// How the interpreter's results differ from the device's.
    disagreement: Option<String>,
    /// The share of its blocks that ran.
    coverage: f64,
    /// Whether its mutant was caught, if it had one.
    caught: Option<bool>,
}

/// Compares a fixed sample of the modules, or all, and prints a line for each corpus.
pub fn check(harness: &Harness, shaders: &[Shader], mutants: bool) -> Result<()> {
    let mut lines = Vec::new();
    for shaders in shaders.chunk_by(|a, b| a.corpus == b.corpus) {
        let corpus = shaders[0].corpus;
        let shaders = sample(shaders, harness.full || corpus == Corpus::Examples)?;
        // A trap holds its own answer.
        if corpus == Corpus::Traps || shaders.is_empty() {
            continue;
        }
        let mutants = mutants || corpus == Corpus::Examples;
        let reports = shaders.par_iter().with_max_len(1).map(|shader| {
            guarded(|| harness.compare(shader, mutants)).or_else(|error| {
                harness.failures.add(shader, "device", &error, None)?;
                Ok(Report { doubt: Some("the comparison failed".into()), ..Report::default() })
            })
        });
        let reports = reports.collect::<Result<Vec<_>>>()?;
        if lines.is_empty() {
            print_heading(&harness.runner);
        }
        print(corpus, &reports);
        let line = |(shader, report): (&&Shader, &Report)| {
            format!(
                "{}\t{:.2}\t{}\t{}\n",
                shader.id(),
                report.coverage,
                report.doubt.as_deref().unwrap_or("-"),
                report.disagreement.as_deref().unwrap_or("-"),
            )
        };
        lines.extend(shaders.iter().zip(&reports).map(line));
        let disagreeing = shaders
            .iter()
            .zip(&reports)
            .filter_map(|(shader, it)| Some((shader, it.disagreement.clone()?)));
        let allowed = if corpus == Corpus::Examples {
            0
        } else {
            2 + shaders.len() * DISAGREEING_PERCENT / 100
        };
        if disagreeing.clone().count() > allowed {
            for (shader, how) in disagreeing {
                harness.failures.add(shader, "interpreter", &anyhow!(how), None)?;
            }
        }
        let caught: Vec<_> = reports.iter().filter_map(|report| report.caught).collect();
        ensure!(caught.len() < 3 || caught.contains(&true), "the comparison caught no mutant");
    }
    files::write(&files::scratch("device.tsv"), lines.concat().as_bytes())
}

fn print_heading(runner: &Runner) {
    println!("\nbefore and after on {}", runner.name);
    println!(
        "{:<10}{:>8}{:>6}{:>8}{:>14}{:>12}{:>21}{:>16}",
        "corpus",
        "modules",
        "same",
        "differ",
        "inconclusive",
        "blocks run",
        "interpreter differs",
        "mutants caught"
    );
}

fn print(corpus: Corpus, reports: &[Report]) {
    let count = |test: fn(&Report) -> bool| reports.iter().filter(|report| test(report)).count();
    let (same, differ) = (count(|it| !it.differs && it.doubt.is_none()), count(|it| it.differs));
    let coverage: f64 = reports.iter().filter(|it| it.doubt.is_none()).map(|it| it.coverage).sum();
    let mutants = match count(|it| it.caught.is_some()) {
        0 => "-".into(),
        all => format!("{} of {all}", count(|it| it.caught == Some(true))),
    };
    println!(
        "{:<10}{:>8}{same:>6}{differ:>8}{:>14}{:>11.0}%{:>21}{mutants:>16}",
        corpus.name(),
        reports.len(),
        reports.len() - same - differ,
        100.0 * coverage / count(|it| it.doubt.is_none()).max(1) as f64,
        count(|it| it.disagreement.is_some()),
    );
    let mut doubts = BTreeMap::<_, usize>::new();
    reports
        .iter()
        .filter_map(|it| it.doubt.as_ref())
        .for_each(|it| *doubts.entry(it).or_default() += 1);
    let mut doubts: Vec<_> = doubts.into_iter().collect();
    doubts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    doubts.iter().take(5).for_each(|(doubt, count)| println!("    {count} inconclusive: {doubt}"));
}

impl Harness<'_> {
    fn compare(&self, shader: &Shader, mutate: bool) -> Result<Report> {
        if self.verbose {
            eprintln!("device {}", shader.path.display());
        }
        let (input, mut report) = (files::read_words(&shader.path)?, Report::default());
        // The check of validity has reported a module that cannot be read, or comes back unchanged.
        let Ok(Input { module, .. }) = lapidary_spirv::read(&input) else {
            return Ok(Report { doubt: Some("the reader does not take it".into()), ..report });
        };

        let check = Check::new(&module, &Options::default());
        let mut baselines = Vec::new();
        for (entry, searched) in check.trials().filter(|(entry, _)| STAGES.contains(&entry.model)) {
            let shader = lapidary_interp::Shader::new(&module, entry);
            match searched.map_or_else(
                |stop| Ok(Err(anyhow!(stop.clone()))),
                |it| Baseline::new(self, shader, &input, it),
            )? {
                Ok(baseline) => baselines.push(baseline),
                Err(doubt) => _ = report.doubt.get_or_insert(format!("{doubt}")),
            }
        }
        let mut against = |words: &[u32]| {
            baselines.iter_mut().find_map(|it| it.against(self, words).transpose()).transpose()
        };

        for &setting in self.device_settings {
            let Ok(output) = setting.process(&input)? else {
                report.doubt.get_or_insert("the optimiser gives no output".into());
                continue;
            };
            if let Some(difference) = against(&output)? {
                self.failures.add(shader, setting.name(), &anyhow!(difference), Some(&output))?;
                report.differs = true;
            }
        }
        if mutate
            && let Ok(output) = Setting::O.process(&input)?
            && let Some(mutant) = mutant::of(&output)
        {
            report.caught = Some(against(&mutant)?.is_some());
        }
        if self.specialises
            && module.globals.iter().any(|&it| module[it].op == lapidary_ir::Op::Spec)
        {
            let prepared = lapidary::Optimizer::new(Setting::O.options()).prepare(&input)?;
            let differences =
                baselines.iter_mut().map(|it| it.against_specialised(self, &prepared));
            if let Some(difference) = differences.filter_map(Result::transpose).next() {
                self.failures.add(shader, "specialised", &anyhow!(difference?), None)?;
                report.differs = true;
            }
        }
        if let Some(difference) =
            baselines.iter_mut().find_map(|it| it.against_interpreter().transpose())
        {
            report.disagreement = Some(difference?.replace('\n', " "));
        }

        if !baselines.iter().all(Baseline::is_conclusive) {
            report.doubt.get_or_insert(NOTHING_DEPENDS.into());
        }
        let mut seen = Evidence::default();
        baselines.iter().for_each(|baseline| seen += baseline.evidence());
        report.coverage = seen.blocks_run as f64 / seen.blocks.max(1) as f64;
        Ok(report)
    }
}
