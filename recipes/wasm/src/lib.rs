//! Compiles GLSL or WGSL to optimised SPIR-V in WebAssembly. `compile.mjs` calls it from Node.
//!
//! One buffer carries the input in and the output out.

#![allow(unsafe_code, reason = "the exports need their own names")]

use std::cell::RefCell;

use lapidary::{Input, Options, Request, source};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it lies.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|it| {
        it.resize(length, 0);
        it.as_mut_ptr()
    })
}

/// The buffer's length.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Takes a file's name, a NUL and its text from the buffer. Leaves SPIR-V there and gives true, or
/// else the error's text.
#[unsafe(no_mangle)]
pub extern "C" fn compile() -> bool {
    let input = BUFFER.take();
    let input = String::from_utf8_lossy(&input);
    let (name, text) = input.split_once('\0').unwrap_or((&input, ""));
    let (front_end, options) = (source::Options::default(), Options::default());
    let code = Request::new(Input::source(text, name, &front_end), &options).compile().code;
    BUFFER.set(code.as_ref().map_or_else(|error| error.to_string().into(), |it| it.to_bytes()));
    code.is_ok()
}
