//! `lapidary rules`: lists algebraic rules, and tests a user's own.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use lapidary::{RuleCheck, RuleInfo, Rules};

use crate::{guard, output};

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the built-in rules, each with its evidence
    List {
        /// Print an array of objects with `name`, `text` and `evidence`
        #[arg(long)]
        json: bool,
        /// List the rules of this file too
        #[arg(long, value_name = "FILE")]
        rules: Vec<PathBuf>,
    },
    /// Try the rules of a file on edge and random values
    Check {
        /// A .rules file
        file: PathBuf,
    },
}

pub fn run(args: &Args) -> Result<ExitCode> {
    match args {
        Args::List { json, rules } => list(rules, *json).map(|()| ExitCode::SUCCESS),
        Args::Check { file } => check(file),
    }
}

/// Reads and compiles a file of rules.
pub fn load(path: &Path) -> Result<Rules> {
    guard::protect(path);
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Rules::parse(&String::from_utf8_lossy(&bytes)).map_err(|e| anyhow!("{}:{e}", path.display()))
}

fn list(files: &[PathBuf], as_json: bool) -> Result<()> {
    let own = files.iter().map(|path| load(path)).collect::<Result<Vec<_>>>()?;
    let rules = own.iter().flat_map(Rules::list).chain(lapidary::rules());
    if as_json {
        let object = |RuleInfo { name, text, evidence, .. }| serde_json::json!({ "name": name, "text": text, "evidence": evidence });
        let array = serde_json::Value::from_iter(rules.map(object));
        return output::print(&format!("{array:#}\n"));
    }
    // The listing is itself a file of rules.
    let line = |RuleInfo { name, text, evidence, .. }| format!("{name}: {text} ; {evidence}\n");
    output::print(&rules.map(line).collect::<String>())
}

fn check(path: &Path) -> Result<ExitCode> {
    let (mut count, mut all_passed) = (0, true);
    for (name, outcome) in load(path)?.check() {
        count += 1;
        all_passed &= matches!(outcome, RuleCheck::Passed(_));
        output::print(&match outcome {
            RuleCheck::Passed(count) => format!("{name}: right in {count} trials\n"),
            RuleCheck::Wrong(counterexample) => format!("{name}: WRONG: {counterexample}\n"),
            _ => format!("{name}: NOT TESTED: no trial met its conditions\n"),
        })?;
    }
    ensure!(count > 0, "{} has no rules to check", path.display());
    Ok(if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
