//! How a pass takes part in the forward sweep, and how a pipeline lists those that share one.

use lapidary_pass::Pass;

bitflags::bitflags! {
    /// A set of the passes that the sweep calls.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Parts: u16 {
        const FOLD_BRANCHES = 1 << 0;
        const FOLD_CONSTANTS = 1 << 1;
        const FORWARD_COMPOSITES = 1 << 2;
        const REBUILD_VECTORS = 1 << 3;
        const VECTORISE = 1 << 4;
        const APPLY_RULES = 1 << 5;
        /// With [`Self::APPLY_RULES`], chooses the other rules.
        const LATE_RULES = 1 << 6;
        const NUMBER_VALUES = 1 << 7;
        const COMBINE_LOADS = 1 << 8;
        const FORWARD_STORES = 1 << 9;
        const REMOVE_DEAD_STORES = 1 << 10;
        const COMBINE_STORES = 1 << 11;
        const SIMPLIFY_BRANCHES = 1 << 12;
        const WIDEN_LOADS = 1 << 13;
        /// Those that need the history of memory.
        const MEMORY = 0b1111 << 8;
    }
}

/// A pass, as the sweep sees it.
pub struct Part(pub &'static Pass, pub Parts);

/// The body of a pass that has the sweep to itself.
macro_rules! alone {
    ($part:ident) => {
        lapidary_pass::Body::Function(|module, cx| $crate::sweep::run(module, cx, &[&$part]))
    };
}

pub(super) use alone;

/// The step of a pipeline in which these passes, each named by its module, share one sweep. That
/// calls them in an order of its own.
#[macro_export]
macro_rules! sweep {
    ($($($pass:ident)::+),+ $(,)?) => {
        lapidary_pass::Step::Run(&lapidary_pass::Pass {
            name: "the forward sweep",
            body: lapidary_pass::Body::Function(|module, cx| {
                $crate::sweep::run(module, cx, &[$(&$crate::sweep::$($pass)::+::PART),+])
            }),
            ..lapidary_pass::Pass::OPTIMISATION
        })
    };
}
