//! `cargo xtask bench --dxbc`: the size of our Direct3D bytecode and its time, beside FXC's.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressIterator;
use lapidary::Optimizer;
use lapidary_conformance::setting::Setting;
use lapidary_dxbc::machine::Stage;
use lapidary_judges::d3dcompiler::{self, D3dCompiler};
use lapidary_judges::files;

use super::Input;
use super::direct3d::{print_beside_optimising, print_longer, sizes, unless_refused};
use super::fxc::{self, Outcome};
use super::program::process_time;
use super::tables::{Page, speeds};
use super::tour::{self, each};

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
    let compile = |words: &[u32]| optimizer.dxbc(words, &Default::default());
    let (mut rows, mut modules, mut no_hlsl, mut no_bytecode) = (Vec::new(), Vec::new(), 0, 0);
    for input in inputs.iter().progress() {
        let words = files::read_words(&input.path)?;
        let Some(ours) = unless_refused(compile(&words))? else { continue };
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
    print_beside_optimising(&modules, &optimizer, compile)?;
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

fn print_sizes(rows: &[Row], page: Page) -> Result<()> {
    println!("\nBeside {}", d3dcompiler::VERSION);
    let figures: [(_, Figure); 3] = [
        ("Instructions", |it| it.instructions),
        ("Temporaries", |it| it.temps),
        ("The same, with the elements of arrays", |it| it.temps + it.elements),
    ];
    let pairs = |figure| rows.iter().map(|row| row.sizes.map(figure)).collect();
    print_longer(rows.iter().map(|row| (&*row.input.name, row.sizes.map(|it| it.instructions))));
    page.show("dxbc-size", &sizes("FXC", &figures.map(|(name, figure)| (name, pairs(figure)))))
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
