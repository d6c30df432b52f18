//! `lapidary run`: runs a shader on the interpreter.

pub mod assignments;
mod picture;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use lapidary_interp::{Inputs, Interface, Outputs, Place, Shader, Stop};
use lapidary_ir::grammar::ExecutionModel;
use lapidary_ir::{EntryPoint, Module, text};

use self::assignments::Assignment;
use crate::ignored::EntryUse;
use crate::input::{self, InFile, InputArgs};
use crate::listing::Listing;
use crate::{guard, output};

const MAX_SIDE: u32 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V, GLSL or WGSL file, or - for standard input
    shader: PathBuf,
    /// Fill a block or member with numbers (1,2,0*6) or a file's bytes (@FILE), or set a specialisation constant or an override
    #[arg(long = "set", alias = "spec", value_name = "NAME=VALUES", value_parser = Assignment::parse)]
    assignments: Vec<Assignment>,
    /// How many workgroups to run
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = groups, default_value = "1", conflicts_with = "png")]
    groups: [u32; 3],
    /// Draw a fragment shader into this file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "256x256", requires = "png")]
    size: [u32; 3],
    /// Give up after N steps, each about one instruction of one invocation
    #[arg(long, value_name = "N", default_value = "2000000000")]
    steps: u64,
    #[command(flatten)]
    source: InputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.source.refuse_ignored([&args.shader], EntryUse::Chosen);
    let spec: Vec<_> =
        args.assignments.iter().map(|it| (it.name.clone(), it.values.clone())).collect();
    let options = input::only_reading(&spec);
    let shader = args.source.load_and_warn(&args.shader, &options)?;
    args.png.iter().try_for_each(|path| guard::plan([(&**path, None)]))?;
    let mut assignments = args.assignments.clone();
    assignments.retain(|assignment| !shader.overridden.contains(&assignment.name));
    input::with_module(&shader, &options, |module| execute(args, &assignments, &module))
        .in_file(&args.shader)?;
    Ok(ExitCode::SUCCESS)
}

fn execute(args: &Args, assignments: &[Assignment], module: &Module) -> Result<()> {
    let mut shader = Shader::new(module, entry_point(args, module)?);
    let specialisation =
        assignments::specialisation(assignments, shader.interface(&BTreeMap::new())?)?;
    let interface = shader.interface(&specialisation)?.clone();
    let size = if args.png.is_some() { args.size } else { args.groups };
    let mut inputs = Inputs { size, specialisation, ..Inputs::default() };
    assignments::fill(assignments, &interface, &mut inputs)?;
    picture::cover(&interface, &mut inputs);
    let outputs = shader.run(&inputs, args.steps).map_err(|stop| match stop {
        Stop::StepLimit => {
            anyhow!("it does not finish within {} steps; --steps allows more", args.steps)
        }
        stop => stop.into(),
    })?;
    if let Some(fault) = outputs.faults.first() {
        let place = text::instruction(module, fault.inst).unwrap_or_default();
        bail!(
            "undefined behaviour in invocation {}: {}, at {place}",
            fault.invocation,
            fault.cause
        );
    }
    let Some(path) = &args.png else {
        return output::print(&results(&interface, &inputs, &outputs));
    };
    let (file, undefined) = picture::encode(&interface, &inputs, &outputs)?;
    if undefined > 0 {
        output::say(format_args!("warning: {undefined} pixels are undefined, and were left clear"));
    }
    output::write(path, &file)
}

fn entry_point<'m>(args: &Args, module: &'m Module) -> Result<&'m EntryPoint> {
    let (model, lack) = match args.png {
        Some(_) => (ExecutionModel::Fragment, "--png needs a fragment shader"),
        None => (ExecutionModel::GLCompute, "only a compute shader runs without --png"),
    };
    let entries: Vec<_> = module.entry_points.iter().filter(|entry| entry.model == model).collect();
    let names = entries.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
    match (&args.source.entry, &entries[..]) {
        (_, []) => bail!(lack),
        (None, [entry]) => Ok(entry),
        (name, _) => {
            let named = entries.iter().find(|entry| Some(&entry.name) == name.as_ref());
            named.copied().with_context(|| format!("--entry must name one of: {names}"))
        }
    }
}

/// All that the buffers which it may write hold afterwards.
fn results(interface: &Interface, inputs: &Inputs, outputs: &Outputs) -> String {
    let mut text = String::new();
    for block in assignments::blocks(interface) {
        let is_writable = |&binding: &_| interface.resource(binding).is_some_and(|it| it.writable);
        if let Some(binding) = block.binding.filter(is_writable) {
            let read = |offset, ty| outputs.read(inputs, Place::Buffer(binding), offset, ty);
            let listing =
                Listing { read: &read, len: inputs.buffers[&binding].len, most: u64::MAX };
            listing.write(&mut text, &block.name, &block.view.layout, 0);
        }
    }
    text
}

fn groups(text: &str) -> Result<[u32; 3], &'static str> {
    sides(text, ',', 1..=3, u32::MAX).ok_or("expected up to three positive numbers, such as 8,8")
}

fn size(text: &str) -> Result<[u32; 3], String> {
    sides(text, 'x', 2..=2, MAX_SIDE)
        .ok_or(format!("expected a size such as 640x480, with sides up to {MAX_SIDE}"))
}

fn sides(
    text: &str,
    separator: char,
    count: std::ops::RangeInclusive<usize>,
    most: u32,
) -> Option<[u32; 3]> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=most).contains(side));
    let sides: Vec<u32> = text.split(separator).map(side).collect::<Option<_>>()?;
    count.contains(&sides.len()).then(|| std::array::from_fn(|axis| *sides.get(axis).unwrap_or(&1)))
}
