//! What can go wrong.

use std::path::PathBuf;

use crate::{panics, source};

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not valid SPIR-V.
    #[error("word {offset}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where the faulty instruction starts, in words.
        offset: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The source does not compile. It displays as a compiler's diagnostics, with their files.
    #[error(transparent)]
    Source(#[from] source::Error),
    /// A module that was given as such does not [verify](crate::ir::verify).
    #[error("the module is malformed: {0}")]
    Malformed(String),
    /// The module uses something unknown, and the options ask for more than handing it back.
    #[error("{0}")]
    Unsupported(String),
    /// The options name a pass or rule that does not exist.
    #[error("there is no pass named `{0}`")]
    UnknownPass(String),
    /// SPIR-V cannot express the form that the options ask for, or a handwritten module.
    #[error("{0}")]
    NotSpirv(String),
    /// The stages of a pipeline do not fit together.
    #[error("cannot link: {0}")]
    Link(String),
    /// A constant or a uniform does not exist, or a value does not suit it.
    #[error("cannot specialise: {0}")]
    Spec(String),
    /// The module needs something that the target of a back end does not have.
    #[error("{}{target} lacks {feature}; give it a variant of the shader that does without", .place.as_ref().map_or(String::new(), |it| format!("{it}: ")))]
    #[non_exhaustive]
    Lacks {
        /// The target, such as `shader model 5`.
        target: String,
        /// What it lacks, such as `subgroup operations`.
        feature: String,
        /// The file and line that use it, if the module says.
        place: Option<String>,
    },
    /// The options name no one entry point of the module, or a register that will not do.
    #[error("{0}")]
    Mismatch(String),
    /// A pass has a wrong argument, or cannot have its effect on this module.
    #[error("{0}")]
    Refused(String),
    /// The optimiser failed on a good module.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    /// The files that `#include` had read when the front end failed.
    pub fn includes(&self) -> &[PathBuf] {
        if let Self::Source(error) = self { &error.includes } else { &[] }
    }
}

/// Something to tell the user about a run that gave output.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// A front end's warning. It displays as a compiler's diagnostic, with its file.
    #[error("{0}")]
    Source(source::Diagnostic),
    /// The module uses something unknown, and came back as it was.
    #[error("module left unchanged: {0}")]
    Unsupported(String),
    /// The optimiser failed, and the module came back as it was.
    #[error("internal error, module left unchanged: {0}")]
    Internal(String),
    /// Instructions with no effect on what the module computes were left out.
    #[error("dropped {0}")]
    Dropped(String),
    /// A lowering could not remove something. The module is still right.
    #[error("{0}")]
    NotLowered(lapidary_pass::Kept),
    /// Every call was to be inlined, and calls of these functions remain. The module is still right.
    #[error(
        "calls of {0} could not be inlined. A call stays if it may end the invocation from a loop's \
         continuing part, is to an imported function, passes memory as coherent or volatile, or would \
         take the module past a limit of size or nesting; `lapidary explain` shows where each is"
    )]
    NotInlined(String),
    /// A value was given for a specialisation constant that the module does not have.
    #[error("there is no specialisation constant `{0}`")]
    UnknownSpec(String),
}

pub(crate) fn internal(cause: impl ToString) -> Error {
    Error::Internal(cause.to_string())
}

pub(crate) fn from_passes(error: lapidary_passes::Error) -> Error {
    match error {
        lapidary_passes::Error::UnknownPass(name) => Error::UnknownPass(name),
        lapidary_passes::Error::Spec(cause) => Error::Spec(cause),
        lapidary_passes::Error::Refused(cause) => Error::Refused(cause),
        lapidary_passes::Error::Link(cause) => Error::Link(cause),
        other => internal(other),
    }
}

/// Turns a panic into an error.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panics::catch(work).map_err(internal)?
}
