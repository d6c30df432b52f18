//! `lapidary reflect`: describes a shader's interface.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use lapidary::reflect::{EntryPoint, Member, Reflection};
use lapidary::source::Language;
use lapidary::{Level, Target};

use crate::ignored::{EntryUse, refuse};
use crate::input::{InFile, InputArgs};
use crate::options::OptimizerArgs;
use crate::output::{self, plain, table};

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V, GLSL, WGSL or .lir file, or - for standard input
    input: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    #[command(flatten)]
    source: InputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    refuse(&[("--lines", args.source.lines)], "on reflection");
    args.source.refuse_ignored([&args.input], EntryUse::OfSource);
    let mut options = args.optimizer.options(Level::None, &args.source)?;
    options.reflect = true;
    let shader = args.source.load(&args.input, &options)?;
    shader.validate(&options).in_file(&args.input)?;
    // IR text may hold what SPIR-V cannot. Any other shader is described as `opt` would write it.
    let target = if shader.language == Some(Language::Lir) { Target::Ir } else { Target::SpirV };
    let response = shader.compile(&options, &target);
    output::warn(&args.input, &response.warnings);
    response.code.in_file(&args.input)?;
    let reflection = &response.reflection.context("internal error: there is no reflection")?;
    output::print(&match args.json {
        true => serde_json::to_string_pretty(&reflection.document())? + "\n",
        false => describe(reflection),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn describe(reflection: &Reflection) -> String {
    let mut text: String = reflection.entry_points.iter().map(entry_point).collect();
    let unused = |used| if used { "" } else { ", unused" };
    for it in &reflection.bindings {
        let count = match it.count {
            Some(1) => String::new(),
            count => format!("[{}]", count.map(|it| it.to_string()).unwrap_or_default()),
        };
        let line = format!(
            "set {} binding {}: {} {} {}{count}{}",
            it.set,
            it.binding,
            it.kind,
            it.ty,
            it.name,
            unused(it.used)
        );
        text += &(plain(&line) + "\n");
        text += &it.block.as_ref().map(|block| members(&block.members)).unwrap_or_default();
    }
    for it in &reflection.push_constants {
        text += &format!(
            "push constants {}: {} bytes{}\n",
            plain(&it.name),
            it.block.size,
            unused(it.used)
        );
        text += &members(&it.block.members);
    }
    for it in &reflection.spec_constants {
        text += &format!("constant {}: {} {} = {}\n", it.id, it.ty, plain(&it.name), it.default);
    }
    text
}

fn entry_point(entry: &EntryPoint) -> String {
    let mut text = format!("{} entry point {}\n", entry.stage, plain(&entry.name));
    if let Some(size) = entry.workgroup_size {
        let side = |(size, id): (&u32, Option<u32>)| {
            id.map_or(size.to_string(), |id| format!("{size} (constant {id})"))
        };
        let sides: Vec<_> = size.iter().zip(entry.workgroup_size_ids).map(side).collect();
        text += &format!(
            "  workgroup of {}, with {} bytes of shared memory\n",
            sides.join(" x "),
            entry.shared_bytes
        );
    }
    let mut rows = Vec::new();
    for (way, variables) in [("  in", &entry.inputs), ("  out", &entry.outputs)] {
        for it in variables {
            let place = match (it.location, it.component) {
                (Some(location), 0) => format!("location {location}"),
                (Some(location), component) => format!("location {location}.{component}"),
                (None, _) => it.built_in.clone().unwrap_or_default(),
            };
            rows.push(vec![way.into(), place, it.ty.clone(), it.name.clone()]);
        }
    }
    text + &table(&rows, 4)
}

fn members(members: &[Member]) -> String {
    let (mut rows, mut pending) =
        (Vec::new(), Vec::from_iter(members.iter().rev().map(|it| (it, 1))));
    while let Some((member, depth)) = pending.pop() {
        let notes = [
            Some(format!("{} bytes", member.size)).filter(|_| member.size > 0),
            member.array_stride.map(|stride| format!("stride {stride}")),
            member.matrix_stride.map(|stride| {
                format!("{} stride {stride}", if member.row_major { "row" } else { "column" })
            }),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        rows.push(vec![
            format!("{}+{}", "  ".repeat(depth), member.offset),
            member.ty.clone(),
            member.name.clone(),
            notes.join(", "),
        ]);
        pending.extend(member.members.iter().rev().map(|it| (it, depth + 1)));
    }
    table(&rows, 4)
}
