//! `cargo xtask fuzz`: seeds a target of `fuzz/` with the project's own files, and runs it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lapidary_compat::{FLAGS, Value};
use lapidary_conformance::corpus::{self, Corpus, Selection};
use lapidary_generate::Program;
use lapidary_judges::{Judges, files};
use regex::Regex;

/// The longest input, in bytes. Most faults need little, and short inputs run fast.
const MAX_BYTES: usize = 8192;

#[derive(clap::Args)]
pub struct Args {
    /// Which parser.
    #[arg(value_parser = ["spirv", "glsl", "text", "rules", "arguments"])]
    target: String,
    /// How long to run.
    #[arg(long, default_value_t = 1200)]
    seconds: u32,
    /// More options for libFuzzer.
    #[arg(last = true)]
    rest: Vec<String>,
}

pub fn run(Args { target, seconds, rest }: &Args) -> Result<()> {
    let (inputs, finds) = (files::cache()?.join("fuzz").join(target), files::scratch("fuzz"));
    for seed in seeds(target)?.into_iter().filter(|seed| seed.len() <= MAX_BYTES) {
        files::write(&inputs.join(format!("{:016x}", files::key(&seed))), &seed)?;
    }
    std::fs::create_dir_all(&finds)?;
    // The parsers are safe Rust, so a sanitiser would only slow them.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["fuzz", "run", "--sanitizer", "none", "--codegen-units", "16", target]).arg(inputs);
    cargo.args(["--", "-timeout=10", "-rss_limit_mb=1024", "-print_final_stats=1"]);
    cargo.args([format!("-max_total_time={seconds}"), format!("-max_len={MAX_BYTES}")]);
    cargo.arg(format!("-artifact_prefix={}/{target}-", finds.display())).args(rest);
    let status = cargo.current_dir(files::root()).status().context("cannot run cargo")?;
    ensure!(status.success(), "there is a find in {}, or no cargo-fuzz", finds.display());
    Ok(())
}

fn seeds(target: &str) -> Result<Vec<Vec<u8>>> {
    Ok(match target {
        "text" => texts()?.into_iter().map(String::into_bytes).collect(),
        "glsl" => shaders()?,
        "rules" => {
            let rules = lapidary::rules().map(|rule| format!("{}: {}", rule.name, rule.text));
            rules.map(String::into_bytes).collect()
        }
        "spirv" => {
            // The reserved word picks the pipeline.
            let choose =
                |(words, choice): (Vec<u32>, u32)| [&words[..4], &[choice], &words[5..]].concat();
            let all = modules()?.into_iter().flat_map(|it| [it.clone(), it.clone(), it]);
            all.zip((0..8).cycle()).map(|it| files::bytes(&choose(it))).collect()
        }
        _ => {
            let arguments = FLAGS.iter().map(|flag| match flag.value {
                Value::Joined("N") | Value::JoinedOrNext("N") => format!("{}=4194303", flag.name),
                Value::Joined(_) | Value::JoinedOrNext(_) => format!("{}=0:1", flag.name),
                _ => flag.name.into(),
            });
            let all = modules()?.into_iter().flat_map(|it| [it.clone(), it.clone(), it]);
            let seed = |(text, words): (String, Vec<u32>)| {
                [text.as_bytes(), b"\n\0", &files::bytes(&words)].concat()
            };
            arguments.cycle().zip(all).map(seed).collect()
        }
    })
}

/// The GLSL of the front end's tests, the traps, the examples and, if they are here, the suites.
/// Each starts with the target's two bytes of options.
fn shaders() -> Result<Vec<Vec<u8>>> {
    const STAGES: &str =
        "comp frag vert tesc tese geom task mesh rgen rint rahit rchit rmiss rcall";
    let number = |stage: &str| STAGES.split(' ').position(|it| it == stage).unwrap_or(0) as u8;
    let (selection, mut seeds) = (Selection::default(), Vec::new());
    let found = selection.find(&Judges::install()?, &Corpus::USUAL[1..])?;
    for (source, debug_info) in selection.glsl_sources(&found.shaders)?.iter().zip((0..4).cycle()) {
        let choice = u8::from(source.how.env == "vulkan1.0") + 4 * debug_info;
        seeds.push(
            [vec![number(&source.how.stage), choice], files::read(&source.how.path)?].concat(),
        );
    }
    let tests = files::root().join("crates/glsl/tests");
    let literal = Regex::new(r#"(?:"(\w+)",\s*)?"((?:[^"\\]|\\(?s:.))*;[^"]*)""#)?;
    for name in files::list(&tests)? {
        for found in
            literal.captures_iter(&String::from_utf8_lossy(&files::read(&tests.join(name))?))
        {
            let text = found[2].replace("\\n", "\n").replace("\\\n", "");
            let version = if text.contains("#version") { "" } else { "#version 460\n" };
            let main = if text.contains("main(") { "" } else { "\nvoid main() {}" };
            let stage = number(found.get(1).map_or("comp", |it| it.as_str()));
            seeds.push([&[stage, 0], format!("{version}{text}{main}").as_bytes()].concat());
        }
    }
    Ok(seeds)
}

/// The inputs of the file tests.
fn texts() -> Result<Vec<String>> {
    let crates = files::root().join("crates");
    let names = files::list(&crates)?.into_iter().filter(|name| name.ends_with(".lir"));
    let input = |text: String| text.split("; expect:").next().unwrap_or_default().to_owned();
    names.map(|name| files::read_text(&crates.join(name)).map(input)).collect()
}

/// Those, the traps, the examples and some generated programs.
fn modules() -> Result<Vec<Vec<u32>>> {
    let (judges, mut modules) = (Judges::install()?, Vec::new());
    for corpus in [Corpus::Traps, Corpus::Examples] {
        for shader in corpus::load(corpus, Path::new(""), &judges)? {
            modules.push(files::read_words(&shader.path)?);
        }
    }
    let parsed = texts()?.into_iter().filter_map(|text| lapidary_ir::text::parse(&text).ok());
    for mut module in parsed.chain((0..50).map(|seed| Program::new(seed).module)) {
        // It lets a module do without an entry point.
        if module.entry_points.is_empty() {
            module.header.capabilities.push(lapidary_grammar::Capability::Linkage);
            export_functions(&mut module);
        }
        if lapidary_spirv::inexpressible(&module).is_none() {
            modules.push(lapidary_spirv::write(&module)?);
        }
    }
    Ok(modules)
}

/// Keeps the functions alive.
fn export_functions(module: &mut lapidary_ir::Module) {
    for func in module.functions.keys() {
        let operands = [module.text(b"f"), module.literal(0)][..].into();
        let kind = lapidary_grammar::Decoration::LinkageAttributes;
        module.decorate(module.functions[func].value, lapidary_ir::Annotation { kind, operands });
    }
}
