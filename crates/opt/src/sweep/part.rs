//! How a pass takes part in the forward sweep, and how a pipeline lists those that share one.

use lapidary_ir::{Op, Value};
use lapidary_pass::Pass;

use super::Sweep;

bitflags::bitflags! {
    /// The other points at which the sweep calls a pass, in the order in which it comes to them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Hooks: u8 {
        /// At each opener and exit.
        const FOLD_BRANCHES = 1 << 0;
        /// At the start, to choose the rules.
        const LATE_RULES = 1 << 1;
        /// At each load that is left. One search serves both.
        const COMBINE_LOADS = 1 << 2;
        const FORWARD_STORES = 1 << 3;
        /// At each store.
        const REMOVE_DEAD_STORES = 1 << 4;
        const COMBINE_STORES = 1 << 5;
        /// At the end of each construct.
        const SIMPLIFY_BRANCHES = 1 << 6;
        /// Those that need the history of memory.
        const MEMORY = 0b1111 << 2;
    }
}

/// Gives a value that can stand for an instruction, or else may rewrite that in place.
pub type Visitor = fn(&mut Sweep, Value) -> Option<Value>;

/// For each operation, whether it is in the set.
pub type OpSet = [bool; Op::ALL.len()];

/// A pass, as the sweep sees it.
pub struct Part {
    pub pass: &'static Pass,
    /// Is offered each instruction whose operation is in the set.
    pub visitor: Option<(&'static OpSet, Visitor)>,
    pub hooks: Hooks,
}

impl Part {
    pub const fn on_instructions(pass: &'static Pass, ops: &'static OpSet, visit: Visitor) -> Self {
        Self { pass, visitor: Some((ops, visit)), hooks: Hooks::empty() }
    }

    pub const fn on_hook(pass: &'static Pass, hooks: Hooks) -> Self {
        Self { pass, visitor: None, hooks }
    }

    pub const fn and(self, hooks: Hooks) -> Self {
        Self { hooks: self.hooks.union(hooks), ..self }
    }
}

/// The passes of one sweep, with a table that is made at compile time.
pub struct Schedule {
    pub parts: &'static [&'static Part],
    /// For each operation, a bit for each part that visits it.
    pub visitors: [u16; Op::ALL.len()],
}

impl Schedule {
    /// Fails to compile unless the parts are listed in the order in which they will run: those that
    /// visit instructions, in any order, and then the others in the order of their hooks.
    pub const fn new(parts: &'static [&'static Part]) -> Self {
        let (mut visitors, mut last_hook) = ([0; Op::ALL.len()], 0);
        let mut position = 0;
        while position < parts.len() {
            if let Some((ops, _)) = parts[position].visitor {
                assert!(last_hook == 0, "the passes that visit instructions run first");
                let mut op = 0;
                while op < ops.len() {
                    visitors[op] |= (ops[op] as u16) << position;
                    op += 1;
                }
            } else {
                assert!(
                    parts[position].hooks.bits() > last_hook,
                    "hooks run in the order of `Hooks`"
                );
                last_hook = parts[position].hooks.bits();
            }
            position += 1;
        }
        Self { parts, visitors }
    }
}

/// The [`OpSet`] of the operations that meet a condition, which must be `const`.
macro_rules! ops {
    (|$op:ident| $condition:expr) => {
        &const {
            let (mut set, mut row) = ([false; lapidary_ir::Op::ALL.len()], 0);
            while row < set.len() {
                let $op = lapidary_ir::Op::ALL[row];
                set[$op as usize] = $condition;
                row += 1;
            }
            set
        }
    };
}

/// The body of a pass that has the sweep to itself.
macro_rules! alone {
    ($part:ident) => {
        lapidary_pass::Body::Function(|module, cx| {
            static SCHEDULE: $crate::sweep::Schedule = $crate::sweep::Schedule::new(&[&$part]);
            $crate::sweep::run(module, cx, &SCHEDULE)
        })
    };
}

pub(super) use {alone, ops};

/// The step of a pipeline in which these passes, each named by its module, share one sweep.
#[macro_export]
macro_rules! sweep {
    ($($($pass:ident)::+),+ $(,)?) => {
        lapidary_pass::Step::Run(&lapidary_pass::Pass {
            name: "the forward sweep",
            body: lapidary_pass::Body::Function(|module, cx| {
                static SCHEDULE: $crate::sweep::Schedule =
                    $crate::sweep::Schedule::new(&[$(&$crate::sweep::$($pass)::+::PART),+]);
                $crate::sweep::run(module, cx, &SCHEDULE)
            }),
            ..lapidary_pass::Pass::OPTIMISATION
        })
    };
}
