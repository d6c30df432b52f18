#![doc = include_str!("../README.md")]

pub mod dxbc;
mod error;
mod link;
pub mod lower;
mod optimizer;
mod options;
mod prepared;
pub mod reflect;
mod rules;
pub mod source;

pub use error::{Error, Warning};
/// The intermediate representation, which a back end reads: see [`lower`].
#[doc(inline)]
pub use lapidary_ir as ir;
pub use link::{Linked, Traffic};
pub use optimizer::{Optimizer, Output, PassInfo, passes};
pub use options::{Floats, Inline, Level, Options};
pub use prepared::{Prepared, Values};
pub use rules::{RuleCheck, RuleInfo, Rules, RulesError, rules};
