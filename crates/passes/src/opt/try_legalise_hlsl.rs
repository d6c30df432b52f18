//! Legalises a module that needs it.
//!
//! spirv-opt's `-O` legalises as a side effect of inlining everything, and builds rely on it. What an
//! HLSL compiler left illegal is refused if that fails. Any other module that keeps resources in
//! variables may be meant for something other than Vulkan, and is then left as it was.

use lapidary_ir::Module;
use lapidary_ir::grammar::{Opcode, SourceLanguage};

use crate::effect::legalise_hlsl::{self, has_casts, holds_resources};
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "try-legalise-hlsl",
    summary: "Run legalise-hlsl if the module needs it",
    run: Run::Fallible(|module, cx| {
        if is_illegal_hlsl(module) {
            legalise_hlsl::run(module, cx.settings)?;
            cx.refresh(module);
        } else if holds_resources(module) {
            let mut legal = module.clone();
            if legalise_hlsl::run(&mut legal, cx.settings).is_ok() {
                *module = legal;
                cx.refresh(module);
            }
        }
        Ok(())
    }),
};

/// Whether an HLSL compiler made a module, and left it to be legalised.
pub fn is_illegal_hlsl(module: &Module) -> bool {
    let language = module.annotation_word(&module.sources, Opcode::Source).map(SourceLanguage);
    let is_hlsl = module.header.is_from_dxc() || language == Some(SourceLanguage::HLSL);
    is_hlsl && (module.header.is_unfinished() || holds_resources(module) || has_casts(module))
}
