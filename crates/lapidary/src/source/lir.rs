//! Writes the IR's text form as SPIR-V.

use lapidary_grammar::Capability;
use lapidary_ir::text;

use super::diagnostic::ERROR;
use super::{Compiled, Diagnostic, Error, File};

pub(super) fn compile(file: &File) -> Result<Compiled, Error> {
    let module =
        text::parse(&file.text).map_err(|text::Error { line, column, cause, .. }| {
            let lines = file.text.split_inclusive('\n');
            let start: usize = lines.take(line - 1).map(str::len).sum();
            let before = file.text[start..].chars().take(column - 1);
            let at = start + before.map(char::len_utf8).sum::<usize>();
            Diagnostic::quoting(ERROR, file, cause, vec![(at..at, String::new())], Vec::new())
        })?;
    if module.entry_points.is_empty() && !module.header.capabilities.contains(&Capability::Linkage)
    {
        return Err(file.error("SPIR-V needs an entry point, such as `entry GLCompute @main`"));
    }
    if let Some(what) = lapidary_spirv::inexpressible(&module) {
        return Err(file.error(format!("SPIR-V cannot express {what}")));
    }
    let words = lapidary_spirv::write(&module).map_err(|error| file.error(error.to_string()))?;
    Ok(Compiled::new(words))
}
