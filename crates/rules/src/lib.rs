//! Algebraic rules: their language, its compiler to flat tables, and the matcher.
//!
//! `docs/rules.md` teaches the language. A [`Compiler`] turns text into a [`RuleSet`], at build
//! time or at run time alike. [`RuleSet::rewrite`] applies it to one instruction, and [`test()`]
//! tries a rule on edge and random values.
//!
//! ```
//! use lapidary_rules::{RuleSet, test};
//!
//! let rules = RuleSet::compile("halve: sdiv(x, 2) => sshr(x, 1)")?;
//! // Division rounds toward zero, and the shift does not.
//! assert!(test(&rules, 0, 1000).is_err());
//! # Ok::<(), lapidary_rules::Error>(())
//! ```

mod apply;
mod compile;
mod evidence;
mod facts;
mod index;
mod kind;
mod table;
mod trial;
mod view;

pub use apply::{Environment, Host, Rewrite, Target};
pub use compile::{Compiler, Error};
pub use evidence::{Evidence, Verdicts};
pub use facts::{Facts, FloatFacts, IntFacts};
pub use index::Index;
pub use kind::{Kind, Kinds, LaneUse, lane_counts, lane_use};
pub use table::{Literal, MAX_TYPES, Node, NodeId, Query, Rule, RuleSet, Typing};
pub use trial::{Counterexample, edge_values, instances, test};
