//! `cargo xtask rules`: which rules fire on the corpora, and what matching them costs.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;
use lapidary::{Optimizer, Options, Rules};
use lapidary_conformance::corpus::{Corpus, Selection};
use lapidary_judges::{Judges, files};
use regex::Regex;

/// How many rules that never match are added for each real one.
const DECOYS: usize = 9;
const ROUNDS: usize = 7;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print how often each rule fired.
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let shaders =
        args.selection.find(&Judges::install()?, &[Corpus::Apps, Corpus::Suites])?.shaders;
    let (options, mut timed) = (Options::default(), Vec::new());
    let mut counts: BTreeMap<_, _> =
        lapidary_algebra::rules().map(|(set, rule)| (set.name(rule), 0)).collect();
    for shader in &shaders {
        let words = files::read_words(&shader.path)?;
        let Ok(mut input) = lapidary_spirv::read(&words) else { continue };
        let log =
            lapidary_passes::run_observed(&mut input.module, &options, Some(&|_, _, _| {}))?.log;
        for rewrite in log.iter().filter(|rewrite| rewrite.pass == "apply-rules") {
            *counts.entry(rewrite.name).or_default() += 1;
        }
        timed.extend((shader.corpus == Corpus::Apps).then_some(words));
    }
    counts.iter().filter(|_| args.verbose).for_each(|(name, count)| println!("{count:7} {name}"));
    let fired = counts.values().filter(|&&count| count > 0).count();
    println!("{fired} of {} rules fire at -O on {} modules", counts.len(), shaders.len());

    let decoys = Rules::parse(&decoys()?)?;
    let mut options = [(); 3].map(|()| Options::default());
    options[1].disabled.push("apply-rules".into());
    options[2].rules.push(decoys.clone());
    let [usual, without, crowded] = time(options, &timed)?.map(|it| it.as_secs_f64());
    println!("-O takes {:.0} ms on {} application modules", usual * 1e3, timed.len());
    println!("without the rules it takes {:.1}% less", 100.0 * (1.0 - without / usual));
    let (count, more) = (decoys.list().count(), 100.0 * (crowded / usual - 1.0));
    println!("with {count} more rules that never match it takes {more:.1}% more");
    Ok(())
}

/// Each real pattern, with its first variable wrapped in something that no shader computes.
fn decoys() -> Result<String> {
    let variable = Regex::new(r"[(@ ](#?)([a-z][a-z0-9]?)(:[a-z0-9|]+)?[,)]")?;
    let mut text = String::new();
    let set = &lapidary_algebra::GENERAL;
    for rule in 0..set.rules.len() {
        let pattern = set.text(rule).split(" => ").next().unwrap_or_default();
        let Some(found) = variable.find(pattern) else { continue };
        let (before, leaf, after) = (
            &pattern[..=found.start()],
            &found.as_str()[1..found.len() - 1],
            &pattern[found.end() - 1..],
        );
        for copy in 0..DECOYS {
            let key = 0x5eed_0000 + rule * DECOYS + copy;
            let pattern = format!("{before}select(ieq(odd:i32, {key}), {leaf}, other){after}");
            let replacement = set.text(rule).split(" => ").nth(1).unwrap_or_default();
            text += &format!("decoy-{rule}-{copy}: {pattern} => {replacement}\n");
        }
    }
    Ok(text)
}

/// The sum over the modules of each optimiser's fastest run. They take turns, so noise hits all alike.
fn time<const N: usize>(options: [Options; N], modules: &[Vec<u32>]) -> Result<[Duration; N]> {
    let (optimizers, mut totals) = (options.map(Optimizer::new), [Duration::ZERO; N]);
    for words in modules {
        let mut best = [Duration::MAX; N];
        for _ in 0..ROUNDS {
            for (optimizer, best) in optimizers.iter().zip(&mut best) {
                let start = ThreadTime::now();
                optimizer.run(words)?;
                *best = start.elapsed().min(*best);
            }
        }
        totals.iter_mut().zip(best).for_each(|(total, best)| *total += best);
    }
    Ok(totals)
}
