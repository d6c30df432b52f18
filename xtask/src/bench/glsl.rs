//! `cargo xtask bench --glsl`: the whole job from GLSL beside glslc, and its front end beside others.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lapidary::Loaded;
use lapidary_conformance::corpus::{Corpus, GlslSource, Selection};
use lapidary_conformance::front_end;
use lapidary_conformance::setting::guarded;
use lapidary_judges::shaderc::{Invocation, Shaderc};
use lapidary_judges::{Judges, files};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::program::process_time;
use super::tables::{Page, speeds};
use super::tour::{self, Tour, each, time};

struct Source {
    name: String,
    how: Invocation,
    text: Vec<u8>,
}

pub fn run(selection: &Selection, judges: &Judges, program: &Path, page: Page) -> Result<()> {
    let sources = selection.glsl_sources(&selection.find(judges, &[Corpus::Apps])?.shaders)?;
    let read = |GlslSource { shader, how }| {
        Ok(Source { name: shader.name, text: files::read(&how.path)?, how })
    };
    let sources = sources.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let (shaderc, output) = (Shaderc::load(judges)?, tempfile::NamedTempFile::new()?);

    let process = |command: &mut Command, source: &Source| {
        process_time(command.arg("-O").args(source.how.arguments()).arg("-o").arg(output.path()))
    };
    let whole = each(|it| process(Command::new(program).arg("glslc"), it));
    let glslc = each(|it| process(&mut judges.command("glslc"), it));
    let whole = tour::best(&sources, [&whole, &glslc])?;
    for (source, _) in sources.iter().zip(&whole).filter(|(_, times)| times.is_none()) {
        println!("LEFT OUT {}: a compiler fails on it", source.name);
    }

    let front_end = each(|Source { how, text, .. }| {
        let options = front_end::options(how)?;
        let load = || Loaded::of_source_bytes(text, &how.path, &options, &Default::default());
        time(|| Ok(load()?.words()?.len()))
    });
    let beside = |other: Tour<Source>| tour::best(&sources, [&front_end, other]);
    let glslang = beside(&each(|it: &Source| time(|| shaderc.compile(&it.text, &it.how)?)))?;
    let naga = beside(&each(|it: &Source| guarded(|| time(|| naga(&it.text, &it.how)))))?;
    let sets = [
        ("A process for each shader, beside `glslc -O`", whole),
        ("The front end alone, beside glslang", glslang),
        ("The same beside naga, where it can", naga),
    ];
    page.show("glsl", &speeds(sets.map(|(name, it)| (name, it.into_iter().flatten().collect()))))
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
