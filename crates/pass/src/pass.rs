//! The one shape of optimisations, effects and lowerings.

use lapidary_analysis::form::Form;
use lapidary_ir::Module;
use lapidary_options::Options;

use crate::{Context, Result, Step};

/// A named transformation. Define one as a `static`, and take the other fields from the constant
/// of its role:
///
/// ```
/// use lapidary_pass::{Body, Pass};
///
/// pub static PASS: Pass = Pass {
///     name: "compact-ids",
///     summary: "Number the ids without gaps",
///     body: Body::Function(|module, _| {
///         module.header.ids = lapidary_ir::Ids::Compact;
///         Ok(())
///     }),
///     ..Pass::EFFECT
/// };
/// ```
#[derive(Debug)]
pub struct Pass {
    /// The name of its flag, its file and its folder of tests.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Why it is run, which decides how it draws fuel.
    pub role: Role,
    /// What it relies on. Where that does not hold, it is skipped. The run fails instead if it
    /// was asked for its effect, or is a lowering that establishes something.
    pub requires: Form,
    /// What holds once it has run. The runner checks that when it verifies.
    pub establishes: Form,
    /// What it may make untrue. It does not run once another pass has established any of that.
    pub undoes: Form,
    /// Whether the options ask for it, for one that is listed in a pipeline but off by default.
    pub is_wanted: fn(&Options) -> bool,
    /// Whether it is named as `name=argument`. It must check [that](Context::argument) before it
    /// looks at the module.
    pub takes_argument: bool,
    /// What it does.
    pub body: Body,
}

/// Why a pass is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// For a better module. It [draws fuel](Context::spend) for each rewrite.
    Optimisation,
    /// For something that reflection, a pipeline or a driver can see. It happens whole or not at
    /// all, so the runner draws one unit of fuel for it.
    Effect,
    /// To remove what a machine lacks. It draws fuel as an effect does, and changes only the
    /// functions that it [names](Context::revisit).
    Lowering,
    /// To make the module valid, or to settle what it is before it is optimised: its constants, its
    /// uniforms and whether it has debug info. It draws no fuel, since a bisection starts from its result.
    Preparation,
}

/// What a pass does.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// It rewrites the module.
    Function(fn(&mut Module, &mut Context) -> Result),
    /// It is a pipeline with a name. Unless its role is [`Role::Optimisation`], the steps count as
    /// one: they draw no fuel, cannot be disabled and are not observed.
    Steps(&'static [Step]),
}

impl Pass {
    /// The usual fields of an optimisation.
    pub const OPTIMISATION: Self = Self {
        name: "",
        summary: "",
        role: Role::Optimisation,
        requires: Form::empty(),
        establishes: Form::empty(),
        undoes: Form::empty(),
        is_wanted: |_| true,
        takes_argument: false,
        body: Body::Steps(&[]),
    };
    /// Those of an effect.
    pub const EFFECT: Self = Self { role: Role::Effect, ..Self::OPTIMISATION };
    /// Those of a lowering.
    pub const LOWERING: Self =
        Self { role: Role::Lowering, requires: Form::TRUE_STORAGE_CLASSES, ..Self::OPTIMISATION };
    /// Those of a preparation.
    pub const PREPARATION: Self = Self { role: Role::Preparation, ..Self::OPTIMISATION };

    /// Whether it is asked for something that can be seen of the module, and not for a better one.
    pub fn has_effect(&self) -> bool {
        self.role != Role::Optimisation
    }
}
