//! `lapidary stats`: counts what shaders are made of.

mod measure;
pub mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rayon::iter::Either;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::measure::Figures;
use crate::ignored::EntryUse;
use crate::input::{self, InFile, InputArgs};
use crate::{jobs, output};

/// The version of the JSON. A later one may add figures, which read as 0 from an older file.
const VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// Shaders, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print JSON, which `lapidary report` reads
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: InputArgs,
}

#[derive(Serialize, Deserialize)]
struct Document {
    version: u32,
    shaders: Vec<Measured>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Measured {
    /// Its path under the folder that was named, or else its file's name.
    name: String,
    #[serde(flatten)]
    figures: Figures,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.source.refuse_ignored(&args.paths, EntryUse::OfSource);
    let (shaders, errors) = measure_all(&args.paths, &args.source)?;
    errors.iter().for_each(output::report);
    if args.json {
        output::print(
            &(serde_json::to_string_pretty(&Document { version: VERSION, shaders })? + "\n"),
        )?;
    } else {
        let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
        let mut rows = vec![row(
            "shader",
            Figures::NAMES.iter().map(|&name| name.replace('_', " ")).collect(),
        )];
        rows.extend(
            shaders
                .iter()
                .map(|it| row(&it.name, it.figures.values().map(|it| it.to_string()).into())),
        );
        let total = |at| shaders.iter().map(|it| it.figures.values()[at]).sum::<u64>().to_string();
        rows.extend(
            (shaders.len() > 1)
                .then(|| row("total", (0..Figures::NAMES.len()).map(total).collect())),
        );
        output::print(&output::table(&rows, 1))?;
    }
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One bad file does not stop the others.
fn measure_all(
    paths: &[PathBuf],
    source: &InputArgs,
) -> Result<(Vec<Measured>, Vec<anyhow::Error>)> {
    let mut files = Vec::new();
    for path in paths {
        let is_alone = paths.len() == 1;
        let name = |file: &Path| {
            let short = if path.is_dir() {
                file.strip_prefix(path).ok()
            } else {
                file.file_name().map(Path::new)
            };
            short.filter(|_| is_alone).unwrap_or(file).to_string_lossy().replace('\\', "/")
        };
        let found = jobs::shaders(path);
        files.extend(found.into_iter().map(|file| file.map(|file| (name(&file), file))));
    }
    let options = input::only_reading(&[]);
    let measure = |(name, path): (String, PathBuf)| {
        let figures = Figures::of(&source.load(&path, &options)?, &options).in_file(&path)?;
        Ok(Measured { name, figures })
    };
    let results = files.into_par_iter().map(|file| file.and_then(measure));
    Ok(results.partition_map(|it| it.map_or_else(Either::Right, Either::Left)))
}

/// The statistics in a JSON file, or else those of a shader or a folder.
fn load(path: &Path, source: &InputArgs) -> Result<Vec<Measured>> {
    if !input::has_extension(path, "json") {
        let (shaders, errors) = measure_all(&[path.into()], source)?;
        return errors.into_iter().next().map_or(Ok(shaders), Err);
    }
    let bytes = input::read(path)?;
    let document: Document =
        serde_json::from_str(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
            .with_context(|| {
                format!("{} is not UTF-8 JSON from `lapidary stats --json`", path.display())
            })?;
    ensure!(document.version <= VERSION, "{} is from a newer lapidary", path.display());
    Ok(document.shaders)
}
