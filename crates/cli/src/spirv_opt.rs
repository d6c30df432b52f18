//! `lapidary spirv-opt`, which the program also is when it is started under that name.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Error, Result, ensure};
use lapidary_compat::{Command, Note};

use crate::{guard, input, output};

pub fn run(arguments: &[OsString]) -> Result<ExitCode> {
    match Command::parse(arguments.iter().cloned()).map_err(Error::msg)? {
        Command::Help => output::print(&lapidary_compat::help())?,
        Command::Version => output::say(concat!(
            "lapidary ",
            env!("CARGO_PKG_VERSION"),
            ", with the options of SPIRV-Tools v2026.4"
        )),
        Command::Run { request, input, output } => {
            let (bytes, name) = (input::read(&input)?, input::name(&input).display());
            guard::allow_in_place(&input, &output);
            let configurations =
                arguments.iter().filter_map(|it| it.to_str()?.strip_prefix("-Oconfig="));
            configurations.for_each(|path| guard::protect(path.as_ref()));
            let (words, rest) = bytes.as_chunks();
            ensure!(rest.is_empty(), "{name}: the file ends in the middle of a word");
            let words: Vec<_> = words.iter().copied().map(u32::from_ne_bytes).collect();
            let result = request.run(&words, |note| match note {
                Note::Warning(warning) => output::say(format_args!("warning: {name}: {warning}")),
                Note::Report(report) => output::say(report),
            });
            // spirv-opt writes its input when it fails, and scripts that ignore the failure use that.
            let words = result.as_ref().unwrap_or(&words);
            output::write(
                &output,
                &words.iter().flat_map(|it| it.to_ne_bytes()).collect::<Vec<_>>(),
            )?;
            result.map_err(|cause| Error::msg(format!("{name}: {cause}")))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
