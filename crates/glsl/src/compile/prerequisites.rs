//! What a shader asks for as a whole: a version that has its stage, and extensions.

use super::features::Features;
use super::tables::{self, EXTENSIONS};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;
use crate::preprocess::{Behaviour, Directive, Preprocessed, Profile};
use crate::source::Location;
use crate::target::{Stage, Target};

/// The errors after which nothing else that is said about a shader would help.
pub(super) fn check(shader: &Preprocessed, target: Target) -> Vec<Diagnostic> {
    let features = Features::new(shader.version.unwrap_or_default(), target.stage, target.api);
    let versions = match target.stage {
        Stage::Vertex | Stage::Fragment => "140 es310",
        Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry => "150 es310",
        Stage::Compute => "420 es310",
        Stage::Task | Stage::Mesh => "450 es320",
        _ => "460",
    };
    let too_old = (!features.allows(versions)).then(|| {
        let (stage, cause) = (target.stage.extension(), features.explain(versions));
        *Diagnostic::error(Location(0), format!("for SPIR-V, a `{stage}` shader {cause}"))
    });
    let is_compatible = features.version.profile == Profile::Compatibility;
    let profile = is_compatible.then(|| {
        *Diagnostic::error(Location(0), "SPIR-V has no `compatibility` profile; use `core`")
    });
    let required =
        unsupported_extensions(shader, false).filter(|it| it.severity == Severity::Error);
    too_old.into_iter().chain(profile).chain(required).collect()
}

/// A diagnostic for each `#extension` that turns on an unsupported one.
///
/// Only `require` is an error in itself, since a shader may test the extension's macro. But if the
/// shader `has_failed`, the others are the likely cause, and are errors too.
pub fn unsupported_extensions(
    shader: &Preprocessed,
    has_failed: bool,
) -> impl Iterator<Item = Diagnostic> {
    let refusals = shader.directives.iter().filter_map(move |(_, location, directive)| {
        let &Directive::Extension(name, behaviour) = directive else { return None };
        let name = &shader.symbols[name];
        let is_known = |name| !tables::find(EXTENSIONS, name).is_empty();
        let severity = match behaviour {
            _ if name == "all" || name.strip_prefix("GL_").is_some_and(is_known) => return None,
            Behaviour::Disable => return None,
            Behaviour::Enable | Behaviour::Warn if !has_failed => Severity::Warning,
            _ => Severity::Error,
        };
        // Build scripts look for these words.
        let message = format!("extension not supported: {name}");
        Some(Diagnostic { severity, ..*Diagnostic::error(*location, message) })
    });
    let mut counts = [0; 2];
    refusals.filter(move |it| {
        counts[it.severity as usize] += 1;
        counts[it.severity as usize] <= limits::ERRORS
    })
}
