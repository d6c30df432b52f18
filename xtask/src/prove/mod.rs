//! `cargo xtask prove`: hands each rule to an SMT solver, at each size that it covers.

mod audit;
mod claim;
mod meaning;
mod script;
mod solver;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use lapidary_judges::files;
use lapidary_rules::{Compiler, Evidence, Node, RuleSet, Typing, Verdicts};
use rayon::prelude::*;
use solver::{Answer, Solver};

#[derive(clap::Args)]
pub struct Args {
    /// Prove the rules of these files in place of the built-in ones, and record nothing
    files: Vec<PathBuf>,
    /// Prove again the rules whose verdict starts with this, such as `tested`, or all of them
    #[arg(long, value_name = "VERDICT", num_args = 0..=1, default_missing_value = "")]
    again: Option<String>,
    /// How many million steps the solver may take on one rule at one size
    #[arg(long, default_value_t = 30)]
    effort: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let solver = Solver::install(args.effort)?;
    let folder = files::root().join("crates/algebra/rules");
    let record = args.files.is_empty().then(|| folder.join("verdicts.tsv"));
    let mut paths = args.files.clone();
    if record.is_some() {
        let cases = audit::agrees_with_evaluator(&solver, 100)?;
        let wrong = audit::refutes_wrong_rules(&solver)?;
        println!(
            "the solver agrees with the evaluator in {cases} cases, and refutes {wrong} wrong rules"
        );
        let names = files::list(&folder)?.into_iter().filter(|name| name.ends_with(".rules"));
        paths.extend(names.map(|name| folder.join(name)));
    }
    let mut compiler = Compiler::default();
    for path in &paths {
        compiler
            .add(&files::read_text(path)?)
            .map_err(|error| anyhow!("{}:{error}", path.display()))?;
    }
    let set = compiler.finish();

    let recorded = record.as_deref().map(files::read_text).transpose()?;
    let (recorded, mut verdicts) =
        (Verdicts::parse(&recorded.unwrap_or_default()), Verdicts::default());
    let mut open = Vec::new();
    for rule in 0..set.rules.len() {
        let stands = |old: &&Evidence| {
            args.again.as_ref().is_none_or(|again| !old.to_string().starts_with(again))
        };
        match recorded.get(&set, rule).filter(stands) {
            Some(evidence) => verdicts.insert(&set, rule, evidence.clone()),
            None => open.push(rule),
        }
    }
    // A long run may be cut off, so each verdict is kept as it comes.
    let save = |verdicts: &Verdicts| {
        record.iter().try_for_each(|path| files::write(path, verdicts.to_string().as_bytes()))
    };
    save(&verdicts)?;
    let verdicts = Mutex::new(verdicts);
    open.par_iter().try_for_each(|&rule| match prove(&solver, &set, rule)? {
        Ok(evidence) => {
            println!("{}: {evidence}", set.name(rule));
            let mut verdicts = verdicts.lock().expect("no thread panicked");
            verdicts.insert(&set, rule, evidence);
            save(&verdicts)
        }
        Err(counterexample) => {
            println!("{}: REFUTED: {}{counterexample}", set.name(rule), set.text(rule));
            Ok(())
        }
    })?;

    let (verdicts, mut counts) = (verdicts.into_inner()?, BTreeMap::new());
    for rule in 0..set.rules.len() {
        let verdict = match verdicts.get(&set, rule) {
            Some(Evidence::Tested(_)) => "tested".into(),
            Some(evidence) => evidence.to_string(),
            None => "refuted".into(),
        };
        *counts.entry(verdict).or_insert(0) += 1;
    }
    counts.iter().for_each(|(verdict, count)| println!("{count:5} {verdict}"));
    println!(
        "{} rules in {} bytes of tables, which 64-bit pointers would make {}",
        set.rules.len(),
        set.size(),
        set.size_with_pointers()
    );
    ensure!(!counts.contains_key("refuted"), "a rule is wrong");
    Ok(())
}

/// The evidence for a rule, or a counterexample. It stops at the first size that is too hard.
fn prove(solver: &Solver, set: &RuleSet, rule: usize) -> Result<Result<Evidence, String>> {
    let is_lanewise = set.walk_rule(rule).all(|node| match node {
        Node::Expression { op, .. } => op.is_lanewise() || op == lapidary_ir::Op::Bitcast,
        _ => true,
    });
    let lane_counts = if is_lanewise { vec![1] } else { set.lane_counts(rule) };
    let mut by_size = BTreeMap::<u8, Vec<Typing>>::new();
    for typing in set.typings(rule) {
        let widest = typing.iter().map(|kind| kind.bits()).max().unwrap_or_default();
        by_size.entry(widest).or_default().push(typing);
    }
    let (mut proved, mut asked) = (Vec::new(), HashSet::new());
    for (size, typings) in by_size {
        for (&typing, &lanes) in
            typings.iter().flat_map(|typing| lane_counts.iter().map(move |lanes| (typing, lanes)))
        {
            let answer = match claim::claim(set, rule, typing, lanes) {
                Some(claim) if asked.insert(claim.script.clone()) => {
                    solver.decide(&claim).with_context(|| set.name(rule).to_owned())?
                }
                Some(_) => Answer::Proved,
                None => Answer::Unknown,
            };
            match answer {
                Answer::Proved => {}
                Answer::Refuted(counterexample) => return Ok(Err(counterexample)),
                Answer::Unknown if proved.is_empty() => {
                    return Ok(Ok(Evidence::Tested(String::new())));
                }
                Answer::Unknown => return Ok(Ok(Evidence::Tested(proved.join(", ") + " bits"))),
            }
        }
        proved.push(size.to_string());
    }
    Ok(Ok(if set.rules[rule].changes_rounding() {
        Evidence::OverReals
    } else {
        Evidence::BitExact
    }))
}
