//! Removes names, lines and source text. It changes no code, so it draws no fuel.

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "strip",
    summary: "Remove names, lines and source text",
    body: Body::Function(|module, _| {
        module.forget_debug_info();
        Ok(())
    }),
    ..Pass::PREPARATION
};
