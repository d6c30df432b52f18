//! Runs the converted tests with the modules of our own front end in place of glslang's.

use anyhow::{Result, ensure};
use lapidary_judges::Judges;
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use rayon::prelude::*;

use super::compile::{self, OPENGL};
use super::install::Piglit;
use super::program::Program;
use super::runner::{Failures, Runner};
use super::script::Source;
use super::suite::{self, Suite, Test};
use super::{ENV, link};
use crate::check::Check;
use crate::expectations::{Expectations, Status};
use crate::front_end;
use crate::setting::Setting;

/// Each test that passes as glslang compiles it must pass as we do, unoptimised and at `-O`.
pub fn check(full: bool, expected: &Expectations) -> Result<()> {
    let (judges, piglit) = (Judges::install()?, Piglit::install()?);
    let (tools, runner) = (SpirvTools::load(&judges)?, Runner::new(&piglit)?);
    let mut tests = Suite::new(&suite::choose(&piglit, full)?, &piglit, &judges, &tools)?.tests;
    tests.retain(|test| test.script.glsl().count() == test.script.shaders.len());

    let compiled: Vec<_> = tests.par_iter().map(|test| programs(test, &tools)).collect();
    let due: Vec<_> = compiled.iter().flatten().flatten().flatten().collect();
    let verdicts = runner.run(&due, Failures::Unexpected)?;
    let (mut verdicts, mut passed, mut faults) = (verdicts.chunks(2), 0, 0);
    for (test, compiled) in tests.iter().zip(&compiled) {
        let found = match compiled {
            Err(fault) => {
                println!("  {}\n      {fault:#}", test.name);
                faults += 1;
                continue;
            }
            Ok(Err(message)) => Some(Status::Refused.because(message)),
            Ok(Ok(_)) => match verdicts.next().expect("each has two") {
                [Ok(()), Ok(())] => None,
                _ if runner.alone(&test.program)?.is_err() => Some(
                    Status::Inconclusive
                        .because("it passes only on state that another test leaves"),
                ),
                [Err(log), _] => Some(Status::Differs.because(format!("it fails\n{log}"))),
                [.., Err(log)] => Some(Status::Differs.because(format!("it fails at -O\n{log}"))),
                _ => unreachable!("each has two"),
            },
        };
        passed += usize::from(found.is_none());
        expected.report(Check::GlslPiglit, &test.name, found);
    }
    println!("\npiglit from source: {passed} of {} tests pass", tests.len());
    ensure!(faults == 0, "{faults} tests give no valid module");
    Ok(())
}

/// The test as we compile it and then optimised, or the message that refuses it.
fn programs(test: &Test, tools: &SpirvTools) -> Result<Result<[Program; 2], String>> {
    let mut modules = Vec::new();
    for (&stage, Source::Glsl(text) | Source::Assembly(text)) in &test.script.shaders {
        let how = compile::invocation(stage, OPENGL);
        match front_end::load(text.as_bytes(), &how, &front_end::options(&how)?)? {
            Ok(shader) => modules.push((stage, Vec::from(shader.words()?))),
            Err(message) => return Ok(Err(message)),
        }
    }
    let program = link::link(&test.script, modules);
    let optimised = program.map(|_, words| Setting::O.process(words).flatten())?;
    for (_, words) in program.modules.iter().chain(&optimised.modules) {
        tools.validate(words, ENV, Layout::Standard)?;
    }
    Ok(Ok([program, optimised]))
}
