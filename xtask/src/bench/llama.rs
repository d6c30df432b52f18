//! `cargo xtask bench --llama`: llama.cpp's shader build, with glslc and with a link of that name to us.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use lapidary_conformance::corpus::{Selection, llama};
use lapidary_judges::{Judges, files};

use super::program::process_time;

/// The rule that its CMake writes for each file. It ends in C++ that holds the modules.
const RULE: &str = "rule shaders
  command = ../generator --glslc ./glslc --source $in --output-dir spv $
    --target-hpp shaders.hpp --target-cpp $out
  depfile = $out.d
  deps = gcc
";

pub fn run(selection: &Selection, judges: &Judges, program: &Path) -> Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let sources = selection.narrow(llama::files()?, |path| name(path))?;
    let escaped = |path: &Path| {
        path.display().to_string().replace('$', "$$").replace(' ', "$ ").replace(':', "$:")
    };
    let edges =
        sources.iter().map(|it| format!("build {}.cpp: shaders {}\n", name(it), escaped(it)));
    let (manifest, work) = (RULE.to_owned() + &edges.collect::<String>(), tempfile::tempdir()?);
    llama::build_generator(&work.path().join("generator"), "-O3")?;

    let mut times = Vec::new();
    for (name, glslc) in [("lapidary", program), ("glslc", &judges.path("bin/glslc"))] {
        let folder = work.path().join(name);
        files::write(&folder.join("build.ninja"), manifest.as_bytes())?;
        std::fs::create_dir(folder.join("spv"))?;
        std::os::unix::fs::symlink(std::path::absolute(glslc)?, folder.join("glslc"))?;
        let start = Instant::now();
        let processor = process_time(Command::new("ninja").current_dir(&folder));
        let (processor, clock) =
            (processor.with_context(|| format!("with {name}"))?, start.elapsed());
        let (sources, modules) = (sources.len(), files::list(&folder.join("spv"))?.len());
        println!(
            "{name}: {modules} modules from {sources} files, in {processor:.1?} of processor time \
             and {clock:.1?} by the clock"
        );
        times.push([processor, clock]);
    }
    let [processor, clock] = [0, 1].map(|at| times[1][at].div_duration_f64(times[0][at]));
    println!(
        "That is {processor:.1} times as fast in processor time, and {clock:.1} by the clock."
    );
    Ok(())
}
