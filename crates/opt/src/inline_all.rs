//! Inlines every call that SPIR-V allows to be inlined, whatever the options say.

use lapidary_options::Inline;
use lapidary_pass::Step::{self, Run, With};
use lapidary_pass::{Body, Pass};

use crate::{inline, remove_dead_functions};

pub static PASS: Pass = Pass {
    name: "inline-all",
    summary: "Inline every call that can be",
    body: Body::Steps(&[With(|mode| mode.inline = Inline::All, STEPS)]),
    ..Pass::OPTIMISATION
};

static STEPS: &[Step] =
    &[Run(&remove_dead_functions::PASS), Run(&inline::PASS), Run(&remove_dead_functions::PASS)];
