//! `liblapidary_shaderc`: the functions of shaderc, with the ABI of its `shaderc.h`, for a program to
//! link in its place. `docs/c-library.md` is its manual.

#![allow(unsafe_code, reason = "a C interface")]

mod compile;
mod enums;
mod includer;
mod options;
mod result;

use std::ffi::{c_char, c_int, c_uint};

use lapidary::source::glsl::Version;
use lapidary_ffi::text;

#[unsafe(no_mangle)]
unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    for (place, number) in [(version, 0x1_0600), (revision, 1)] {
        if !place.is_null() {
            // SAFETY: the caller's contract.
            unsafe { place.write(number) };
        }
    }
}

/// It takes any profile with any version. Compiling refuses a pair that does not exist.
#[unsafe(no_mangle)]
unsafe extern "C" fn shaderc_parse_version_profile(
    name: *const c_char,
    version: *mut c_int,
    profile: *mut c_int,
) -> bool {
    let parse = |name: &str| {
        let digits = name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len());
        let (number, rest) = name.split_at(digits);
        let known = number.parse::<Version>().or_else(|_| format!("{number}es").parse()).ok()?;
        Some((known.number, enums::PROFILES.iter().position(|&it| it == rest.trim_start())?))
    };
    // SAFETY: the caller's contract.
    unsafe {
        let found =
            text(name).ok().and_then(parse).filter(|_| !version.is_null() && !profile.is_null());
        found.map(|it| (*version, *profile) = (it.0 as c_int, it.1 as c_int)).is_some()
    }
}
