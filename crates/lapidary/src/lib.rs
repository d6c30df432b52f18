#![doc = include_str!("../README.md")]

pub mod backend;
pub mod dxbc;
pub mod dxil;
pub mod embed;
mod error;
mod input;
pub mod ir;
mod link;
pub mod lower;
mod optimizer;
mod panics;
mod pipeline;
mod prepared;
pub mod reflect;
mod request;
pub mod source;
mod spirv;

pub use error::{Error, Warning};
pub use input::{Input, Loaded};
pub use lapidary_options::{Floats, Inline, Level, Options};
pub use lapidary_options::{RuleCheck, RuleInfo, Rules, RulesError, rules};
pub use link::{Linked, Traffic};
pub use optimizer::Optimizer;
pub use pipeline::{PassInfo, PassKind, passes};
pub use prepared::{Prepared, Values};
pub use request::{Code, Request, Response, Target};
pub use spirv::Output;
