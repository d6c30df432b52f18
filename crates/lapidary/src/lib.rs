#![doc = include_str!("../README.md")]

pub mod backend;
pub mod dxbc;
mod error;
pub mod ir;
mod link;
pub mod lower;
mod optimizer;
mod prepared;
pub mod reflect;
pub mod source;

pub use error::{Error, Warning};
pub use lapidary_options::{Floats, Inline, Level, Options};
pub use lapidary_options::{RuleCheck, RuleInfo, Rules, RulesError, rules};
pub use link::{Linked, Traffic};
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use prepared::{Prepared, Values};
