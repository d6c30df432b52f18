#![doc = include_str!("../README.md")]

mod error;
mod link;
mod optimizer;
mod options;
mod prepared;
pub mod reflect;
mod rules;
pub mod source;

pub use error::{Error, Warning};
pub use link::{Linked, Traffic};
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use options::{Floats, Inline, Level, Options};
pub use prepared::{Prepared, Values};
pub use rules::{RuleCheck, RuleInfo, Rules, RulesError, rules};
