//! `cargo xtask bench --glsl`: the GLSL front end beside glslang and naga.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use lapidary::Loaded;
use lapidary_conformance::corpus::{Corpus, GlslSource, Selection};
use lapidary_conformance::front_end;
use lapidary_conformance::setting::guarded;
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{Judges, files};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::program::process_time;
use super::report::{median, print_table};
use super::time;

/// Our time and another compiler's.
type Pair = [Duration; 2];

pub fn run(selection: &Selection, judges: &Judges, program: &Path) -> Result<()> {
    let sources = selection.glsl_sources(&selection.find(judges, &[Corpus::Apps])?.shaders)?;
    let (shaderc, output) = (Shaderc::load(judges)?, tempfile::NamedTempFile::new()?);
    table("The front end alone, warm and in process, beside glslang", &sources, |how| {
        let text = files::read(&how.path)?;
        // The first shader of a version and a stage pays for parsing the built-ins.
        shaderc.compile(&text, how)??;
        Ok(Some([ours(&text, how)?, time(|| shaderc.compile(&text, how)?)?]))
    });
    table("The same beside naga, on the shaders that it takes", &sources, |how| {
        let text = files::read(&how.path)?;
        let Ok(naga) = guarded(|| time(|| naga(&text, how))) else { return Ok(None) };
        Ok(Some([ours(&text, how)?, naga]))
    });
    table("A process for each shader, run once, beside `glslc -O`", &sources, |how| {
        let run = |command: &mut Command| {
            process_time(command.arg("-O").args(how.arguments()).arg("-o").arg(output.path()))
        };
        Ok(Some([run(Command::new(program).arg("glslc"))?, run(&mut judges.command("glslc"))?]))
    });
    Ok(())
}

/// Measures each source, and prints a line for each family.
fn table(
    heading: &str,
    sources: &[GlslSource],
    measure: impl Fn(&Invocation) -> Result<Option<Pair>>,
) {
    println!("\n{heading}\n");
    let (progress, mut rows) = (indicatif::ProgressBar::new(sources.len() as u64), Vec::new());
    for GlslSource { shader, how } in progress.wrap_iter(sources.iter()) {
        let family = shader.name.split_once('/').map_or(".", |(family, _)| family);
        match measure(how) {
            Ok(pair) => rows.extend(pair.map(|pair| (family, pair))),
            Err(error) => progress.suspend(|| println!("LEFT OUT {}: {error}", shader.name)),
        }
    }
    progress.finish_and_clear();
    if !rows.is_empty() {
        print(&rows);
    }
}

/// From text to unoptimised SPIR-V.
fn ours(text: &[u8], how: &Invocation) -> Result<Duration> {
    let options = front_end::options(how)?;
    time(|| {
        let shader = Loaded::of_source_bytes(text, &how.path, &options, &Default::default())?;
        Ok(shader.words()?.len())
    })
}

fn naga(text: &[u8], how: &Invocation) -> Result<Vec<u32>> {
    use naga::ShaderStage::{Compute, Fragment, Vertex};
    let stages = [("vert", Vertex), ("frag", Fragment), ("comp", Compute)];
    let (_, stage) = stages.into_iter().find(|it| it.0 == how.stage).context("no such stage")?;
    let defines = how.defines.iter().cloned().collect();
    let options = naga::front::glsl::Options { stage, defines };
    let module = naga::front::glsl::Frontend::default().parse(&options, str::from_utf8(text)?)?;
    // Its writer needs the types that validation works out, but none of the checks.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::spv::write_vec(&module, &info, &Default::default(), None)?)
}

fn print(rows: &[(&str, Pair)]) {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|&(family, pair)| families.entry(family).or_default().push(pair));
    let all = ("all", rows.iter().map(|row| row.1).collect());
    let headings = ["", "shaders", "our median", "theirs", "median ratio", "least", "of totals"];
    let line = |(family, pairs): (&str, Vec<Pair>)| {
        let ratios = Vec::from_iter(pairs.iter().map(|it| it[1].div_duration_f64(it[0])));
        let middle =
            |at: usize| median(pairs.iter().map(|it| it[at].as_secs_f64() * 1e3).collect());
        let total = |at: usize| pairs.iter().map(|it| it[at]).sum::<Duration>();
        vec![
            family.into(),
            pairs.len().to_string(),
            format!("{:.2} ms", middle(0)),
            format!("{:.2} ms", middle(1)),
            format!("{:.1}", median(ratios.clone())),
            format!("{:.1}", ratios.into_iter().fold(f64::MAX, f64::min)),
            format!("{:.1}", total(1).div_duration_f64(total(0))),
        ]
    };
    let lines = families.into_iter().chain([all]).map(line);
    print_table([headings.map(String::from).into()].into_iter().chain(lines).collect());
}
