//! spirv-opt's command line.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::{FLAGS, Flag, SpirvOpt, Value};

/// What a command line asks for.
#[derive(Clone, Debug)]
pub enum Command {
    /// `--help`
    Help,
    /// `--version`
    Version,
    /// A run. Either path may be `-`.
    #[expect(missing_docs, reason = "their names say it all")]
    Run { request: Box<SpirvOpt>, input: PathBuf, output: PathBuf },
}

impl Command {
    /// Parses the arguments after the program's name. It reads the files that `-Oconfig` names.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, String> {
        let mut arguments: VecDeque<_> = arguments.into_iter().collect();
        let (mut request, mut input, mut output) = (Box::<SpirvOpt>::default(), None, None);
        while let Some(argument) = arguments.pop_front() {
            match &*argument.to_string_lossy() {
                "-h" | "--help" => return Ok(Self::Help),
                "--version" => return Ok(Self::Version),
                "-o" => {
                    if output.replace(arguments.pop_front().ok_or("-o needs a file")?).is_some() {
                        return Err("-o is given twice".into());
                    }
                }
                text if let Some(path) = text.strip_prefix("-Oconfig=") => {
                    configuration(path)?.into_iter().rev().for_each(|it| arguments.push_front(it));
                }
                text if text.starts_with('-') && text != "-" => match Flag::find(text)? {
                    (Flag { value: Value::JoinedOrNext(_), .. }, None)
                        if let Some(value) = arguments.pop_front() =>
                    {
                        request.add(&format!("{text}={}", value.display()))?;
                    }
                    _ => request.add(text)?,
                },
                text => {
                    if input.replace(argument.clone()).is_some() {
                        return Err(format!("`{text}` is a second input; there may be only one"));
                    }
                }
            }
        }
        let output = output.ok_or("-o is required")?.into();
        Ok(Self::Run { request, input: input.unwrap_or("-".into()).into(), output })
    }
}

/// The words of a file. A `#` in the first column starts a comment, and quotes mean nothing.
fn configuration(path: &str) -> Result<Vec<OsString>, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let words: Vec<_> =
        lines.filter(|it| !it.starts_with('#')).flat_map(str::split_whitespace).collect();
    if bytes.contains(&0) {
        return Err(format!("{path} holds NUL bytes; if it is UTF-16, save it as UTF-8"));
    } else if words.iter().any(|word| word.starts_with("-Oconfig=")) {
        return Err(format!("{path}: -Oconfig may not be used inside such a file"));
    }
    Ok(words.into_iter().map(OsString::from).collect())
}

/// What `--help` prints.
pub fn help() -> String {
    let mut text = String::from(
        "Optimises a SPIR-V module with lapidary, by the options of spirv-opt.\n\n\
         Usage: spirv-opt [OPTION...] [INPUT] -o OUTPUT\n\n\
         INPUT and OUTPUT may be - for the standard streams. `lapidary passes` describes the passes.\n\n",
    );
    for flag in FLAGS {
        text += &format!(
            "  {}\n        {}\n",
            flag.usage(),
            flag.description().replace(['`', '*'], "")
        );
    }
    text
}
