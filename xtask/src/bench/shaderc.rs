//! `cargo xtask bench --shaderc`: `liblapidary_shaderc` beside shaderc, at the performance level.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use lapidary_conformance::corpus::{Corpus, GlslSource, Selection};
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{self as judges, Judges, files};

use super::tables::{median, table};
use super::tour::time;

pub(super) fn run(selection: &Selection, judges: &Judges, ours: &Path) -> Result<()> {
    let sources = selection.glsl_sources(&selection.find(judges, &[Corpus::Apps])?.shaders)?;
    let (theirs, mut rows) = (judges.path("lib/libshaderc.so"), Vec::new());
    let progress = indicatif::ProgressBar::new(sources.len() as u64);
    for GlslSource { shader, how } in progress.wrap_iter(sources.iter()) {
        match measure(ours, how).and_then(|ours| Ok([ours, measure(&theirs, how)?])) {
            Ok(row) => rows.push(row),
            Err(error) => progress.suspend(|| println!("LEFT OUT {}: {error}", shader.name)),
        }
    }
    progress.finish_and_clear();
    let line = |(at, name): (usize, &str)| {
        let middle = |who: usize| median(rows.iter().map(|row| row[who][at] * 1e3).collect());
        let ratios = Vec::from_iter(rows.iter().map(|[ours, theirs]| theirs[at] / ours[at]));
        vec![
            name.into(),
            format!("{:.2} ms", middle(0)),
            format!("{:.2} ms", middle(1)),
            format!("{:.1}", median(ratios.clone())),
            format!("{:.1}", ratios.into_iter().fold(f64::MAX, f64::min)),
        ]
    };
    let headings = ["", "our median", "theirs", "median ratio", "least"].map(String::from);
    let lines = ["first, with loading", "warm"].into_iter().enumerate().map(line);
    println!("{} shaders, in processor time\n", rows.len());
    print!("{}", table([headings.into()].into_iter().chain(lines).collect()));
    Ok(())
}

/// The seconds that a shader takes as the first of a process, and again later.
fn measure(library: &Path, how: &Invocation) -> Result<[f64; 2]> {
    let mut child = Command::new(std::env::current_exe()?);
    child.arg("first-shader").arg(library).arg(&how.path).args([&how.stage, &how.env, "--"]);
    let arguments = how.arguments();
    child.args(&arguments[2..arguments.len() - 1]);
    let printed = String::from_utf8(judges::output(&mut child)?)?;
    let (first, warm) = printed.trim().split_once(' ').context("expected two times")?;
    Ok([first.parse()?, warm.parse()?])
}

/// The child process.
pub fn child(library: &Path, how: &Invocation) -> Result<()> {
    let (text, start) = (files::read(&how.path)?, ThreadTime::now());
    let shaderc = Shaderc::open(library)?.optimising();
    shaderc.compile(&text, how)??;
    let first = start.elapsed();
    let warm = time(|| shaderc.compile(&text, how)?)?;
    println!("{} {}", first.as_secs_f64(), warm.as_secs_f64());
    Ok(())
}
