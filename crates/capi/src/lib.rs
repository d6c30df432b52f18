//! `liblapidary_capi`: the compiler for C, shared and static. `docs/c-library.md` is its manual.
//!
//! `include/lapidary.h` is generated from these files. Every export starts with `lapidary_`, since any
//! other name could take the place of a function of another library in the process.

#![allow(unsafe_code, reason = "a C interface")]

mod compile;
mod include;
mod optimizer;
mod options;
mod result;
mod shader;
mod values;

use std::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
