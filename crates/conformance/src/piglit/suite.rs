//! Chooses tests, converts them, and keeps those that pass unoptimised.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{Judges, files};
use rayon::prelude::*;

use super::compile::{Compiler, OPENGL};
use super::install::Piglit;
use super::program::Program;
use super::runner::{Failures, Runner};
use super::script::Script;
use super::{ENV, constants, link, modernise};

/// How many tests are taken from a folder of generated ones, which repeat each other.
const PER_FOLDER: usize = 80;

/// The quick sample is one in this many of the chosen tests.
const SAMPLE_STEP: usize = 12;

/// Always in the sample: a constant index out of range must still validate.
const ALWAYS: &str = "/glsl-array-bounds-";

/// Ends the name of a test that [`constants`] derived.
pub const DERIVED: &str = "+constants";

/// A test that passes unoptimised.
pub struct Test {
    /// Its path in piglit, without the extension.
    pub name: String,
    pub script: Script,
    pub program: Program,
}

/// The usable tests, and the name of each other one with the reason.
pub struct Suite {
    pub tests: Vec<Test>,
    pub unusable: Vec<(String, String)>,
}

/// The names of all tests that piglit's developers wrote one by one, and of some generated ones.
pub fn choose(piglit: &Piglit, full: bool) -> Result<Vec<String>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    let all = files::list(&piglit.home())?;
    for name in all.iter().filter_map(|path| path.strip_suffix(".shader_test")) {
        folders.entry(name.rsplit_once('/').map(|(folder, _)| folder)).or_default().push(name);
    }
    let chosen = folders.values().flat_map(|names| {
        let is_generated = names[0].starts_with("generated_tests/");
        let count = if is_generated { names.len().min(PER_FOLDER) } else { names.len() };
        (0..count).map(move |index| names[index * names.len() / count])
    });
    let is_sampled = |index, name: &str| index % SAMPLE_STEP == 0 || name.contains(ALWAYS);
    let chosen = chosen.enumerate().filter(|&(index, name)| full || is_sampled(index, name));
    Ok(chosen.map(|(_, name)| name.into()).collect())
}

impl Suite {
    pub fn new(
        names: &[String],
        piglit: &Piglit,
        judges: &Judges,
        tools: &SpirvTools,
    ) -> Result<Self> {
        let scripts = names.par_iter().map(|name| read(piglit, name));
        let scripts: Vec<_> = scripts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let mut unusable = Vec::new();
        let scripts = sift(scripts, &mut unusable);

        let (compiler, runner) = (Compiler::new(judges, OPENGL)?, Runner::new(piglit)?);
        check_driver(&compiler, tools, &runner)?;
        compiler.prepare(scripts.iter().flat_map(|(_, script)| &script.shaders))?;
        let programs = scripts.into_par_iter().map(|(name, script)| {
            Ok((name, convert(&script, &compiler, tools)?.map(|it| (script, it))))
        });
        let programs = sift(programs.collect::<Result<_>>()?, &mut unusable);

        let due: Vec<_> = programs.iter().map(|(_, (_, program))| program).collect();
        let verdicts = runner.run(&due, Failures::Expected)?;
        let judged = programs.into_iter().zip(verdicts).map(|((name, test), verdict)| {
            (name, verdict.map(|()| test).map_err(|log| format!("it fails unoptimised\n{log}")))
        });
        let tests = sift(judged.collect(), &mut unusable);
        let tests = tests
            .into_iter()
            .map(|(name, (script, program))| Test { name, script, program })
            .collect();
        Ok(Self { tests, unusable })
    }
}

/// Fails if the driver does not work, lest every test be remembered as failing.
fn check_driver(compiler: &Compiler, tools: &SpirvTools, runner: &Runner) -> Result<()> {
    let mut script = Script::parse(
        "[fragment shader]\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }\n\
        [test]\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1",
    )?;
    modernise::script(&mut script);
    compiler.prepare(script.shaders.iter())?;
    let program = convert(&script, compiler, tools)?.map_err(anyhow::Error::msg)?;
    runner.alone(&program)?.map_err(|log| anyhow!("shader_runner cannot use llvmpipe: {log}"))
}

/// What a test has become so far, or why it is unusable.
type Usable<T> = Result<T, String>;

fn sift<T>(
    steps: Vec<(String, Usable<T>)>,
    unusable: &mut Vec<(String, String)>,
) -> Vec<(String, T)> {
    let mut kept = Vec::new();
    for (name, step) in steps {
        match step {
            Ok(product) => kept.push((name, product)),
            Err(reason) => unusable.push((name, reason)),
        }
    }
    kept
}

/// A test, and the one derived from it if there is one.
fn read(piglit: &Piglit, name: &str) -> Result<Vec<(String, Usable<Script>)>> {
    let bytes = files::read(&piglit.home().join(format!("{name}.shader_test")))?;
    let script = match Script::parse(&String::from_utf8_lossy(&bytes)) {
        Ok(script) => script,
        Err(reason) => return Ok(vec![(name.into(), Err(reason.to_string()))]),
    };
    let derived = constants::derive(&script, name.bytes().map(usize::from).sum());
    let both =
        [Some((name.into(), script)), derived.map(|script| (format!("{name}{DERIVED}"), script))];
    let modern = both.into_iter().flatten().map(|(name, mut script)| {
        modernise::script(&mut script);
        (name, Ok(script))
    });
    Ok(modern.collect())
}

fn convert(script: &Script, compiler: &Compiler, tools: &SpirvTools) -> Result<Usable<Program>> {
    let mut modules = Vec::new();
    for (&stage, source) in &script.shaders {
        match compiler.module(stage, source)? {
            Ok(words) => modules.push((stage, words)),
            Err(message) => return Ok(Err(format!("it does not compile\n{message}"))),
        }
    }
    let program = link::link(script, modules);
    let valid = program
        .modules
        .iter()
        .try_for_each(|(_, words)| tools.validate(words, ENV, Layout::Standard));
    Ok(valid.map(|()| program).map_err(|error| format!("its module is invalid\n{error}")))
}
