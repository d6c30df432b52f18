//! `cargo xtask dxil`: what Microsoft's validators and dxil-spirv make of containers of DXIL.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use lapidary_judges::dxc::{self, Dxc};
use lapidary_judges::files;
use lapidary_judges::translator::{self, Translator};

const LIMIT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub struct Args {
    /// Containers, listings that end in `.ll`, or with --profile HLSL. The container of a listing
    /// or a source is written to a `.dxil` beside it.
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Compile each file's `main` with DXC for this profile, such as cs_6_6.
    #[arg(long)]
    profile: Option<String>,
    /// Print Microsoft's listing.
    #[arg(long, short)]
    disassemble: bool,
    /// Leave out validator 1.10, which waits for Wine to start.
    #[arg(long, short)]
    native: bool,
    /// Write dxil-spirv's translation to a `.dxil.spv` beside each file.
    #[arg(long, short)]
    translate: bool,
    /// More flags for DXC, such as -enable-16bit-types.
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut releases = vec![Dxc::install(&dxc::NATIVE)?];
    if !args.native {
        releases.push(Dxc::install(&dxc::WINDOWS)?);
    }
    let mut refused = 0;
    for path in &args.files {
        if let Err(error) = judge(args, &releases, path) {
            println!("; {}: {error:#}", path.display());
            refused += 1;
        }
    }
    ensure!(refused == 0, "{refused} of the files are refused");
    Ok(())
}

fn judge(args: &Args, releases: &[Dxc], path: &Path) -> Result<()> {
    let native = &releases[0];
    let container = container(args, native, path)?;
    if args.disassemble {
        match native.disassemble(&container)? {
            Ok(listing) => print!("{listing}"),
            Err(message) => println!("; the disassembler refuses it: {message}"),
        }
    }
    for dxc in releases {
        let version = dxc.release.validator;
        dxc.validate(&container)?
            .map_err(|why| anyhow!("validator {version} refuses it:\n{why}"))?;
        println!("; {}: validator {version} accepts it", path.display());
    }
    if args.translate {
        let words = Translator::install(&translator::DXIL)?.translate(&container)?;
        let words = words.map_err(|why| anyhow!("dxil-spirv refuses it: {why}"))?;
        files::write(&path.with_extension("dxil.spv"), &files::bytes(&words))?;
    }
    Ok(())
}

fn container(args: &Args, dxc: &Dxc, path: &Path) -> Result<Vec<u8>> {
    let made = if let Some(profile) = &args.profile {
        let flags = ["-T", profile].into_iter().chain(args.flags.iter().map(String::as_str));
        dxc.compile(&files::read(path)?, &Vec::from_iter(flags), LIMIT)?.map(|it| it.bytes)
    } else if path.extension().is_some_and(|it| it == "ll") {
        dxc.assemble(&files::read_text(path)?)?
    } else {
        return files::read(path);
    };
    let container = made.map_err(|why| anyhow!(why))?;
    files::write(&path.with_extension("dxil"), &container).map(|()| container)
}
