//! The library's own API.

use std::ffi::{CString, c_char};

use lapidary_compat::{Note, Request};

use crate::{c_string, guarded, items, text};

/// Options, and the result of the last run. Any number of threads may each use their own.
#[derive(Default)]
pub struct LapidaryOptimizer {
    request: Request,
    output: Vec<u32>,
    messages: CString,
}

impl LapidaryOptimizer {
    /// Does some work, and keeps what it has to say.
    fn attempt(&mut self, work: impl FnOnce(&mut Self, &mut String) -> Result<(), String>) -> bool {
        let mut messages = String::new();
        let result = guarded(|| work(self, &mut messages));
        messages.extend(result.as_ref().err().map(|cause| format!("error: {cause}\n")));
        self.messages = c_string(&messages);
        result.is_ok()
    }
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A new optimiser. Until it is given an option, it only checks modules.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_create() -> Option<Box<LapidaryOptimizer>> {
    Some(Box::default())
}

/// Frees an optimiser, with its output and messages. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_destroy(optimizer: Option<Box<LapidaryOptimizer>>) {
    drop(optimizer);
}

/// Adds an option of `lapidary spirv-opt`, such as "-O" or "--target-env=vulkan1.2".
///
/// Gives false, and adds nothing, if it is unknown or refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_add_option(
    optimizer: Option<&mut LapidaryOptimizer>,
    option: *const c_char,
) -> bool {
    // SAFETY: the crate's contract.
    let option = unsafe { text(option) };
    optimizer.is_some_and(|it| it.attempt(|it, _| it.request.add(option?)))
}

/// Optimises a module of `word_count` words, and gives whether there is an output.
///
/// The output belongs to the optimiser, and lasts until its next run ends. On failure it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_run(
    optimizer: Option<&mut LapidaryOptimizer>,
    words: *const u32,
    word_count: usize,
    output: *mut *const u32,
    output_count: *mut usize,
) -> bool {
    let mut result = (std::ptr::null(), 0);
    let succeeded = optimizer.is_some_and(|it| {
        it.attempt(|it, messages| {
            if output.is_null() || output_count.is_null() {
                return Err("the place for the output is null".into());
            }
            // SAFETY: the crate's contract.
            it.output =
                it.request.run(unsafe { items(words, word_count) }?, |note| match note {
                    Note::Warning(warning) => *messages += &format!("warning: {warning}\n"),
                    Note::Report(report) => *messages += &format!("{report}\n"),
                })?;
            result = (it.output.as_ptr(), it.output.len());
            Ok(())
        })
    });
    if !output.is_null() && !output_count.is_null() {
        // SAFETY: the crate's contract.
        unsafe { (*output, *output_count) = result };
    }
    succeeded
}

/// The errors and warnings of the last option or run, a line each. They last until the next.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_messages(
    optimizer: Option<&LapidaryOptimizer>,
) -> *const c_char {
    optimizer.map_or(c"error: the optimiser is null\n", |it| &it.messages).as_ptr()
}
