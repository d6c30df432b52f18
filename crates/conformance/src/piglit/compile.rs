//! Compiles the tests' shaders with the judges, each text once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lapidary_judges::shaderc::Invocation;
use lapidary_judges::{self as judges, Judges, files};
use rayon::prelude::*;

use super::script::{Source, Stage};

/// The APIs, as glslc names them.
pub const OPENGL: &str = "opengl";
pub const VULKAN: &str = "vulkan1.0";

const FLAGS: [&str; 4] = ["-fauto-map-locations", "-fauto-bind-uniforms", "-w", "-c"];

/// How a test's shader is compiled, for our own front end.
pub fn invocation(stage: Stage, api: &str) -> Invocation {
    Invocation::new("test".into(), stage.extension(), api, &FLAGS[..2]).expect("it knows these")
}

/// glslc takes far longer to start than to compile a test.
const BATCH: usize = 200;

/// The cache of modules. A source that does not compile has a message in place of one.
pub struct Compiler<'a> {
    judges: &'a Judges,
    api: &'a str,
    folder: PathBuf,
}

impl<'a> Compiler<'a> {
    pub fn new(judges: &'a Judges, api: &'a str) -> Result<Self> {
        Ok(Self { judges, api, folder: files::cache()?.join("piglit/modules") })
    }

    /// Compiles those of the sources that the cache lacks.
    pub fn prepare<'s>(
        &self,
        sources: impl Iterator<Item = (&'s Stage, &'s Source)>,
    ) -> Result<()> {
        let named: HashMap<_, _> =
            sources.map(|(&stage, source)| (self.name(stage, source), source)).collect();
        let due: Vec<_> =
            named.iter().filter(|(name, _)| !self.folder.join(name).exists()).collect();
        if !due.is_empty() {
            eprintln!("compiling {} shaders into {}", due.len(), self.folder.display());
        }
        due.par_chunks(BATCH).try_for_each(|batch| {
            let work = tempfile::tempdir()?;
            let mut glsl = Vec::new();
            for &(name, source) in batch {
                let (Source::Glsl(text) | Source::Assembly(text)) = source;
                fs::write(work.path().join(name), text)?;
                match source {
                    Source::Glsl(_) => glsl.push(name.as_str()),
                    Source::Assembly(_) => self.assemble(work.path(), name)?,
                }
            }
            self.compile(work.path(), &glsl)
        })
    }

    /// The module of a prepared source, or the compiler's message.
    pub fn module(&self, stage: Stage, source: &Source) -> Result<Result<Vec<u32>, String>> {
        let bytes = files::read(&self.folder.join(self.name(stage, source)))?;
        Ok(match bytes.strip_prefix(b"error") {
            Some(_) => Err(String::from_utf8_lossy(&bytes).into()),
            None => Ok(files::words(&bytes)),
        })
    }

    fn assemble(&self, work: &Path, name: &str) -> Result<()> {
        let mut assembler = self.judges.command("spirv-as");
        assembler.current_dir(work).args(["--target-env", super::ENV, name, "-o", "-"]);
        let output = assembler.output().context("cannot run spirv-as")?;
        let bytes = if output.status.success() { output.stdout } else { b"error: spirv-as".into() };
        files::write(&self.folder.join(name), &bytes)
    }

    fn compile(&self, work: &Path, names: &[&str]) -> Result<()> {
        let mut glslc = self.judges.command("glslc");
        glslc.arg(format!("--target-env={}", self.api));
        let output =
            glslc.current_dir(work).args(FLAGS).args(names).output().context("cannot run glslc")?;
        let log = String::from_utf8_lossy(&output.stderr);
        // A crash takes the rest of the batch with it.
        if output.status.code().is_none() && names.len() > 1 {
            let (first, second) = names.split_at(names.len() / 2);
            return self.compile(work, first).and_then(|()| self.compile(work, second));
        }
        for name in names {
            let bytes = fs::read(work.join(format!("{name}.spv"))).unwrap_or_else(|_| {
                let line = log.lines().find(|line| line.starts_with(name));
                let message = line
                    .and_then(|line| line.split_once("error:"))
                    .map_or("", |(_, message)| message);
                format!("error:{message}").into()
            });
            files::write(&self.folder.join(name), &bytes)?;
        }
        Ok(())
    }

    fn name(&self, stage: Stage, source: &Source) -> String {
        let key = files::key((source, self.api, FLAGS, judges::PACKAGES));
        format!("{key:016x}.{}", stage.extension())
    }
}
