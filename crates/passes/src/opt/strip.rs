//! Removes names, lines and source text. It changes no code, so it draws no fuel.

use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "strip",
    summary: "Remove names, lines and source text",
    run: Run::Alone(|module, _| module.forget_debug_info()),
};
