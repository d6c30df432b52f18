//! Where `#include` gets its text: from a callback, from the include folders, or nowhere.

use std::ffi::{c_char, c_void};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lapidary::source::glsl::{Folders, Include, Included, Includes, Resolver};
use lapidary_ffi::{c_string, items, on_callers_stack, text};

/// Takes the answer to one `#include`. It lasts until the callback returns.
pub struct LapidaryInclude(Result<Included, String>);

/// Is asked for the file that `from` includes as `name`, in quotes or in angle brackets.
///
/// It calls `lapidary_include_give` or `lapidary_include_fail`, and if neither there is no such file.
/// It runs on the thread that compiles, once for each name in each file, and must return normally.
pub type LapidaryIncluder = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        name: *const c_char,
        from: *const c_char,
        is_quoted: bool,
        answer: *mut LapidaryInclude,
    ),
>;

/// Gives an include's text, which is copied. Messages and `#pragma once` know the file by `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_include_give(
    answer: Option<&mut LapidaryInclude>,
    path: *const c_char,
    code: *const c_char,
    size: usize,
) {
    // SAFETY: the caller's contract.
    let (path, code) = unsafe { (text(path), items(code.cast(), size)) };
    let file =
        || Ok(Included { path: path.clone()?.into(), identity: path?.into(), text: code?.into() });
    if let Some(answer) = answer {
        answer.0 = file();
    }
}

/// Says why an include cannot be had. The message is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_include_fail(
    answer: Option<&mut LapidaryInclude>,
    message: *const c_char,
) {
    if let Some(answer) = answer {
        // SAFETY: the caller's contract.
        answer.0 = unsafe { text(message) }.and_then(|it| Err(it.into()));
    }
}

enum Includer {
    Callback(LapidaryIncluder, *mut c_void),
    Folders(Folders),
}

// SAFETY: it lives for one call, whose thread waits while it is used.
unsafe impl Send for Includer {}
// SAFETY: the same.
unsafe impl Sync for Includer {}

pub fn includes(
    callback: LapidaryIncluder,
    user_data: *mut c_void,
    folders: &[PathBuf],
) -> Result<Includes, String> {
    Ok(Includes::Resolver(Arc::new(match (callback, folders) {
        (_, []) => Includer::Callback(callback, user_data),
        // The source comes from memory, so it has no folder of its own to allow.
        (None, _) => Includer::Folders(Folders::confined(Path::new(""), folders)),
        _ => return Err("give either `includer` or `include_dirs`".into()),
    })))
}

impl Resolver for Includer {
    fn resolve(&self, include: Include) -> Result<Included, String> {
        match *self {
            Self::Folders(ref folders) => folders.resolve(include),
            Self::Callback(None, _) => {
                Err("the options have neither `includer` nor `include_dirs`".into())
            }
            Self::Callback(Some(callback), user_data) => {
                let [name, from] = [include.name, &include.from.to_string_lossy()].map(c_string);
                let mut answer = LapidaryInclude(Err("there is no such file".into()));
                // SAFETY: the caller gave a function of this type, and the pointers outlive the call.
                on_callers_stack(|| unsafe {
                    callback(
                        user_data,
                        name.as_ptr(),
                        from.as_ptr(),
                        include.is_quoted,
                        &mut answer,
                    )
                });
                answer.0
            }
        }
    }
}
