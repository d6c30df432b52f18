//! `cargo xtask bench --dxbc`: the size of our Direct3D bytecode and its time, beside FXC's.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressIterator;
use lapidary::{Error, Optimizer};
use lapidary_conformance::setting::Setting;
use lapidary_dxbc::machine::Stage;
use lapidary_judges::d3dcompiler::{self, D3dCompiler};
use lapidary_judges::files;

use super::Input;
use super::fxc::{self, Outcome};
use super::program::process_time;
use super::tables::{Page, median, speeds, table};
use super::tour::{self, each, time};

/// A module is counted as much longer than FXC's above this ratio.
const MUCH_LONGER: f64 = 1.25;

/// What Microsoft's disassembler shows of a container, whoever made it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Size {
    instructions: u32,
    /// `r` registers.
    temps: u32,
    /// The elements of `x` registers.
    elements: u32,
}

/// One row of the printed table.
type Figure = fn(Size) -> u32;

/// A module that both compile. Ours comes first.
struct Row<'a> {
    input: &'a Input,
    stage: Stage,
    sizes: [Size; 2],
}

/// Measures the modules that have one entry point and compile, and prints the figures.
pub fn run(
    inputs: &[Input],
    program: &Path,
    times_theirs: bool,
    tsv: Option<&Path>,
    page: Page,
) -> Result<()> {
    let (microsoft, optimizer) = (fxc::install()?, Optimizer::new(Setting::O.options()));
    let (mut rows, mut modules, mut no_hlsl, mut no_bytecode) = (Vec::new(), Vec::new(), 0, 0);
    for input in inputs.iter().progress() {
        let words = files::read_words(&input.path)?;
        let ours = match optimizer.dxbc(&words, &Default::default()) {
            Err(Error::Lacks { .. } | Error::Mismatch(_)) => continue,
            outcome => outcome?,
        };
        modules.push(words);
        let stage = lapidary_dxbc::validate(&ours.bytes)?.program.stage;
        match fxc::compile(&microsoft, input, stage)? {
            Outcome::NoHlsl => no_hlsl += 1,
            Outcome::NoBytecode => no_bytecode += 1,
            Outcome::Compiled(theirs) => {
                let sizes = [Size::of(&microsoft, &ours.bytes)?, Size::of(&microsoft, &theirs)?];
                rows.push(Row { input, stage, sizes });
            }
        }
    }
    ensure!(!rows.is_empty(), "no module compiles both ways");
    println!(
        "We compile {} modules, in {:.2} times the time of -O at the median.",
        modules.len(),
        beside_optimising(&modules, &optimizer)?
    );
    println!(
        "SPIRV-Cross refuses {no_hlsl}. FXC refuses {no_bytecode} more, or takes over {:?}.",
        fxc::LIMIT
    );
    print_sizes(&rows, page)?;
    if times_theirs {
        let output = tempfile::NamedTempFile::new()?;
        let ours = each(|row: &Row| {
            let mut command = Command::new(program);
            process_time(command.arg("dxbc").arg(&row.input.path).arg("-o").arg(output.path()))
        });
        let theirs = each(|row: &Row| fxc::time(&microsoft, row.input, row.stage));
        let pairs = tour::best(&rows, [&ours, &theirs])?.into_iter().flatten().collect();
        page.show("dxbc-speed", &speeds([("Beside SPIRV-Cross and FXC", pairs)]))?;
    }
    tsv.map_or(Ok(()), |path| {
        files::write(&std::path::absolute(path)?, by_module(&rows).as_bytes())
    })
}

/// The median ratio of our time for bytecode to that for `-O`.
fn beside_optimising(modules: &[Vec<u32>], optimizer: &Optimizer) -> Result<f64> {
    let bytecode = each(|it: &Vec<u32>| time(|| Ok(optimizer.dxbc(it, &Default::default())?)));
    let spirv = each(|it: &Vec<u32>| time(|| Ok(optimizer.run(it)?)));
    let ratio = |times: Option<[Duration; 2]>| times.map(|it| it[0].div_duration_f64(it[1]));
    let ratios: Option<_> =
        tour::best(modules, [&bytecode, &spirv])?.into_iter().map(ratio).collect();
    Ok(median(ratios.context("a module cannot be optimised")?))
}

fn print_sizes(rows: &[Row], page: Page) -> Result<()> {
    println!("\nBeside {}", d3dcompiler::VERSION);
    let modules = format!("{} modules", rows.len());
    let headings = [
        &modules,
        "Ours",
        "FXC's",
        "Geometric mean of the ratios",
        "Median",
        "Modules where we have fewer, and more",
    ];
    let figures: [(_, Figure); 3] = [
        ("Instructions", |it| it.instructions),
        ("Temporaries", |it| it.temps),
        ("The same, with the elements of arrays", |it| it.temps + it.elements),
    ];
    let line = |(name, figure): (&str, Figure)| {
        let pairs = || rows.iter().map(|row| row.sizes.map(figure));
        let [ours, theirs] = [0, 1].map(|side| pairs().map(|it| it[side]).sum::<u32>().to_string());
        let [fewer, more] = [0, 1].map(|side| pairs().filter(|it| it[side] < it[1 - side]).count());
        let mean = (pairs().map(|it| ratio(it).ln()).sum::<f64>() / rows.len() as f64).exp();
        let [mean, median] =
            [mean, median(pairs().map(ratio).collect())].map(|it| format!("{it:.2}"));
        vec![name.into(), ours, theirs, mean, median, format!("{fewer}, {more}")]
    };
    let lines = [headings.map(String::from).into()].into_iter().chain(figures.map(line));
    page.show("dxbc-size", &table(lines.collect()))?;
    let longer = rows.iter().filter(|row| ratio(row.sizes.map(|it| it.instructions)) > MUCH_LONGER);
    let longer: Vec<_> = longer.map(|row| &*row.input.name).collect();
    println!(
        "{} have over {MUCH_LONGER} times its instructions: {}",
        longer.len(),
        longer.join(" ")
    );
    Ok(())
}

/// Ours to FXC's. A shader with no temporary counts as having one.
fn ratio([ours, theirs]: [u32; 2]) -> f64 {
    f64::from(ours.max(1)) / f64::from(theirs.max(1))
}

fn by_module(rows: &[Row]) -> String {
    let mut text = "module\tcompiler\tinstructions\ttemporaries\telements\n".to_owned();
    for Row { input: Input { name, .. }, sizes, .. } in rows {
        for (side, compiler) in ["lapidary", "fxc"].into_iter().enumerate() {
            let Size { instructions, temps, elements } = sizes[side];
            text += &format!("{name}\t{compiler}\t{instructions}\t{temps}\t{elements}\n");
        }
    }
    text
}

impl Size {
    fn of(microsoft: &D3dCompiler, container: &[u8]) -> Result<Self> {
        Self::parse(&microsoft.disassemble(container, false)?.map_err(|cause| anyhow!(cause))?)
    }

    /// Each line is an instruction, but for comments, the profile, declarations and rows of a table.
    fn parse(listing: &str) -> Result<Self> {
        let is_code = |line: &&str| line.starts_with(char::is_alphabetic);
        let mut size = Self::default();
        for line in listing.lines().map(str::trim).filter(is_code).skip(1) {
            match line.split([' ', '[', ']']).collect::<Vec<_>>()[..] {
                ["dcl_temps", count] => size.temps = size.temps.max(count.parse()?),
                ["dcl_indexableTemp", _, count, ..] => size.elements += count.parse::<u32>()?,
                _ => size.instructions += u32::from(!line.starts_with("dcl_")),
            }
        }
        Ok(size)
    }
}

#[test]
fn only_instructions_are_counted() {
    let listing = "// A comment\nps_5_0\ndcl_immediateConstantBuffer { { 1, 0, 0, 0},\n    { 2, 0, 0, 0} }\n\
        dcl_temps 3\ndcl_indexableTemp x0[5], 4\nif_nz v0.x\n  mov r0.x, x0[0].x\nendif \nret \n";
    assert_eq!(Size::parse(listing).unwrap(), Size { instructions: 4, temps: 3, elements: 5 });
}
