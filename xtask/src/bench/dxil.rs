//! `cargo xtask bench --dxil`: the size of our DXIL and its time, beside SPIRV-Cross and DXC.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressIterator;
use lapidary::{Optimizer, dxil};
use lapidary_conformance::setting::Setting;
use lapidary_judges::dxc::{self, Dxc};
use lapidary_judges::spirv_cross::SpirvCross;
use lapidary_judges::{Answer, Timed, files};

use super::Input;
use super::direct3d::{print_beside_optimising, print_longer, sizes, unless_refused};
use super::tables::{Page, speeds};
use super::tour::{self, each, time};

/// DXC is stopped after so much processor time.
const LIMIT: Duration = Duration::from_secs(10);
/// SPIRV-Cross writes the HLSL of 2018.
const FLAGS: [&str; 4] = ["-O3", "-HV", "2018", "-enable-16bit-types"];
/// They get shader model 6.5 unless we need more. 6.6 takes two instructions for each handle.
const LEAST_MINOR: u32 = 5;

/// A module, and what to compile it for.
struct Task<'a> {
    name: &'a str,
    words: Vec<u32>,
    stage: &'static str,
    minor: u32,
}

/// The other way to DXIL.
struct Peers {
    cross: SpirvCross,
    dxc: Dxc,
}

/// Measures the modules that have one entry point and compile, and prints the figures.
pub fn run(inputs: &[Input], times_theirs: bool, tsv: Option<&Path>, page: Page) -> Result<()> {
    let peers = Peers { cross: SpirvCross::install()?, dxc: Dxc::install(&dxc::NATIVE)? };
    let optimizer = Optimizer::new(Setting::O.options());
    let compile = |words: &[u32]| optimizer.dxil(words, &dxil::Options::default());
    let (mut modules, mut tasks, mut counts, mut no_hlsl) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for Input { name, path, .. } in inputs.iter().progress() {
        let words = files::read_words(path)?;
        let Some(ours) = unless_refused(compile(&words))? else { continue };
        modules.push(words.clone());
        let (stage, minor) = (ours.stage.name(), ours.shader_model.minor().max(LEAST_MINOR));
        let task = Task { name, words, stage, minor };
        let Ok(hlsl) = peers.cross.to_hlsl(&task.words, minor)? else {
            no_hlsl += 1;
            continue;
        };
        let keep = |end: &str, bytes: &[u8]| {
            files::write(&files::scratch(&format!("dxil/{name}.{end}")), bytes)
        };
        keep("hlsl", &hlsl.bytes)?;
        if let Some(theirs) = &peers.cached(&task, &hlsl.bytes)? {
            keep("dxil", theirs)?;
            counts.push([peers.instructions(&ours.bytes)?, peers.instructions(theirs)?]);
            tasks.push(task);
        }
    }
    ensure!(!tasks.is_empty(), "no module compiles both ways");
    print_beside_optimising(&modules, &optimizer, compile)?;
    let no_dxil = modules.len() - no_hlsl - tasks.len();
    println!("SPIRV-Cross refuses {no_hlsl}. DXC refuses {no_dxil} more, or takes over {LIMIT:?}.");
    let named = || tasks.iter().map(|task| task.name).zip(counts.iter().copied());
    print_longer(named());
    page.show("dxil-size", &sizes("DXC", &[("Instructions", counts.clone())]))?;
    if times_theirs {
        let ours = each(|task: &Task| time(|| Ok(compile(&task.words)?)));
        let theirs = each(|task: &Task| peers.time(task));
        let pairs = tour::best(&tasks, [&ours, &theirs])?.into_iter().flatten().collect();
        page.show("dxil-speed", &speeds([("Beside SPIRV-Cross and DXC", pairs)]))?;
    }
    let Some(path) = tsv else { return Ok(()) };
    let lines = named().map(|(name, [ours, theirs])| format!("{name}\t{ours}\t{theirs}\n"));
    let text = "module\tlapidary\tdxc\n".to_owned() + &String::from_iter(lines);
    files::write(&std::path::absolute(path)?, text.as_bytes())
}

impl Peers {
    fn compile(&self, task: &Task, hlsl: &[u8]) -> Result<Answer<Timed>> {
        let profile = format!("-T{}_6_{}", task.stage, task.minor);
        self.dxc.compile(hlsl, &[&FLAGS[..], &[&profile]].concat(), LIMIT)
    }

    /// DXC's container, if it gives one.
    fn cached(&self, task: &Task, hlsl: &[u8]) -> Result<Option<Vec<u8>>> {
        let key = files::key((self.dxc.release, FLAGS, task.stage, task.minor, hlsl));
        let make = || Ok(self.compile(task, hlsl)?.map(|it| it.bytes).unwrap_or_default());
        Ok(Some(files::cached(&format!("dxil/{key:016x}"), make)?).filter(|it| !it.is_empty()))
    }

    /// The processor time of both calls.
    fn time(&self, task: &Task) -> Result<Duration> {
        let hlsl = self.cross.to_hlsl(&task.words, task.minor)?.map_err(|why| anyhow!(why))?;
        Ok(hlsl.time + self.compile(task, &hlsl.bytes)?.map_err(|why| anyhow!(why))?.time)
    }

    fn instructions(&self, container: &[u8]) -> Result<u32> {
        Ok(instructions(&self.dxc.disassemble(container)?.map_err(|why| anyhow!(why))?))
    }
}

/// In a listing, only an instruction starts after two spaces with a result or an opcode.
fn instructions(listing: &str) -> u32 {
    let indented = listing.lines().filter_map(|line| line.strip_prefix("  "));
    indented.filter(|it| it.starts_with(|it: char| it == '%' || it.is_alphabetic())).count() as u32
}

#[test]
fn only_instructions_are_counted() {
    let listing = ";   float4 k;\n%T = type { i8* }\ndefine void @main() {\n  %1 = add i32 1, 2\n  \
        switch i32 %1, label %2 [\n    i32 0, label %2\n  ]\n\n; <label>:2\n  ret void\n}\n!0 = !{}";
    assert_eq!(instructions(listing), 3);
}
