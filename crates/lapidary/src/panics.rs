//! Keeps a panic from leaving the library.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Gives the message of a panic as an error. All that `work` changes is dropped with it.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        message.or(payload.downcast_ref().copied()).unwrap_or("a panic").into()
    })
}
