//! Removes names, lines and source text. It changes no code, so it draws no fuel.

use crate::Pass;

pub static PASS: Pass = Pass {
    name: "strip",
    summary: "Remove names, lines and source text",
    run: |module, _| module.forget_debug_info(),
};
