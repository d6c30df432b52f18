//! `lapidary report`: compares the statistics of two sets of shaders.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::measure::Figures;
use super::{Measured, load};
use crate::ignored::EntryUse;
use crate::input::{InputArgs, has_extension};
use crate::output::{self, plain, table};

/// How many of the shaders that were most helped, and most hurt, are named.
const NAMED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// A shader, a folder of them, or a .json file from `lapidary stats --json`
    before: PathBuf,
    /// The same, with the same names
    after: PathBuf,
    /// Exit with 1 if any shader has more instructions by over this share
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_on_regression: Option<f64>,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    source: InputArgs,
}

#[derive(Serialize)]
struct Pair {
    name: String,
    before: Figures,
    after: Figures,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| *number >= 0.0).ok_or("expected a number of percent, such as 2.5")
}

/// In percent.
fn change(before: u64, after: u64) -> f64 {
    if before == after { 0.0 } else { 100.0 * (after as f64 - before as f64) / before as f64 }
}

impl Pair {
    fn change(&self) -> f64 {
        change(self.before.instructions, self.after.instructions)
    }

    fn row(&self) -> Vec<String> {
        let (before, after) =
            (self.before.instructions.to_string(), self.after.instructions.to_string());
        vec![format!("  {}", self.name), before, after, format!("{:+.1}%", self.change())]
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let shaders = [&args.before, &args.after].into_iter().filter(|it| !has_extension(it, "json"));
    args.source.refuse_ignored(shaders, EntryUse::OfSource);
    let (before, after) = (load(&args.before, &args.source)?, load(&args.after, &args.source)?);
    let is_single =
        before.len() == 1 && after.len() == 1 && !(args.before.is_dir() && args.after.is_dir());
    let (mut pairs, unmatched) = pair_up(before, after, is_single);
    ensure!(
        !pairs.is_empty(),
        "no shader has the same name in {} and {}",
        args.before.display(),
        args.after.display()
    );
    pairs.sort_by(|a, b| a.change().total_cmp(&b.change()));

    let mut rows =
        vec![["", "before", "after", "change", "helped", "hurt"].map(String::from).to_vec()];
    for (at, name) in Figures::NAMES.iter().enumerate() {
        let each = || pairs.iter().map(|it| (it.before.values()[at], it.after.values()[at]));
        let (before, after) = each()
            .fold((0u64, 0u64), |sum, it| (sum.0.saturating_add(it.0), sum.1.saturating_add(it.1)));
        let [helped, hurt] =
            [each().filter(|it| it.1 < it.0).count(), each().filter(|it| it.1 > it.0).count()];
        let change = format!("{:+.1}%", change(before, after));
        rows.push(vec![
            name.replace('_', " "),
            before.to_string(),
            after.to_string(),
            change,
            helped.to_string(),
            hurt.to_string(),
        ]);
    }
    let mut text = format!("{} shaders compared\n\n{}", pairs.len(), table(&rows, 1));
    let helped: Vec<_> =
        pairs.iter().filter(|it| it.change() < 0.0).take(NAMED).map(Pair::row).collect();
    let hurt: Vec<_> =
        pairs.iter().rev().filter(|it| it.change() > 0.0).take(NAMED).map(Pair::row).collect();
    for (how, rows) in [("helped", helped), ("hurt", hurt)].iter().filter(|it| !it.1.is_empty()) {
        text += &format!("\nMost {how}, in instructions:\n{}", table(rows, 1));
    }
    unmatched.iter().for_each(|line| text += &format!("\n{}", plain(line)));
    output::print(&(text.trim_end().to_owned() + "\n"))?;

    if let Some(path) = &args.html {
        let [before, after] = [&args.before, &args.after].map(|it| it.display().to_string());
        let data = serde_json::json!({ "before": before, "after": after, "figures": Figures::NAMES, "shaders": pairs });
        output::write(path, crate::html::page(include_str!("report.html"), &data)?.as_bytes())?;
    }
    let limit = args.fail_on_regression.unwrap_or(f64::INFINITY);
    let worse: Vec<_> =
        pairs.iter().rev().filter(|it| it.change() > limit).map(Pair::row).collect();
    ensure!(worse.is_empty(), "these shaders grew by over {limit}%:\n{}", table(&worse, 1));
    Ok(ExitCode::SUCCESS)
}

/// Matches shaders by name, less the `.spv` that `--out-dir` adds. Two single files always match.
fn pair_up(
    before: Vec<Measured>,
    after: Vec<Measured>,
    is_single: bool,
) -> (Vec<Pair>, Vec<String>) {
    let key = |it: &Measured| {
        if is_single { String::new() } else { it.name.trim_end_matches(".spv").into() }
    };
    let mut unpaired = BTreeMap::<_, Vec<_>>::new();
    after.into_iter().rev().for_each(|it| unpaired.entry(key(&it)).or_default().push(it));
    let (mut pairs, mut unmatched) = (Vec::new(), Vec::new());
    for old in before {
        match unpaired.get_mut(&key(&old)).and_then(Vec::pop) {
            Some(new) => {
                pairs.push(Pair { name: new.name, before: old.figures, after: new.figures })
            }
            None => unmatched.push(format!("only before: {}", old.name)),
        }
    }
    unmatched.extend(unpaired.into_values().flatten().map(|it| format!("only after: {}", it.name)));
    (pairs, unmatched)
}

#[test]
fn a_change_at_the_limit_is_not_over_it() {
    assert_eq!(change(100, 102), 2.0);
}
