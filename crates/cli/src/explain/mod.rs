//! `lapidary explain`: says what the optimiser did to a shader, and what it could not do.

mod remarks;
mod sources;
mod steps;

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use lapidary::Level;
use lapidary::source::Language;

use self::sources::Sources;
use self::steps::Steps;
use crate::ignored::{Entry, refuse};
use crate::input::{self, InputArgs};
use crate::options::OptimizerArgs;
use crate::output::{self, plain};

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V, GLSL, WGSL or .lir file, or - for standard input
    input: PathBuf,
    /// Write a page that also steps through the passes, in place of the text
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    refuse(&[("--strip", args.optimizer.strip)], "on remarks, which need the names and lines");
    args.source.refuse_ignored([&args.input], Entry::OfSource);
    let options = args.optimizer.options(Level::Speed, &args.source)?;
    let source = InputArgs { lines: true, ..args.source.with_spec(&options.spec) };
    let (name, bytes) = (input::name(&args.input).display().to_string(), input::read(&args.input)?);
    let shader = source.decode(&args.input, &bytes)?;
    let mut module = shader.module(&args.input)?;
    sources::take_lines_from_debug_info(&mut module);
    let is_compiled = source.language(&args.input, &bytes).is_some_and(|it| it != Language::Lir);
    let sources = Sources::of(&module, is_compiled.then_some((&name, &bytes)));

    let settings = shader.remaining(options);
    let steps = args.html.as_ref().map(|_| RefCell::new(Steps::new(&module, &sources)));
    let observe = |step, module: &_, report: &lapidary_passes::Report| {
        steps.iter().for_each(|steps| steps.borrow_mut().add(step, module, report));
    };
    let before = steps::size(&module);
    let report = lapidary_passes::run_observed(&mut module, &settings, Some(&observe))
        .context(name.clone())?;
    let remarks = remarks::gather(&module, &report, &sources);
    let summary = format!(
        "{before} instructions became {}, in {} rewrites",
        steps::size(&module),
        report.rewrites
    );

    if let (Some(path), Some(steps)) = (&args.html, &steps) {
        let steps = &*steps.borrow();
        let data = serde_json::json!({
            "name": name, "summary": summary, "files": sources.files, "remarks": remarks,
            "lines": steps.lines, "steps": steps.steps,
        });
        output::write(path, crate::html::page(include_str!("page.html"), &data)?.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut text = format!("{}: {summary}\n", plain(&name));
    for group in remarks.chunk_by(|a, b| a.place == b.place) {
        text += &match group[0].place {
            Some((file, line)) => {
                let file = &sources.files[file];
                let code = (line as usize).checked_sub(1).and_then(|at| file.lines.get(at));
                format!(
                    "\n{}:{line}: {}\n",
                    plain(&file.name),
                    plain(code.map_or("", |it| it.trim()))
                )
            }
            None => "\nwith no source line:\n".into(),
        };
        for remark in group {
            let times =
                if remark.count > 1 { format!(" ({} times)", remark.count) } else { String::new() };
            text += &format!("  {}{times}\n", plain(&remark.text));
        }
    }
    output::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
