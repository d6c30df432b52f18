//! `lapidary dxbc` and `lapidary dxil`: compile shaders for Direct3D 11 and 12, many at a time.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lapidary::dxbc::{BadTessellation, Bind, Options, Semantic, Shift, Tessellation};
use lapidary::dxil::{self, ShaderModel};
use lapidary::{Code, Level, Loaded, Target};

use crate::batch::{BatchArgs, Compiled};
use crate::guard;
use crate::ignored::{EntryUse, refuse};
use crate::input::{self, InFile, InputArgs};
use crate::output::{self, Destination};

// The flags of `dxbc`, which `dxil` has too.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true).multiple(true))]
pub struct Args {
    /// Print a listing of the program
    #[arg(long, group = "destination")]
    asm: bool,
    /// Write which registers and vertex inputs the application must bind, as JSON
    #[arg(long, value_name = "FILE", group = "destination", conflicts_with = "out_dir")]
    map: Option<PathBuf>,
    /// With --out-dir, write that beside each output, with .json added to its name
    #[arg(long, requires = "out_dir")]
    maps: bool,
    /// Choose a register, as in 0.3=t7 or for DXIL 0.3=t7:space2, or parameters=b13 for the push constants
    #[arg(long, value_name = "SET.BINDING=REGISTER", value_delimiter = ',')]
    bind: Vec<Bind>,
    /// For a tessellation control shader, its evaluation shader, and the reverse
    #[arg(long, value_name = "FILE")]
    other_stage: Option<PathBuf>,
    /// Tessellation modes that no stage declares, such as triangles,equal_spacing,ccw,input_vertices=3
    #[arg(long, value_name = "MODES", value_parser = checked_modes)]
    tessellation: Vec<String>,
    /// Make each register of a class its binding plus N, as in t=-100, or 1.t=16 for set 1 alone
    #[arg(long, value_name = "[SET.]CLASS=N", value_delimiter = ',')]
    shift: Vec<Shift>,
    /// Name a vertex input's semantic, as in 0=POSITION or in_uv=TEXCOORD0
    #[arg(long, value_name = "LOCATION|NAME=SEMANTIC", value_delimiter = ',')]
    semantic: Vec<Semantic>,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(clap::Args)]
pub struct DxilArgs {
    /// Refuse a shader that needs a later shader model than this [default: 6.6]
    #[arg(long, value_name = "6.N")]
    shader_model: Option<ShaderModel>,
    /// Embed a root signature that fits the shader, and describe it in the map
    #[arg(long)]
    root_signature: bool,
    #[command(flatten)]
    shared: Args,
}

pub fn dxbc(args: Args) -> Result<ExitCode> {
    run(args, Target::Dxbc)
}

pub fn dxil(args: DxilArgs) -> Result<ExitCode> {
    run(args.shared, |shared| {
        let mut options = dxil::Options::from(shared);
        (options.shader_model, options.root_signature) = (args.shader_model, args.root_signature);
        Target::Dxil(options)
    })
}

fn run(mut args: Args, target: impl FnOnce(Options) -> Target) -> Result<ExitCode> {
    refuse_ignored(&args.batch);
    // Lines never reach the bytecode, and they let a refusal name its place.
    args.batch.source.lines = true;
    let other_stage = args.other_stage.as_ref().map(|it| load_other_stage(it, &mut args.batch));
    let other_stage = other_stage.transpose()?;
    let Args { asm, map, batch, .. } = &args;
    let files = || [&batch.output, map, &batch.depfile].into_iter().flatten();
    let printed =
        files().filter(|path| matches!(output::destination(path), Destination::Stdout)).count();
    let printed = printed + usize::from(*asm);
    ensure!(printed < 2, "only one of --asm, -o, --map and --depfile can go to standard output");
    let map_of =
        |output: &Path| map.clone().or(args.maps.then(|| output.with_added_extension("json")));

    let mut options = Options::default();
    (options.entry, options.binds) = (batch.source.entry.clone(), args.bind.clone());
    if !args.tessellation.is_empty() {
        options.tessellation = args.tessellation.join(",").parse()?;
    }
    options.other_stage = other_stage.map(Box::new);
    (options.shifts, options.semantics) = (args.shift.clone(), args.semantic.clone());
    batch.run(&target(options), map_of, &|Compiled { job, code, bindings }| {
        let map = bindings.expect("the target is Direct3D");
        let (contents, mut files) = (batch.contents(&code), Vec::new());
        if batch.has_outputs() {
            files.push((&*job.output, &contents[..]));
        }
        let json = map_of(&job.output).map(|path| (path, map.to_json()));
        if let Some((path, json)) = &json {
            files.push((path, json.as_bytes()));
        }
        output::write_together(&files)?;
        if *asm {
            let name = input::name(&job.input).display();
            let comment = if matches!(code, Code::Dxil(_)) { ";" } else { "//" };
            output::print(&format!("{comment} {name}\n{}", code.listing().unwrap_or_default()))?;
        }
        Ok(code.to_bytes().len())
    })
}

fn checked_modes(list: &str) -> Result<String, BadTessellation> {
    list.parse::<Tessellation>().map(|_| list.into())
}

fn load_other_stage(path: &Path, batch: &mut BatchArgs) -> Result<Loaded<'static>> {
    guard::protect(path);
    // `--stage` is that of the inputs.
    let source = InputArgs { stage: None, ..batch.source.clone() };
    let options = batch.optimizer.options(Level::Speed, &source)?;
    let shader = source.load_and_warn(path, &options)?;
    // Later on, its faults would be reported under the name of an input.
    input::with_module(&shader, &options, |_| Ok(())).in_file(path)?;
    batch.also_read = [path.into()].into_iter().chain(shader.includes.clone()).collect();
    Ok(shader)
}

fn refuse_ignored(batch: &BatchArgs) {
    let BatchArgs { optimizer, source, .. } = batch;
    refuse(&[("--lines", source.lines)], "on bytecode, which has no lines");
    refuse(
        &[("--depfile", batch.depfile.is_some() && !batch.has_outputs())],
        "without -o or --out-dir",
    );
    optimizer.refuse_for_bytecode();
    source.refuse_ignored(&batch.inputs, EntryUse::Chosen);
}
