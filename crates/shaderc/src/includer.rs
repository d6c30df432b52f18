//! Gets the text of includes from the caller's callbacks.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use lapidary::source::glsl::{Include, Included, Resolver};
use lapidary_ffi::{c_string, counted_text, items, on_callers_stack};

const RELATIVE: c_int = 0;
const STANDARD: c_int = 1;

/// `shaderc_include_result`. With no name, its content is an error's message.
#[repr(C)]
pub struct Answer {
    name: *const c_char,
    name_length: usize,
    content: *const u8,
    content_length: usize,
    user_data: *mut c_void,
}

pub type Resolve =
    unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut Answer;
pub type Release = unsafe extern "C" fn(*mut c_void, *mut Answer);

pub struct Includer {
    pub resolve: Option<Resolve>,
    pub release: Option<Release>,
    pub user_data: *mut c_void,
}

// SAFETY: the callbacks run on whichever thread the caller compiles on, as shaderc's do.
unsafe impl Send for Includer {}
// SAFETY: the same.
unsafe impl Sync for Includer {}

impl Includer {
    pub const NONE: Self = Self { resolve: None, release: None, user_data: null_mut() };

    fn ask(&self, include: Include, kind: c_int) -> Result<Included, String> {
        let resolve = self.resolve.ok_or("the options have no include callback")?;
        let [name, from] = [include.name, &include.from.to_string_lossy()].map(c_string);
        let depth = include.outer.len() + 1;
        // SAFETY: the caller gave functions of these types, and an answer lasts until it is released.
        on_callers_stack(|| unsafe {
            let answer = resolve(self.user_data, name.as_ptr(), kind, from.as_ptr(), depth);
            let file = answer.as_ref().ok_or("the include callback gave null")?.read();
            self.release.inspect(|release| release(self.user_data, answer));
            file
        })
    }
}

impl Resolver for Includer {
    fn resolve(&self, include: Include) -> Result<Included, String> {
        match include.is_quoted {
            true => self.ask(include, RELATIVE).or_else(|_| self.ask(include, STANDARD)),
            false => self.ask(include, STANDARD),
        }
    }
}

impl Answer {
    unsafe fn read(&self) -> Result<Included, String> {
        // SAFETY: the caller's contract.
        let (name, text) = unsafe {
            (counted_text(self.name, self.name_length)?, items(self.content, self.content_length)?)
        };
        match name {
            "" => Err(String::from_utf8_lossy(text).into()),
            _ => Ok(Included { path: name.into(), identity: name.into(), text: text.into() }),
        }
    }
}
