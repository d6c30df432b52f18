//! Pipelines, as data.

use lapidary_ir::Module;

use crate::{Context, Mode, Pass};

/// One step of a pipeline. Steps run in the order in which they are listed.
///
/// A pass makes *progress* if it draws fuel for a rewrite, or [says so](Context::note_progress).
/// A step makes progress if a pass within it does.
#[derive(Debug)]
pub enum Step {
    /// One pass.
    Run(&'static Pass),
    /// Another pipeline.
    All(&'static [Step]),
    /// These steps, if the condition holds.
    When(fn(&Module, &Context) -> bool, &'static [Step]),
    /// The first steps if the condition holds, and otherwise the second.
    If(fn(&Module, &Context) -> bool, &'static [Step], &'static [Step]),
    /// The first steps, and then the second if the first made progress.
    Then(&'static [Step], &'static [Step]),
    /// These steps in turn, until one makes progress.
    FirstOf(&'static [Step]),
    /// At most so many rounds of these steps. Each round works only on the functions that a pass
    /// has asked to [revisit](Context::revisit), and none runs if there are none.
    Rounds(usize, &'static [Step]),
    /// These steps at most so many times, for as long as the last of them makes progress.
    While(usize, &'static [Step]),
    /// These steps, which count as progress only if they leave fewer instructions.
    Shrinking(&'static [Step]),
    /// These steps in another mode, on all functions, and with nothing remembered from before.
    With(fn(&mut Mode), &'static [Step]),
    /// These steps on a copy of the module. The copy is dropped if a pass refuses it.
    Trial {
        /// What the observer is told.
        name: &'static str,
        /// What to try.
        steps: &'static [Step],
        /// Whether the copy, which comes first, should replace the original.
        is_better: fn(&Module, &Module) -> bool,
    },
}
