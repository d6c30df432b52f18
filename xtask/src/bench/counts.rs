//! `cargo xtask bench --counts`: what `-O` costs in instructions and allocations, which have no noise.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lapidary::Optimizer;
use lapidary_conformance::setting::Setting;
use lapidary_judges::{self as judges, files};

use super::Input;
use super::report::print_table;

/// By size, the application corpus has them at its 10th, 30th, 50th, 90th and 100th percentile.
const MODULES: [&str; 5] = [
    "bevy/allocate_uniforms.allocate_fan",
    "threepp/dof_coc.comp",
    "bevy/ui.fragment",
    "sapien/default_deferred.frag",
    "threepp/deferred_shade.comp",
];

pub fn run(inputs: &[Input], library: &Path) -> Result<()> {
    let headings = ["module", "its instructions", "executed", "for each", "allocations"];
    let mut lines = vec![headings.map(String::from).to_vec()];
    for name in MODULES {
        let Some(input) = inputs.iter().find(|input| input.name == name) else {
            println!("LEFT OUT {name}: the corpus does not have it");
            continue;
        };
        let words = &files::read_words(&input.path)?;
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
