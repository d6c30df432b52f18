//! What the C libraries share. It exports no symbol, so that a program can link them all.
//!
//! # Safety
//!
//! In every function of each library, a pointer may be null, which is an error unless it has a
//! meaning. Any other must be what its type says: an object that the library made and has not
//! destroyed, a function, a string that ends with a zero, or so many items. An object may be changed
//! by one thread at a time, or read by many.

#![allow(unsafe_code, reason = "a C interface")]
#![expect(clippy::missing_safety_doc, reason = "all functions share the contract above")]

mod stack;

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use stack::{HAS_OWN_STACK, on_callers_stack, on_own_stack};

/// Keeps a panic from crossing into C.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("internal error: a panic".into()))
}

/// A message for C, with a space for each NUL.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// A caller's string.
pub unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str, String> {
    if pointer.is_null() {
        return Err("a string is null".into());
    }
    // SAFETY: the crate's contract.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| "a string is not UTF-8".into())
}

/// A caller's string, unless it is null.
pub unsafe fn optional_text<'a>(pointer: *const c_char) -> Result<Option<&'a str>, String> {
    // SAFETY: the crate's contract.
    (!pointer.is_null()).then(|| unsafe { text(pointer) }).transpose()
}

/// A caller's string of so many bytes.
pub unsafe fn counted_text<'a>(start: *const c_char, length: usize) -> Result<&'a str, String> {
    // SAFETY: the crate's contract.
    let bytes = unsafe { items(start.cast(), length) }?;
    str::from_utf8(bytes).map_err(|_| "a string is not UTF-8".into())
}

/// A caller's array.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> Result<&'a [T], String> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() || !start.is_aligned() => Err("an array is null or misaligned".into()),
        _ if count > isize::MAX as usize / size_of::<T>() => Err("an array is too long".into()),
        // SAFETY: the crate's contract.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}
