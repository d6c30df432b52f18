//! Measures specialising a prepared module, beside a whole `-O` and beside spirv-opt.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lapidary::{Optimizer, Prepared, Values};
use lapidary_conformance::setting::Setting;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::{Recipe, SpirvTools};

use super::tables::median;
use super::tour::{self, each, time};
use super::{Input, reflect};

/// A module with specialisation constants, and their defaults as each tool takes them.
struct Job<'a> {
    env: &'a str,
    words: Vec<u32>,
    prepared: Prepared,
    values: Values,
    defaults: String,
}

pub fn run(inputs: &[Input], tools: &SpirvTools) -> Result<()> {
    let (optimizer, mut jobs) = (Optimizer::new(Setting::O.options()), Vec::new());
    for input in inputs {
        jobs.extend(job(input, &optimizer).context(input.name.clone())?);
    }
    let special = each(|job: &Job| time(|| Ok(job.prepared.specialize(&job.values)?)));
    let whole = each(|job: &Job| time(|| Ok(optimizer.run(&job.words)?)));
    let theirs = each(|job: &Job| {
        Ok(tools.optimize(&job.words, job.env, Recipe::Specialise(&job.defaults))?.1)
    });
    let rows: Option<Vec<_>> =
        tour::best(&jobs, [&special, &whole, &theirs])?.into_iter().collect();
    let rows = rows.context("a module cannot be specialised")?;
    ensure!(!rows.is_empty(), "no module has specialisation constants");
    let ratio = |above: usize, below: usize| {
        median(rows.iter().map(|it| it[above].div_duration_f64(it[below])).collect())
    };
    let total = |at: usize| rows.iter().map(|row| row[at]).sum::<Duration>();
    println!("{} modules have specialisation constants, and each gets its default.", rows.len());
    println!(
        "specialising takes {:.2} of a whole -O at the median, and {:.1?} in all",
        ratio(0, 1),
        total(0)
    );
    println!(
        "spirv-opt takes {:.0} times as long at the median, and {:.1?} in all",
        ratio(2, 0),
        total(2)
    );
    Ok(())
}

fn job<'a>(input: &'a Input, optimizer: &Optimizer) -> Result<Option<Job<'a>>> {
    let words = files::read_words(&input.path)?;
    let mut constants = reflect(&words)?.spec_constants;
    constants.dedup_by_key(|it| it.id);
    if constants.is_empty() {
        return Ok(None);
    }
    let values =
        constants.iter().fold(Values::default(), |values, it| values.spec(it.id, &it.default));
    let defaults: Vec<_> = constants.iter().map(|it| format!("{}:{}", it.id, it.default)).collect();
    let prepared = optimizer.prepare(&words)?;
    // Some defaults are not meant to be used, and leave an array empty.
    if let Err(lapidary::Error::Spec(cause)) = prepared.specialize(&values) {
        println!("LEFT OUT {}: {cause}", input.name);
        return Ok(None);
    }
    Ok(Some(Job { env: &input.env, words, prepared, values, defaults: defaults.join(" ") }))
}
