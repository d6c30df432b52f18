//! Compiles the suites' GLSL with `glslang -gVS`, and checks that the debug info survives `-O` and
//! `-Os` and changes no code.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use lapidary_grammar::{Opcode, instructions};
use lapidary_ir::debug::{Event, Mark, Site};
use lapidary_ir::{Module, Op, Table, text};
use lapidary_judges::spirv_tools::Layout;
use lapidary_judges::{self as judges, Judges, files};
use rayon::prelude::*;

use super::ours;
use crate::check::Check;
use crate::corpus::{GlslSource, Shader};
use crate::expectations::Status;
use crate::harness::Harness;
use crate::setting::Setting;
use crate::validator::Validator;

const SAMPLE: usize = 12;
const STRIP: [&str; 2] = ["--strip-debug", "--strip-nonsemantic"];

#[derive(Clone, Copy, Default)]
struct Figures {
    modules: usize,
    /// Those whose operations are also those of the same source compiled without debug info.
    as_plain: usize,
    with_values: usize,
    with_chains: usize,
    /// With debug info, and without.
    times: [Duration; 2],
}

pub fn check(harness: &Harness, sources: &[GlslSource]) -> Result<()> {
    if sources.is_empty() {
        return Ok(());
    }
    let validator = Validator::new(&harness.tools)?;
    let sample: Vec<_> = sources.iter().step_by(if harness.full { 1 } else { SAMPLE }).collect();
    let figures = sample.par_iter().map(|source| {
        let report = |found| harness.expected.report(Check::DebugInfo, source.shader.id(), found);
        let skip = |cause| {
            report(Some(Status::Inconclusive.because(cause)));
            Ok(None)
        };
        let Some(shader) = compile(&harness.judges, source)? else {
            return skip("glslang does not compile it with -gVS");
        };
        let (input, plain) =
            (files::read_words(&shader.path)?, files::read_words(&source.shader.path)?);
        if validator.check(&input, &shader.env, Layout::Scalar).is_err() {
            return skip("what glslang makes of it with -gVS is invalid");
        } else if ours(&STRIP, &plain).is_err() {
            return skip("lapidary does not take it even without debug info");
        }
        report(None);
        let mut figures = None;
        for level in ["-Os", "-O"] {
            let output = ours(&[level], &input);
            let verdict = output.as_ref().map_err(|error| anyhow!("{error}")).and_then(|output| {
                validator.check_output(&input, output, &shader.env)?;
                judge(level, &input, &plain, output)
            });
            match verdict {
                Ok(found) => figures = Some(found),
                Err(error) => {
                    harness.failures.add(&shader, level, &error, output.ok().as_deref())?
                }
            }
        }
        // A failure to optimise has been recorded above.
        let time = |words: &[u32]| Setting::O.time(words).unwrap_or_default();
        Ok(figures.map(|it| Figures { times: [time(&input), time(&plain)], ..it }))
    });
    let all: Vec<_> = figures.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let sum = |part: fn(&Figures) -> usize| all.iter().map(part).sum::<usize>();
    let [with, without] = [0, 1].map(|at| all.iter().map(|it| it.times[at]).sum::<Duration>());
    println!(
        "\ndebug info: {} of {} modules are valid with it and keep it; {} have values and {} inlined calls\n\
         {} have the operations that they have when compiled without it, and -O takes {:.2} times as long",
        sum(|it| it.modules),
        sample.len(),
        sum(|it| it.with_values),
        sum(|it| it.with_chains),
        sum(|it| it.as_plain),
        with.div_duration_f64(without),
    );
    Ok(())
}

/// The module, unless glslang fails.
fn compile(judges: &Judges, source: &GlslSource) -> Result<Option<Shader>> {
    let key = files::key((judges::PACKAGES, files::read(&source.how.path)?, &source.shader.env));
    let path = files::cache()?.join(format!("debug-info/{}.{key:016x}.spv", source.shader.name));
    if !path.exists() {
        let (mut glslang, output) = (judges.command("glslang"), tempfile::NamedTempFile::new()?);
        glslang.args(["--auto-map-locations", "--auto-map-bindings", "-S", &source.how.stage]);
        glslang.args(["--target-env", &source.shader.env]).arg("-gVS");
        glslang.arg(&source.how.path).arg("-o").arg(output.path()).output()?;
        files::write(&path, &files::read(output.path())?)?;
    }
    Ok((path.metadata()?.len() > 0).then(|| Shader { path, ..source.shader.clone() }))
}

fn judge(level: &str, input: &[u32], plain: &[u32], output: &[u32]) -> Result<Figures> {
    let code = |words: &[u32]| ours(&STRIP, words);
    let without = |words| code(&ours(&[STRIP[0], STRIP[1], level], words)?);
    // The IR has no signs. An index may take another, to share a constant with the debug info.
    let ir = |words: Vec<u32>| anyhow::Ok(text::print(&lapidary_spirv::read(&words)?.module));
    ensure!(
        ir(code(output)?)? == ir(without(input)?)?,
        "the code differs from that without debug info"
    );

    let [before, after] =
        [input, output].map(|words| lapidary_spirv::read(words).map(|it| it.module));
    let (before, after) = (before?, after?);
    let (Some(old), Some(new)) = (&before.debug, &after.debug) else {
        bail!("the debug info is gone");
    };
    let [old_lines, new_lines] =
        [old, new].map(|it| it.spans.values().map(|it| it.bounds).collect::<BTreeSet<_>>());
    ensure!(new_lines.is_subset(&old_lines), "it has lines that the input lacks");
    let stores = |module: &Module| {
        let bodies = module.functions.values().flat_map(|function| &function.body);
        bodies.copied().filter(|&it| module[it].op == Op::Store).collect::<Vec<_>>()
    };
    let all_have_sites = |module, sites: &Table<Site>| {
        stores(module).iter().all(|&it| sites[it].scope.is_some() && sites[it].span.is_some())
    };
    ensure!(
        all_have_sites(&after, &new.sites) || !all_have_sites(&before, &old.sites),
        "a store has lost its line or scope"
    );
    let gives_value = |mark: &Mark| mark.event == Event::Assigned && mark.home.is_none();
    Ok(Figures {
        modules: 1,
        as_plain: usize::from(operations(&code(output)?) == operations(&without(plain)?)),
        with_values: usize::from(new.marks.values().flatten().any(gives_value)),
        with_chains: usize::from(new.sites.values().any(|site| site.inlined_at.is_some())),
        times: Default::default(),
    })
}

/// The opcodes of a module's functions. With `-gVS`, glslang declares the globals in another order.
fn operations(words: &[u32]) -> Vec<Opcode> {
    instructions(words).map(|inst| inst.1).skip_while(|&it| it != Opcode::Function).collect()
}
