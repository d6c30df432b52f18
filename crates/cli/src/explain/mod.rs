//! `lapidary explain`: says what the optimiser did to a shader, and what it could not do.

mod remarks;
mod snapshots;
mod sources;

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use lapidary::source::Language;
use lapidary::{Level, Options};
use lapidary_ir::Module;

use self::snapshots::Snapshots;
use self::sources::Sources;
use crate::ignored::{EntryUse, refuse};
use crate::input::{self, InFile, InputArgs};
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
    args.source.refuse_ignored([&args.input], EntryUse::OfSource);
    let options = args.optimizer.options(Level::Speed, &args.source)?;
    let (source, bytes) =
        (InputArgs { lines: true, ..args.source.clone() }, input::read(&args.input)?);
    let shader = source.decode(&args.input, &bytes, &options)?;
    let text = shader.language.filter(|&it| it != Language::Lir).map(|_| &bytes[..]);
    let options = shader.remaining(&options);
    let explained = input::with_module(&shader, &options, |it| explain(args, it, text, &options));
    let explanation = explained.in_file(&args.input)?;
    match &args.html {
        Some(path) => output::write(path, explanation.as_bytes())?,
        None => output::print(&explanation)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The page or the text. `source` is the GLSL or WGSL that the module was just made from.
fn explain(
    args: &Args,
    mut module: Module,
    source: Option<&[u8]>,
    options: &Options,
) -> Result<String> {
    let name = input::name(&args.input).display().to_string();
    sources::take_lines_from_debug_info(&mut module);
    let sources = Sources::of(&module, source.map(|text| (&*name, text)));

    let snapshots = args.html.as_ref().map(|_| RefCell::new(Snapshots::new(&module, &sources)));
    let observe = |pass, module: &_, report: &lapidary_passes::Report| {
        snapshots.iter().for_each(|snapshots| snapshots.borrow_mut().add(pass, module, report));
    };
    let before = snapshots::size(&module);
    let report = lapidary_passes::run_observed(&mut module, options, Some(&observe))?;
    let remarks = remarks::gather(&module, &report, &sources);
    let summary = format!(
        "{before} instructions became {}, in {} rewrites",
        snapshots::size(&module),
        report.rewrites
    );

    if let Some(snapshots) = &snapshots {
        let snapshots = &*snapshots.borrow();
        let data = serde_json::json!({
            "name": name, "summary": summary, "files": sources.files, "remarks": remarks,
            "lines": snapshots.lines, "steps": snapshots.snapshots,
        });
        return crate::html::page(include_str!("page.html"), &data);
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
    Ok(text)
}
