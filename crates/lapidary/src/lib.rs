#![doc = include_str!("../README.md")]

pub mod dxbc;
mod error;
pub mod lower;
mod optimizer;
mod options;
mod rules;
pub mod source;

pub use error::{Error, Warning};
/// The intermediate representation, which a back end reads: see [`lower`].
#[doc(inline)]
pub use lapidary_ir as ir;
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use options::{Floats, Inline, Level, Options};
pub use rules::{RuleCheck, RuleInfo, Rules, RulesError, rules};
