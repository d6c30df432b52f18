//! The benchmark's main part: our sizes and our speed at `-O`, beside spirv-opt's.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lapidary::Optimizer;
use lapidary_conformance::setting::{Setting, was_processed};
use lapidary_conformance::size::Size;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::{Recipe, SpirvTools};
use rayon::prelude::*;

use super::Input;
use super::tour::{self, Library};

/// All that was measured of one module.
pub struct Row<'a> {
    pub input: &'a Input,
    /// The input's instructions, debug info included, since all of them are read.
    pub instructions: usize,
    pub bytes: usize,
    pub size: Size,
    pub round_trip: Size,
    pub speed: Size,
    pub small: Size,
    pub inlined: Size,
    /// After `spirv-opt -O` and `-Os`.
    pub their_speed: Size,
    pub their_small: Size,
    pub time: Duration,
    pub their_time: Option<Duration>,
}

/// A row for each module that both optimisers take. spirv-opt is timed only if it is given.
pub fn measure<'a>(
    inputs: &'a [Input],
    ours: Library,
    theirs: Option<Library>,
) -> Result<Vec<Row<'a>>> {
    // Nothing is timed yet, so every core may work.
    let sized = inputs.par_iter().with_max_len(1).filter_map(|input| {
        let row = sizes(input, ours.tools);
        row.inspect_err(|error| println!("LEFT OUT {}: {error:#}", input.name)).ok()
    });
    let mut rows: Vec<_> = sized.collect();
    ensure!(!rows.is_empty(), "no module could be measured");
    let tour = |library: Option<Library>, rows: &[&Row]| match library {
        Some(it) => Ok(it.tour(&Vec::from_iter(rows.iter().map(|row| row.input)))?.times),
        None => Ok(vec![Some(Duration::ZERO); rows.len()]),
    };
    let times = tour::best(&rows, [&|rows| tour(Some(ours), rows), &|rows| tour(theirs, rows)])?;
    for (row, times) in rows.iter_mut().zip(times) {
        let times = times.with_context(|| format!("a library fails on {}", row.input.name))?;
        (row.time, row.their_time) = (times[0], theirs.map(|_| times[1]));
    }
    Ok(rows)
}

fn sizes<'a>(input: &'a Input, tools: &SpirvTools) -> Result<Row<'a>> {
    let words = files::read_words(&input.path)?;
    let theirs = |recipe| tools.optimized(&words, &input.env, recipe).map(|it| Size::of(&it));
    let ours = |setting: Setting| {
        let output = Optimizer::new(setting.options()).run(&words)?;
        // Handing back the input takes no time, and must not count as speed.
        was_processed(&output).map(|()| Size::of(&output.words))
    };
    Ok(Row {
        input,
        instructions: lapidary_grammar::instructions(&words).count(),
        bytes: 4 * words.len(),
        size: Size::of(&words),
        round_trip: ours(Setting::O0)?,
        speed: ours(Setting::O)?,
        small: ours(Setting::Os)?,
        inlined: ours(Setting::InlineAll)?,
        their_speed: theirs(Recipe::Speed)?,
        their_small: theirs(Recipe::Size)?,
        time: Duration::ZERO,
        their_time: None,
    })
}
