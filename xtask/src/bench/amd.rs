//! Compares the machine code that an AMD driver makes of each compute module, before and after.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::vk::DescriptorType;
use lapidary::Optimizer;
use lapidary::reflect::{Binding, Reflection};
use lapidary_conformance::setting::Setting;
use lapidary_judges::spirv_tools::{Recipe, SpirvTools};
use lapidary_judges::{Judges, files};
use lapidary_vulkan::statistics::{self, FAMILY, Pipeline, Statistics};
use rayon::prelude::*;

use super::tables::mean_ratio;
use super::{Input, reflect};

const FORMS: [&str; 3] = ["unoptimised", "spirv-opt -O", "lapidary -O"];
/// How many descriptors an array of open length gets.
const OPEN_LENGTH: u32 = 64;

pub fn run(inputs: &[Input], judges: &Judges, tools: &SpirvTools) -> Result<()> {
    statistics::driver()?;
    let rows =
        inputs.par_iter().with_max_len(1).map(|input| Ok((input, measure(input, judges, tools)?)));
    let rows: Vec<_> = rows.collect::<Result<_>>()?;
    let rows: Vec<_> =
        rows.into_iter().filter_map(|(input, row)| Some((&input.name, row?))).collect();
    ensure!(!rows.is_empty(), "the driver accepts none of the modules");

    println!("RADV for {FAMILY}, on the {} compute modules that it accepts.", rows.len());
    println!("Ratios are geometric means against spirv-opt's.\n");
    println!(
        "| form | instructions | ratio | registers ratio | modules that spill | creation time |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (form, name) in FORMS.iter().enumerate() {
        let each = || rows.iter().map(|(_, row)| (row[form], row[1]));
        let ratio = |of: fn(Statistics) -> u64| {
            mean_ratio(each().map(|(a, b)| [of(a), of(b)].map(|it| it as usize)))
        };
        println!(
            "| {name} | {} | {} | {} | {} | {:.1?} |",
            each().map(|it| it.0.instructions).sum::<u64>(),
            ratio(|it| it.instructions),
            ratio(|it| it.registers),
            each().filter(|it| it.0.spills > 0).count(),
            each().map(|it| it.0.time).sum::<Duration>(),
        );
    }
    let mut lines = String::new();
    for (name, row) in &rows {
        let spills = row.map(|it| it.spills);
        if spills[2] > spills[0].max(spills[1]) {
            println!("{name} gains spills: {spills:?}");
        }
        lines += &format!(
            "{name}\t{:?}\t{:?}\t{spills:?}\n",
            row.map(|it| it.instructions),
            row.map(|it| it.registers)
        );
    }
    files::write(&files::scratch("amd.tsv"), lines.as_bytes())
}

/// Nothing, unless the driver takes the module as it came and after spirv-opt.
fn measure(input: &Input, judges: &Judges, tools: &SpirvTools) -> Result<Option<[Statistics; 3]>> {
    let words = files::read_words(&input.path)?;
    let reflection = reflect(&words)?;
    let Some(entry) = reflection.entry_points.iter().find(|it| it.stage == "GLCompute") else {
        return Ok(None);
    };
    let Some(bindings) = bindings(&reflection) else { return Ok(None) };
    let compile = |words| {
        statistics::compile(
            judges,
            &Pipeline { words, entry: entry.name.clone(), bindings: bindings.clone() },
        )
    };
    let theirs = || compile(tools.optimized(&words, &input.env, Recipe::Speed)?);
    let Ok((before, theirs)) = compile(words.clone()).and_then(|before| Ok((before, theirs()?)))
    else {
        return Ok(None);
    };
    let ours = Optimizer::new(Setting::O.options()).run(&words)?.words;
    Ok(Some([before, theirs, compile(ours).context(input.name.clone())?]))
}

/// The type and count of each descriptor. Nothing, if the runner lacks one's type.
fn bindings(reflection: &Reflection) -> Option<BTreeMap<[u32; 2], (i32, u32)>> {
    let describe = |it: &Binding| {
        let mut kinds = (0..=DescriptorType::STORAGE_BUFFER.as_raw()).map(DescriptorType::from_raw);
        let kind = kinds.find(|kind| format!("{kind:?}").eq_ignore_ascii_case(&it.kind))?;
        Some(([it.set, it.binding], (kind.as_raw(), it.count.unwrap_or(OPEN_LENGTH))))
    };
    reflection.bindings.iter().map(describe).collect()
}
