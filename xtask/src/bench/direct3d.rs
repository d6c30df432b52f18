//! What the benchmarks of both back ends for Direct3D share. In a pair of figures, ours comes first.

use std::time::Duration;

use anyhow::{Context, Result};
use lapidary::{Error, Optimizer};

use super::tables::{median, table};
use super::tour::{self, each, time};

/// A module is counted as much longer than the other compiler's above this ratio.
const MUCH_LONGER: f64 = 1.25;

/// The output, unless the back end refuses the module or it has several entry points.
pub fn unless_refused<T>(compiled: Result<T, Error>) -> Result<Option<T>> {
    match compiled {
        Err(Error::Lacks { .. } | Error::Mismatch(_) | Error::Spec(_)) => Ok(None),
        compiled => Ok(Some(compiled?)),
    }
}

/// Prints the median ratio of a back end's time to that of `-O`.
pub fn print_beside_optimising<T>(
    modules: &[Vec<u32>],
    optimizer: &Optimizer,
    compile: impl Fn(&[u32]) -> Result<T, Error>,
) -> Result<()> {
    let back_end = each(|it: &Vec<u32>| time(|| Ok(compile(it)?)));
    let spirv = each(|it: &Vec<u32>| time(|| Ok(optimizer.run(it)?)));
    let ratio = |times: Option<[Duration; 2]>| times.map(|it| it[0].div_duration_f64(it[1]));
    let ratios: Option<_> =
        tour::best(modules, [&back_end, &spirv])?.into_iter().map(ratio).collect();
    let (count, ratio) = (modules.len(), median(ratios.context("a module cannot be optimised")?));
    println!("We compile {count} modules, in {ratio:.2} times the time of -O at the median.");
    Ok(())
}

/// A line for each named figure, which has a pair for each module.
pub fn sizes(peer: &str, figures: &[(&str, Vec<[u32; 2]>)]) -> String {
    let headings = [
        &format!("{} modules", figures[0].1.len()),
        "Ours",
        &format!("{peer}'s"),
        "Geometric mean of the ratios",
        "Median",
        "Modules where we have fewer, and more",
    ];
    let line = |(name, pairs): &(&str, Vec<[u32; 2]>)| {
        let (count, pairs) = (pairs.len() as f64, || pairs.iter().copied());
        let [ours, theirs] = [0, 1].map(|side| pairs().map(|it| it[side]).sum::<u32>().to_string());
        let [fewer, more] = [0, 1].map(|side| pairs().filter(|it| it[side] < it[1 - side]).count());
        let mean = (pairs().map(|it| ratio(it).ln()).sum::<f64>() / count).exp();
        let [mean, median] =
            [mean, median(pairs().map(ratio).collect())].map(|it| format!("{it:.2}"));
        vec![name.to_string(), ours, theirs, mean, median, format!("{fewer}, {more}")]
    };
    table([headings.map(String::from).into()].into_iter().chain(figures.iter().map(line)).collect())
}

/// Names the modules for which we have many more instructions.
pub fn print_longer<'a>(modules: impl Iterator<Item = (&'a str, [u32; 2])>) {
    let longer = Vec::from_iter(modules.filter(|it| ratio(it.1) > MUCH_LONGER).map(|it| it.0));
    let (count, names) = (longer.len(), longer.join(" "));
    println!("{count} have over {MUCH_LONGER} times its instructions: {names}");
}

/// A shader with no temporary counts as having one.
fn ratio([ours, theirs]: [u32; 2]) -> f64 {
    f64::from(ours.max(1)) / f64::from(theirs.max(1))
}
