//! Legalises a module that keeps resources in variables, if that can be done, and leaves any other.
//!
//! spirv-opt's `-O` legalises as a side effect of inlining everything, and builds rely on it.

use crate::effect::legalise_hlsl;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "try-legalise-hlsl",
    summary: "Run legalise-hlsl if the module needs it and it succeeds",
    run: Run::Alone(|module, cx| {
        if legalise_hlsl::holds_resources(module) {
            let mut legal = module.clone();
            if legalise_hlsl::run(&mut legal, cx.settings).is_ok() {
                *module = legal;
                cx.refresh(module);
            }
        }
    }),
};
