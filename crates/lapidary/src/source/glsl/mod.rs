//! GLSL, through glslang.
//!
//! glslang's C interface resolves `#include` only when it preprocesses to text, so a shader goes
//! through it twice: once to text, and once from that text to SPIR-V.

mod binding;
mod includes;
mod limits;
mod log;

use std::ffi::{CStr, CString};

use self::binding::Shader;
use self::includes::Includes;
use super::depth;
use super::diagnostic::Error;
use super::file::File;
use super::options::{Language, Options, Stage};
use super::parsed::{Parsed, Unit};

/// Allows `#include`, and the `#line` directives with names that it leaves in the text.
const ENABLE_INCLUDES: &str = "#extension GL_GOOGLE_include_directive : enable\n";

pub(super) fn parse(file: File, options: &Options) -> Result<Parsed, Error> {
    let stage = options.stage.or_else(|| Stage::from_path(&file.path)).ok_or_else(|| {
        file.error("the stage is unknown: name the file like `a.frag.glsl`, or give the stage")
    })?;
    let preamble = preamble(&file, options)?;
    let entry = match CString::new(options.entry.as_deref().unwrap_or("main")) {
        Ok(entry) if !entry.is_empty() => entry,
        _ => return Err(file.error("the entry point's name is empty or holds a NUL")),
    };
    let levels = depth::levels(&file.text, Language::Glsl).map_err(|cause| file.error(cause))?;
    let text = c_string(&file.text);
    let mut includes = Includes::new(file, &options.include_dirs);

    let shader = Shader { stage, env: options.target_env, text: &text, preamble: &preamble };
    let preprocessed = depth::on_stack_for(levels, || shader.preprocess(&mut includes));
    let refuse =
        |cause: String| Error { includes: includes.paths(), ..includes.main().error(cause) };
    let (expanded, log) = preprocessed.map_err(refuse)?;
    let (expanded, mut warnings) = log::conclude(expanded, &log, &includes)?;

    // Macros may have made it deeper.
    let levels = depth::levels(&expanded, Language::Glsl).map_err(refuse)?;
    let (expanded, preamble) = (repair(&expanded), c_string(ENABLE_INCLUDES));
    let compile = |text: &str, file: Option<&CStr>| {
        let shader = Shader { text: &c_string(text), preamble: &preamble, ..shader };
        depth::on_stack_for(levels, || shader.compile(&entry, file)).map_err(refuse)
    };
    let (words, log) = compile(&expanded, None)?;
    let (mut words, mut later) = log::conclude(words, &log, &includes)?;
    if options.lines {
        // Messages need the labels, so only a text that is known to compile gets the paths.
        let main = c_string(&path(includes.main()));
        words = compile(&with_paths(&expanded, &includes), Some(&main))?.0.unwrap_or(words);
    }
    later.retain(|warning| !warnings.contains(warning));
    warnings.extend(later);
    Ok(Parsed { warnings, includes: includes.paths(), ..Parsed::new(Unit::SpirV(words)) })
}

/// What glslang reads before the shader.
fn preamble(file: &File, options: &Options) -> Result<CString, Error> {
    let mut preamble = String::from(ENABLE_INCLUDES);
    for (name, value) in &options.defines {
        let (identifier, _parameters) = name.split_once('(').unwrap_or((name, ""));
        let is_identifier = identifier.starts_with(|c: char| !c.is_ascii_digit())
            && identifier.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_identifier {
            return Err(file.error(format!("cannot define {name:?}: it is not a macro's name")));
        }
        let line = format!("#define {name} {value}");
        if line.contains(['\n', '\r', '\0']) || line.ends_with('\\') {
            return Err(file.error(format!("cannot define {name:?}: a macro must be one line")));
        }
        preamble += &(line + "\n");
    }
    Ok(c_string(&preamble))
}

/// Undoes what preprocessing to text breaks. It copies the preamble's directive to before
/// `#version`, and drops the spaces of a pragma, which would silently lose invariance.
fn repair(expanded: &str) -> String {
    let text = expanded.strip_prefix(ENABLE_INCLUDES).unwrap_or(expanded);
    text.replace("#pragma STDGLinvariant", "#pragma STDGL invariant")
}

/// Puts each file's path in place of its label in the `#line` directives.
fn with_paths(expanded: &str, includes: &Includes) -> String {
    let named = |line: &str| {
        let (number, label) = line.trim().strip_prefix("#line ")?.split_once(' ')?;
        Some(format!("#line {number} \"{}\"\n", path(includes.file(label.trim_matches('"'))?)))
    };
    expanded.split_inclusive('\n').map(|line| named(line).unwrap_or_else(|| line.into())).collect()
}

/// A file's path, as a directive can quote it.
fn path(file: &File) -> String {
    file.path.to_string_lossy().replace('\\', "/").replace(['"', '\0', '\n', '\r'], "_")
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("files and macros with a NUL are refused")
}
