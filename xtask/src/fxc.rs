//! `cargo xtask fxc`: what Microsoft's library makes of HLSL and of containers.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use lapidary_judges::d3dcompiler::D3dCompiler;
use lapidary_judges::{Answer, files};

const LIMIT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub struct Args {
    /// Containers, or with --profile HLSL.
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Compile each file's `main` for this profile, such as ps_5_0, into a `.dxbc` beside it.
    #[arg(long)]
    profile: Option<String>,
    /// Print what reflection tells, in place of the listing.
    #[arg(long)]
    reflect: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (library, mut refused) = (D3dCompiler::install()?, 0);
    for path in &args.files {
        println!("// {}", path.display());
        let describe = || -> Result<Answer<String>> {
            let mut bytes = files::read(path)?;
            if let Some(profile) = &args.profile {
                let compiled = match library.compile(&bytes, profile, LIMIT)? {
                    Ok(compiled) => compiled,
                    Err(message) => return Ok(Err(message)),
                };
                println!("// compiled in {:.1?}", compiled.time);
                bytes = compiled.bytes;
                files::write(&path.with_extension("dxbc"), &bytes)?;
            }
            if args.reflect { library.reflect(&bytes) } else { library.disassemble(&bytes, false) }
        };
        match describe()? {
            Ok(text) => print!("{text}"),
            Err(message) => {
                eprintln!("{}: {message}", path.display());
                refused += 1;
            }
        }
    }
    ensure!(refused == 0, "the library refused {refused} of the files");
    Ok(())
}
