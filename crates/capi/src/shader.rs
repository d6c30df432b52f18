//! One input, and the front end that reads it.

use std::ffi::{c_char, c_void};
use std::path::Path;

use lapidary::{Error, Loaded, Options, source};
use lapidary_ffi::items;

use crate::options::{Field, parsed};

const MAGIC: u32 = 0x0723_0203;

/// What to compile. Only `code` and `size` are needed if the rest can be told from them.
#[repr(C)]
pub struct LapidaryShader {
    /// Source text, or a module of SPIR-V, which is known by its first word.
    pub code: *const c_void,
    /// Its bytes, with no zero at the end.
    pub size: usize,
    /// What messages call it, such as "sky.frag". It is not read, but may give the next two.
    pub name: *const c_char,
    /// "glsl", "wgsl" or "lir".
    pub language: *const c_char,
    /// "vert", "frag", "comp", or another extension of GLSL's files.
    pub stage: *const c_char,
    /// The name that GLSL's main gets, or the entry point to keep from WGSL or for Direct3D.
    pub entry: *const c_char,
}

/// The same, checked.
pub struct Shader<'a> {
    pub code: &'a [u8],
    pub name: &'a Path,
    pub front_end: source::Options,
}

impl LapidaryShader {
    pub(crate) unsafe fn read(&self, front_end: &source::Options) -> Result<Shader<'_>, String> {
        let mut front_end = front_end.clone();
        // SAFETY: the caller's contract.
        unsafe {
            front_end.language = parsed(self.language).field("language")?;
            front_end.stage = parsed(self.stage).field("stage")?;
            front_end.entry = parsed(self.entry).field("entry")?;
            let name = lapidary_ffi::optional_text(self.name).field("name")?;
            let code = items(self.code.cast(), self.size).field("code")?;
            Ok(Shader { code, name: Path::new(name.unwrap_or("shader")), front_end })
        }
    }
}

impl Shader<'_> {
    pub fn load(&self, options: &Options) -> Result<Loaded<'static>, Error> {
        match self.code.as_chunks() {
            (words @ [first, ..], rest)
                if [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].contains(first) =>
            {
                if !rest.is_empty() {
                    return Err(Error::Malformed("its size is no multiple of 4 bytes".into()));
                }
                Ok(Vec::from_iter(words.iter().copied().map(u32::from_ne_bytes)).into())
            }
            _ => Loaded::of_source_bytes(self.code, self.name, &self.front_end, options),
        }
    }
}
