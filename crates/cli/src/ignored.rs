//! Refuses a flag that a command would ignore, as a mistake in its usage.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use lapidary::source::{Language, TargetEnv};

use crate::input::{self, InputArgs};
use crate::jobs;

/// A flag's name, and whether it was given.
pub type Flag = (&'static str, bool);

/// Exits as clap does if any of the flags was given. `why` goes on from "has no effect".
pub fn refuse(flags: &[Flag], why: &str) {
    if let Some((name, _)) = flags.iter().find(|flag| flag.1) {
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{name} has no effect {why}\n"))
            .exit();
    }
}

/// What `--entry` means to a command.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryUse {
    /// Only what it means to the front ends.
    OfSource,
    /// It also chooses among the entry points of a module.
    Chosen,
}

impl InputArgs {
    /// Refuses a flag that applies to none of the shaders in these files and folders. One that
    /// applies to some is no mistake, since a folder may mix languages.
    pub fn refuse_ignored<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
        entry: EntryUse,
    ) {
        let for_glsl = [("-D", !self.defines.is_empty()), ("-I", !self.include_dirs.is_empty())];
        #[cfg(feature = "glsl")]
        let for_glsl = [&for_glsl[..], &self.glsl.flags()].concat();
        let for_shading = [
            ("--stage", self.stage.is_some()),
            ("--lines", self.lines),
            ("--entry", self.entry.is_some() && entry == EntryUse::OfSource),
        ];
        let for_text = [("--lang", self.lang.is_some())];
        let is_given = for_glsl.iter().chain(&for_shading).chain(&for_text).any(|flag| flag.1);
        if !is_given && self.target_env.is_none() {
            return;
        }
        let (mut languages, mut newest) = (Vec::new(), 0);
        for file in paths.into_iter().flat_map(|path| jobs::shaders(path)) {
            // Whatever is wrong with a file is reported when it is read.
            let Ok((start, file)) = file.and_then(|file| Ok((start(&file)?, file))) else { return };
            match self.language(&file, &start) {
                Some(Language::Glsl) => return,
                Some(language) => languages.push(language),
                None => newest = newest.max(minor_version(&start).unwrap_or(0)),
            }
        }
        refuse(&for_glsl, "here: it applies to GLSL, and no input is GLSL");
        if !languages.contains(&Language::Wgsl) {
            refuse(&for_shading, "here: it applies to GLSL and WGSL, and no input is either");
            let is_too_new = self.target_env.is_some_and(|env| newest > most_minor_version(env));
            let why =
                format!("on SPIR-V, which keeps its version, and 1.{newest} is too new for it");
            refuse(&[("--target-env", is_too_new)], &why);
        }
        if languages.is_empty() {
            refuse(&for_text, "here: it applies to source text, and no input is any");
        }
    }
}

/// The magic number and the version, if the file has them. A pipe must not lose them.
fn start(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if input::is_standard(path) {
        start.extend(io::stdin().lock().fill_buf()?.iter().take(8));
    } else if path.metadata()?.is_file() {
        File::open(path)?.take(8).read_to_end(&mut start)?;
    }
    Ok(start)
}

fn minor_version(start: &[u8]) -> Option<u8> {
    match *start {
        [3, 2, 0x23, 7, _, minor, ..] | [7, 0x23, 2, 3, _, _, minor, ..] => Some(minor),
        _ => None,
    }
}

/// OpenGL's drivers differ in what they take.
fn most_minor_version(env: TargetEnv) -> u8 {
    match env {
        TargetEnv::Vulkan1_0 => 0,
        TargetEnv::Vulkan1_1 => 3,
        TargetEnv::Vulkan1_2 => 5,
        _ => u8::MAX,
    }
}
