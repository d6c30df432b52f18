#![doc = include_str!("../README.md")]

mod error;
mod optimizer;
mod options;
mod rules;
pub mod source;

pub use error::{Error, Warning};
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use options::{Floats, Inline, Level, Options};
pub use rules::{RuleCheck, RuleInfo, Rules, RulesError, rules};
