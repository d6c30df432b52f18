//! Measures specialising a prepared module, beside a whole `-O` and beside spirv-opt.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lapidary::{Optimizer, Values};
use lapidary_conformance::setting::Setting;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::{Recipe, SpirvTools};

use super::report::median;
use super::{Input, fastest, reflect, time};

pub fn run(inputs: &[Input], tools: &SpirvTools) -> Result<()> {
    let mut rows = Vec::new();
    for input in inputs {
        rows.extend(measure(input, tools).context(input.name.clone())?);
    }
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

fn measure(input: &Input, tools: &SpirvTools) -> Result<Option<[Duration; 3]>> {
    let words = files::read_words(&input.path)?;
    let mut constants = reflect(&words)?.spec_constants;
    constants.dedup_by_key(|it| it.id);
    if constants.is_empty() {
        return Ok(None);
    }
    let values =
        constants.iter().fold(Values::default(), |values, it| values.spec(it.id, &it.default));
    let defaults: Vec<_> = constants.iter().map(|it| format!("{}:{}", it.id, it.default)).collect();
    let optimizer = Optimizer::new(Setting::O.options());
    let prepared = optimizer.prepare(&words)?;
    // Some defaults are not meant to be used, and leave an array empty.
    if let Err(lapidary::Error::Spec(cause)) = prepared.specialize(&values) {
        println!("LEFT OUT {}: {cause}", input.name);
        return Ok(None);
    }
    let theirs = || tools.optimize(&words, &input.env, Recipe::Specialise(&defaults.join(" ")));
    Ok(Some([
        time(|| Ok(prepared.specialize(&values)?))?,
        time(|| Ok(optimizer.run(&words)?))?,
        fastest(theirs)?.time,
    ]))
}
