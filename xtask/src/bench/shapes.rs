//! `cargo xtask bench --shapes`: what ten times the work costs, on shaders that grow along one axis.

use std::time::Duration;

use anyhow::{Context, Result};
use lapidary::{Error, Optimizer};
use lapidary_conformance::corpus::Selection;
use lapidary_conformance::setting::{Setting, was_processed};
use lapidary_judges::{self as judges, Judges, files};

use super::shape_sources::{SHAPES, Shape};
use super::tables::table;
use super::tool_shapes;
use super::tour::time;

/// How often the two sizes are timed in turn, so that both meet the same noise.
const ROUNDS: usize = 3;

/// A way of compiling.
#[derive(Clone, Copy)]
enum Way {
    SpirV(Setting),
    Dxbc,
    Dxil,
}

const WAYS: [Way; 6] = [
    Way::SpirV(Setting::O),
    Way::SpirV(Setting::Os),
    Way::SpirV(Setting::InlineAll),
    Way::SpirV(Setting::AllLowered),
    Way::Dxbc,
    Way::Dxil,
];

/// What ten times the work costs.
pub struct Growth {
    /// In time, and in peak heap.
    ratios: [f64; 2],
    /// The time of the larger.
    time: Duration,
}

/// A shape, with its smaller size and what each way of compiling it costs.
pub struct Row {
    pub name: &'static str,
    pub usual: usize,
    pub cells: Vec<Option<Growth>>,
}

pub fn run(selection: &Selection, judges: &Judges) -> Result<()> {
    let names = WAYS.map(|way| match way {
        Way::SpirV(setting) => setting.name(),
        Way::Dxbc => "dxbc",
        Way::Dxil => "dxil",
    });
    let (tools, mut rows) = (tool_shapes::all(), Vec::new());
    let all = SHAPES.iter().map(|it| it.name).chain(tools.iter().map(|it| it.name)).collect();
    let chosen = selection.narrow(all, |&name| name.into())?;
    for shape in SHAPES.iter().filter(|it| chosen.contains(&it.name)) {
        let modules =
            [compile(shape, shape.usual, judges)?, compile(shape, 10 * shape.usual, judges)?];
        let cells = WAYS.into_iter().zip(names).map(|(way, name)| {
            measure(&modules, way).with_context(|| format!("{} at {name}", shape.name))
        });
        rows.push(Row {
            name: shape.name,
            usual: shape.usual,
            cells: cells.collect::<Result<_>>()?,
        });
    }
    print(&names, &rows);
    tool_shapes::run(tools.iter().filter(|it| chosen.contains(&it.name)))
}

/// Prints a column for each way of compiling, and the worst of all.
pub fn print(names: &[&str], rows: &[Row]) {
    if rows.is_empty() {
        return;
    }
    let headings = ["shape", "N"].iter().chain(names).map(|&it| it.into()).collect();
    let (mut lines, mut worst) = (vec![headings], [(0.0, String::new()), (0.0, String::new())]);
    for shape in rows {
        let mut line = vec![shape.name.into(), shape.usual.to_string()];
        for (cell, name) in shape.cells.iter().zip(names) {
            let &Some(Growth { ratios, time }) = cell else {
                line.push("refused".into());
                continue;
            };
            line.push(format!("{:.1}, {:.1} ({time:.0?})", ratios[0], ratios[1]));
            for (worst, ratio) in worst.iter_mut().zip(ratios).filter(|(it, ratio)| *ratio > it.0) {
                *worst = (ratio, format!("{} at {name}", shape.name));
            }
        }
        lines.push(line);
    }
    println!("What 10 N costs over N: in time, and in peak heap. Then the time of 10 N.\n");
    print!("{}", table(lines));
    for (what, (ratio, name)) in ["time", "memory"].into_iter().zip(worst) {
        println!("The most {what}: {ratio:.1} times, for {name}.");
    }
}

/// Gives nothing if Direct3D lacks room.
fn measure(modules: &[Vec<u32>; 2], way: Way) -> Result<Option<Growth>> {
    let setting = if let Way::SpirV(setting) = way { setting } else { Setting::O };
    let optimizer = Optimizer::new(setting.options());
    let found = growth(modules, |words| match way {
        Way::SpirV(_) => was_processed(&optimizer.run(words)?),
        Way::Dxbc => Ok(optimizer.dxbc(words, &Default::default()).map(drop)?),
        Way::Dxil => Ok(optimizer.dxil(words, &Default::default()).map(drop)?),
    });
    match found.as_ref().map_err(anyhow::Error::downcast_ref) {
        Err(Some(Error::Lacks { .. } | Error::Mismatch(_))) => Ok(None),
        _ => found.map(Some),
    }
}

/// Measures the compiling of an input, and of one that is ten times the work.
pub fn growth<T>(inputs: &[T; 2], compile: impl Fn(&T) -> Result<()>) -> Result<Growth> {
    let (mut times, mut heaps) = ([Duration::MAX; 2], [0.0; 2]);
    for (input, heap) in inputs.iter().zip(&mut heaps) {
        let mut outcome = Ok(());
        *heap = allocation_counter::measure(|| outcome = compile(input)).bytes_max as f64;
        outcome?;
    }
    for at in [0, 1].repeat(ROUNDS) {
        times[at] = times[at].min(time(|| compile(&inputs[at]))?);
    }
    Ok(Growth {
        ratios: [times[1].div_duration_f64(times[0]), heaps[1] / heaps[0]],
        time: times[1],
    })
}

/// glslang takes its time over large shaders, so the cache keeps them.
fn compile(shape: &Shape, n: usize, judges: &Judges) -> Result<Vec<u32>> {
    let (name, text) = (shape.name, (shape.write)(n));
    if !text.starts_with("#version") {
        return Ok(lapidary::source::compile(&text, "shape.lir", &Default::default())?.words);
    }
    let source = files::cache()?.join(format!("shapes/{name}-{n}-{:x}.comp", files::key(&text)));
    let module = source.with_added_extension("spv");
    if !module.exists() {
        files::write(&source, text.as_bytes())?;
        let mut glslc = judges.command("glslc");
        files::write(&module, &judges::output(glslc.args(["-O0", "-o", "-"]).arg(&source))?)?;
    }
    files::read_words(&module)
}
