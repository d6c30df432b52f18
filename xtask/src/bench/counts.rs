//! `cargo xtask bench --counts`: what `-O` costs in instructions and allocations, which have no noise.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lapidary::Optimizer;

use super::Input;
use super::report::print_table;
use crate::setting::Setting;
use crate::{files, judges};

/// Which modules to take, by their rank in size.
const PERCENTILES: [usize; 5] = [10, 30, 50, 90, 100];

pub fn run(inputs: &[Input], library: &Path) -> Result<()> {
    let modules = inputs.iter().map(|input| Ok((files::read_words(&input.path)?, input)));
    let mut modules = modules.collect::<Result<Vec<_>>>()?;
    modules.sort_by_key(|(words, _)| words.len());
    let headings = ["module", "its instructions", "executed", "for each", "allocations"];
    let mut lines = vec![headings.map(String::from).to_vec()];
    for percentile in PERCENTILES {
        let (words, input) = &modules[(modules.len() - 1) * percentile / 100];
        let size = lapidary_grammar::instructions(words).count() as u64;
        let executed = executed(library, &input.path)?;
        let heap =
            allocation_counter::measure(|| _ = Optimizer::new(Setting::O.options()).run(words));
        let figures = [size, executed, executed / size, heap.count_total].map(|it| it.to_string());
        lines.push([input.name.clone()].into_iter().chain(figures).collect());
    }
    print_table(lines);
    Ok(())
}

/// The machine instructions of one `spvOptimizerRun`, in a process that has made no other.
fn executed(library: &Path, module: &Path) -> Result<u64> {
    let (mut valgrind, out) = (Command::new("valgrind"), tempfile::NamedTempFile::new()?);
    valgrind.args(["--tool=callgrind", "--toggle-collect=spvOptimizerRun"]);
    valgrind.arg(format!("--callgrind-out-file={}", out.path().display()));
    judges::output(valgrind.arg(std::env::current_exe()?).arg("solo").args([library, module]))?;
    let profile = files::read_text(out.path())?;
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
    Ok(total.context("callgrind gives no total")?.parse()?)
}
