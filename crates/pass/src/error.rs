//! How passes and runs fail.

use lapidary_analysis::form::Form;
use lapidary_ir::verify;

/// What a pass gives. Its error tells the user why it refuses the module, which is then of no more use.
pub type Result<T = (), E = String> = std::result::Result<T, E>;

/// Why a run failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options name a pass that does not exist.
    #[error("there is no pass named `{0}`")]
    UnknownPass(String),
    /// A value does not suit its specialisation constant.
    #[error("cannot specialise: {0}")]
    Spec(String),
    /// A pass has a wrong argument, or cannot have its effect on this module.
    #[error("{0}")]
    Refused(String),
    /// The stages of a pipeline do not fit together.
    #[error("cannot link: {0}")]
    Link(String),
    /// A pass left a module that does not verify.
    #[error("after `{0}`: {1}")]
    Broken(&'static str, verify::Fault),
    /// A pass left a module that is not in the form that it establishes.
    #[error("after `{0}`: the module should have {1}, and does not")]
    NotEstablished(&'static str, Form),
}
