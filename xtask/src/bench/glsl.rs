//! `cargo xtask bench --glsl`: the GLSL front end beside glslang and naga.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use lapidary::Loaded;
use lapidary_conformance::corpus::{Corpus, GlslSource, Selection};
use lapidary_conformance::front_end;
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{Judges, files};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::program::process_time;
use super::report::{median, print_table};
use super::time;

/// Our time and another compiler's.
type Pair = [Duration; 2];

/// What is compared: its heading, and each source's family and times.
type Table<'a> = (&'a str, Vec<(&'a str, Pair)>);

pub fn run(selection: &Selection, judges: &Judges, program: &Path) -> Result<()> {
    let sources = selection.glsl_sources(&selection.find(judges, &[Corpus::Apps])?.shaders)?;
    let (shaderc, output) = (Shaderc::load(judges)?, tempfile::NamedTempFile::new()?);
    let mut tables: [Table; 3] = [
        "A process for each shader, from source to optimised SPIR-V, beside `glslc -O`",
        "The front end alone, warm and in process, beside glslang",
        "The same beside naga, on the shaders that it takes",
    ]
    .map(|heading| (heading, Vec::new()));
    let progress = indicatif::ProgressBar::new(sources.len() as u64);
    for GlslSource { shader, how } in progress.wrap_iter(sources.iter()) {
        let mut ours = Command::new(program);
        ours.arg("glslc");
        let pairs = warm(how, &shaderc).and_then(|(glslang, naga)| {
            let whole = processes([ours, judges.command("glslc")], how, output.path())?;
            Ok([Some(whole), Some(glslang), naga])
        });
        let family = shader.name.split_once('/').map_or(".", |(family, _)| family);
        match pairs {
            Ok(pairs) => tables.iter_mut().zip(pairs).for_each(|((_, rows), pair)| {
                rows.extend(pair.map(|pair| (family, pair)));
            }),
            Err(error) => progress.suspend(|| println!("LEFT OUT {}: {error}", shader.name)),
        }
    }
    progress.finish_and_clear();
    tables.iter().filter(|(_, rows)| !rows.is_empty()).for_each(print);
    Ok(())
}

/// Each program runs once, as in a build.
fn processes(mut programs: [Command; 2], how: &Invocation, output: &Path) -> Result<Pair> {
    let [ours, theirs] = programs
        .each_mut()
        .map(|command| process_time(command.arg("-O").args(how.arguments()).arg("-o").arg(output)));
    Ok([ours?, theirs?])
}

/// From text to unoptimised SPIR-V, beside glslang and, if it takes the shader, naga.
fn warm(how: &Invocation, shaderc: &Shaderc) -> Result<(Pair, Option<Pair>)> {
    let (text, options) = (files::read(&how.path)?, front_end::options(how)?);
    let ours = time(|| {
        let shader = Loaded::of_source_bytes(&text, &how.path, &options, &Default::default())?;
        Ok(shader.words()?.len())
    })?;
    // The first shader of a version and a stage pays for parsing the built-ins.
    shaderc.compile(&text, how)??;
    let glslang = time(|| shaderc.compile(&text, how)?)?;
    let naga = std::panic::catch_unwind(|| time(|| naga(&text, how)).ok()).ok().flatten();
    Ok(([ours, glslang], naga.map(|naga| [ours, naga])))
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

fn print((heading, rows): &Table) {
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
    println!("\n{heading}\n");
    let lines = families.into_iter().chain([all]).map(line);
    print_table([headings.map(String::from).into()].into_iter().chain(lines).collect());
}
