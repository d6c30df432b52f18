//! Calls our GLSL front end as a judge's [`Invocation`] says.

use anyhow::{Result, bail};
use lapidary::source::{self, glsl::Includes};
use lapidary::{Code, Error, Loaded, Target};
use lapidary_judges::shaderc::Invocation;

use crate::setting::{Setting, guarded};

/// The options that mean to us what these mean to glslc.
pub fn options(how: &Invocation) -> Result<source::Options> {
    let mut options = source::Options::default();
    options.language = Some(source::Language::Glsl);
    (options.stage, options.target_env) = (Some(how.stage.parse()?), how.env.parse()?);
    options.defines.clone_from(&how.defines);
    options.glsl.includes = Includes::Unconfined;
    options.glsl.assignment.bindings = how.assigns_bindings;
    options.glsl.assignment.locations = how.assigns_locations;
    Ok(options)
}

/// The shader, or the first message that refuses it. The outer error is a fault of ours.
pub fn load(
    text: &[u8],
    how: &Invocation,
    options: &source::Options,
) -> Result<Result<Loaded<'static>, String>> {
    guarded(|| match Loaded::of_source_bytes(text, &how.path, options, &Default::default()) {
        Ok(shader) => Ok(Ok(shader)),
        Err(Error::Source(error)) => Ok(Err(error.diagnostics[0].message.clone())),
        Err(error) => Err(error.into()),
    })
}

/// A shader's module as the front end leaves it, and at `-O` with no SPIR-V between.
pub fn modules(shader: &Loaded) -> Result<[Vec<u32>; 2]> {
    let mut options = Setting::O.options();
    options.verify = true;
    guarded(|| match shader.compile(&options, &Target::SpirV).code? {
        Code::SpirV(optimised) => Ok([shader.words()?.into(), optimised]),
        _ => bail!("the code is not SPIR-V"),
    })
}
