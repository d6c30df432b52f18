//! `shaderc_result_*`.

use std::ffi::{CString, c_char};
use std::ptr::null;

use lapidary::{Error, Warning};
use lapidary_compat::glsl::Outcome;
use lapidary_ffi::c_string;

/// `shaderc_compilation_status`
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResult = 4,
    InvalidAssembly = 5,
}

/// `shaderc_compilation_result`
pub struct Compilation {
    status: Status,
    /// The output, in words so that it is aligned, and with a zero after it.
    words: Vec<u32>,
    length: usize,
    messages: CString,
    errors: usize,
    warnings: usize,
}

impl Compilation {
    pub fn refusal(status: Status, cause: &str) -> Self {
        Self::failure(status, &format!("error: {cause}\n"), 1)
    }

    fn failure(status: Status, messages: &str, errors: usize) -> Self {
        let messages = c_string(messages);
        Self { status, words: vec![0], length: 0, messages, errors, warnings: 0 }
    }
}

impl From<String> for Compilation {
    fn from(cause: String) -> Self {
        Self::refusal(Status::CompilationError, &cause)
    }
}

impl From<Error> for Compilation {
    fn from(error: Error) -> Self {
        match error {
            Error::Source(error) => Self::failure(
                Status::CompilationError,
                &format!("{error}\n"),
                error.diagnostics.len(),
            ),
            Error::Internal(_) => Self::refusal(Status::InternalError, &error.to_string()),
            _ => error.to_string().into(),
        }
    }
}

impl From<Outcome> for Compilation {
    fn from(Outcome { mut bytes, warnings, .. }: Outcome) -> Self {
        let length = bytes.len();
        bytes.extend([0; 4]);
        let line = |warning: &Warning| match warning {
            Warning::Source(diagnostic) => format!("{diagnostic}\n"),
            other => format!("warning: {other}\n"),
        };
        Self {
            status: Status::Success,
            words: bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect(),
            length,
            messages: c_string(&String::from_iter(warnings.iter().map(line))),
            errors: 0,
            warnings: warnings.len(),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_release(result: Option<Box<Compilation>>) {
    drop(result);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_length(result: Option<&Compilation>) -> usize {
    result.map_or(0, |it| it.length)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_num_warnings(result: Option<&Compilation>) -> usize {
    result.map_or(0, |it| it.warnings)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_num_errors(result: Option<&Compilation>) -> usize {
    result.map_or(1, |it| it.errors)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_compilation_status(result: Option<&Compilation>) -> Status {
    result.map_or(Status::NullResult, |it| it.status)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_bytes(result: Option<&Compilation>) -> *const c_char {
    result.map_or(null(), |it| it.words.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_error_message(result: Option<&Compilation>) -> *const c_char {
    result.map_or(c"error: the result is null\n", |it| &it.messages).as_ptr()
}
