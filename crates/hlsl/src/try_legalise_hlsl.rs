//! Legalises a module that needs it.
//!
//! spirv-opt's `-O` legalises as a side effect of inlining everything, and builds rely on it. What an
//! HLSL compiler left illegal is refused if that fails. Any other module that keeps resources in
//! variables may be meant for something other than Vulkan, and is then left as it was.

use lapidary_ir::Module;
use lapidary_ir::grammar::{Opcode, SourceLanguage};

use lapidary_pass::Step::{If, Run, Trial, When};
use lapidary_pass::{Body, Pass};

use crate::legalise_hlsl::{LEGALISE, has_casts, holds_resources};

pub static PASS: Pass = Pass {
    name: "try-legalise-hlsl",
    summary: "Run legalise-hlsl if the module needs it",
    body: Body::Steps(&[If(
        |module, _| is_illegal_hlsl(module),
        &[Run(&ALWAYS)],
        &[When(
            |module, _| holds_resources(module),
            &[Trial { name: "try-legalise-hlsl", steps: &[Run(&ALWAYS)], is_better: |_, _| true }],
        )],
    )]),
    ..Pass::OPTIMISATION
};

/// The same, for a module that is known to need it.
pub static ALWAYS: Pass =
    Pass { name: "try-legalise-hlsl", body: Body::Steps(LEGALISE), ..Pass::PREPARATION };

/// Whether an HLSL compiler made a module, and left it to be legalised.
pub fn is_illegal_hlsl(module: &Module) -> bool {
    let language = module.annotation_word(&module.sources, Opcode::Source).map(SourceLanguage);
    let is_hlsl = module.header.is_from_dxc() || language == Some(SourceLanguage::HLSL);
    is_hlsl && (module.header.is_unfinished() || holds_resources(module) || has_casts(module))
}
