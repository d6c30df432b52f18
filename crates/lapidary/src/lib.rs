#![doc = include_str!("../README.md")]

pub mod dxbc;
mod error;
pub mod ir;
mod link;
pub mod lower;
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
