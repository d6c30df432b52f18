//! What a run tells its caller.

use std::fmt;

use lapidary_analysis::form::Form;
use lapidary_ir::{Op, Value};

/// One change that a pass made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite<'a> {
    /// The pass.
    pub pass: &'static str,
    /// Which of its rewrites, or which rule.
    pub name: &'a str,
    /// The instruction, unless the pass was an effect or a lowering, which changes the whole module
    /// at once. A run with one unit less of fuel makes the same values up to here, so the
    /// module that it leaves still has this one, unless a later step of the pass had to drop it.
    pub inst: Option<Value>,
    /// What that instruction did.
    pub op: Option<Op>,
    /// In a [log](Report::log), the function that it called.
    pub callee: Option<Value>,
}

/// What a run did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<'a> {
    /// How much fuel it used.
    pub rewrites: u64,
    /// The last rewrite.
    pub last: Option<Rewrite<'a>>,
    /// Every rewrite, if the run was observed.
    pub log: Vec<Rewrite<'a>>,
    /// Each time that a load was kept, if it asks for that. A later round may have removed it.
    pub kept_loads: Vec<KeptLoad>,
    /// The loops that asked to be unrolled and were not, if the run was observed.
    pub kept_loops: Vec<KeptLoop>,
    /// What the lowerings could not remove.
    pub kept: Vec<Kept>,
    /// The keys of `Options::spec` that name no constant.
    pub unknown_spec: Vec<&'a str>,
    /// The form that the passes left the module in.
    pub form: Form,
}

/// A load of a place that had been read or written before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptLoad {
    /// The load.
    pub load: Value,
    /// The instruction that stood in the way, if one did.
    pub blocker: Option<Value>,
    /// Why the earlier value would not do.
    pub obstacle: Obstacle,
}

/// Why a load must look at memory again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It is volatile or coherent.
    Watched,
    /// A store to the same variable may have hit its place.
    Store,
    /// A store through another binding or pointer may have.
    OtherBinding,
    /// A store did, but the load need not see what that wrote.
    NotForwarded,
    /// A barrier lets it see what other invocations wrote.
    Barrier,
    /// A call may write it.
    Call,
    /// An atomic, or an instruction that is not modelled, may.
    Other,
}

/// A loop that was not unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptLoop {
    /// The instruction that opens it.
    pub opener: Value,
    /// Why it stays.
    pub reason: Rolled,
}

/// Why a loop was not unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rolled {
    /// No constants decide how often it runs.
    Uncounted,
    /// Its copies could not leave as it does.
    Exits,
    /// It was not seen to end.
    TooManyTrips {
        /// How many trips were followed.
        limit: u32,
    },
    /// Its copies would grow the module too much.
    TooLarge {
        /// About how many words each would take.
        words: u64,
        /// How many there is room for.
        copies: u64,
    },
}

/// Something that a lowering was asked to remove, and could not. The module is still right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kept {
    /// The lowering's name.
    pub lowering: &'static str,
    /// A variable, or a kind of instruction.
    pub subject: String,
    /// Why it stays.
    pub reason: &'static str,
}

impl Kept {
    #[doc(hidden)]
    pub fn new(lowering: &'static str, subject: String, reason: &'static str) -> Self {
        Self { lowering, subject, reason }
    }
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left {} as it was: {}", self.lowering, self.subject, self.reason)
    }
}
