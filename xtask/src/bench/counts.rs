//! `cargo xtask bench --counts`: what `-O` costs in instructions, allocations and memory, which have no noise.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use lapidary::Optimizer;
use lapidary_conformance::setting::Setting;
use lapidary_judges::files;

use super::tables::{Page, table};
use super::tour::Library;
use super::{Input, SMALL};

/// What a set of modules costs.
#[derive(Clone, Default)]
struct Cost {
    modules: u64,
    /// The modules' own, debug instructions included.
    instructions: u64,
    executed: u64,
    allocations: u64,
    /// The most bytes that a process needs for one module, and that module's name.
    peak: (u64, String),
}

pub fn run(inputs: &[Input], library: Library, page: Page) -> Result<()> {
    let is_small = |input: &&Input| input.path.metadata().is_ok_and(|it| it.len() < SMALL as u64);
    let (small, large): (Vec<_>, Vec<_>) = inputs.iter().partition(is_small);
    let small = Cost::default().with(&small, library)?;
    let all = small.clone().with(&large, library)?;
    let headings = [
        "",
        "Their instructions",
        "Instructions executed for each",
        "Allocations for each module",
        "The most memory for one",
    ];
    let line = |(name, cost): (&str, Cost)| {
        Some(vec![
            name.into(),
            cost.instructions.to_string(),
            cost.executed.checked_div(cost.instructions)?.to_string(),
            (cost.allocations / cost.modules).to_string(),
            format!("{:.0} MB, for `{}`", cost.peak.0 as f64 / 1e6, cost.peak.1),
        ])
    };
    let lines = [("All modules", all), ("Under 10 KB", small)].into_iter().filter_map(line);
    let lines = [headings.map(String::from).into()].into_iter().chain(lines);
    page.show("counts", &table(lines.collect()))
}

impl Cost {
    fn with(mut self, inputs: &[&Input], library: Library) -> Result<Self> {
        for &input in inputs {
            let words = &files::read_words(&input.path)?;
            let optimise = || _ = Optimizer::new(Setting::O.options()).run(words);
            self.modules += 1;
            self.instructions += lapidary_grammar::instructions(words).count() as u64;
            self.allocations += allocation_counter::measure(optimise).count_total;
            self.peak = self.peak.max((library.tour(&[input])?.peak, input.name.clone()));
        }
        self.executed += executed(inputs, library)?;
        Ok(self)
    }
}

/// The machine instructions of a tour, within the library's functions.
fn executed(inputs: &[&Input], library: Library) -> Result<u64> {
    let (mut valgrind, out) = (Command::new("valgrind"), tempfile::NamedTempFile::new()?);
    valgrind.args(["--tool=callgrind", "--toggle-collect=spvOptimizer*"]);
    valgrind.arg(format!("--callgrind-out-file={}", out.path().display()));
    valgrind.arg(std::env::current_exe()?);
    let times = library.tour_by(valgrind, inputs)?.times;
    ensure!(times.iter().all(Option::is_some), "a module cannot be optimised");
    let profile = files::read_text(out.path())?;
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
    Ok(total.context("callgrind gives no total")?.parse()?)
}
