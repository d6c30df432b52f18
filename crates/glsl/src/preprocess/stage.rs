//! `#pragma shader_stage`, by which a source names its own stage for glslc.

use super::{Directive, Preprocessed, Result};
use crate::diagnostic::Diagnostic;
use crate::target::Stage;
use crate::token::{Kind, Token};

const NAMES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("tesscontrol", Stage::TessellationControl),
    ("tesseval", Stage::TessellationEvaluation),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygen", Stage::RayGeneration),
    ("intersect", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closest", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

impl Preprocessed {
    /// The stage that `#pragma shader_stage` names, if there is one. All must name the same.
    pub fn stage(&self) -> Result<Option<Stage>> {
        let mut first = None;
        for &(_, location, ref directive) in &self.directives {
            let Directive::Pragma(tokens) = directive else { continue };
            let [name, operands @ ..] = &tokens[..] else { continue };
            if name.text(&self.symbols) != "shader_stage" {
                continue;
            }
            let stage = self.named_stage(operands).ok_or_else(|| {
                let names = NAMES.map(|it| it.0).join(", ");
                Diagnostic::error(location, format!("expected one of these in brackets: {names}"))
            })?;
            let (earlier, place) = *first.get_or_insert((stage, location));
            if earlier != stage {
                return Err(Diagnostic::error(location, "a shader can have only one stage")
                    .with_note(place, "this names another"));
            }
        }
        Ok(first.map(|it| it.0))
    }

    fn named_stage(&self, operands: &[Token]) -> Option<Stage> {
        let [Token { kind: Kind::LeftParen, .. }, name, Token { kind: Kind::RightParen, .. }] =
            operands
        else {
            return None;
        };
        NAMES.iter().find(|it| it.0 == name.text(&self.symbols)).map(|it| it.1)
    }
}
