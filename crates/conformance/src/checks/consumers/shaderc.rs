//! The judges' shaderc, called in process: a start of glslang costs more than most shaders do.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::{CStr, c_char, c_int};
use std::path::Path;

use anyhow::{Result, ensure};
use lapidary_judges::c_api::Handle;
use lapidary_judges::{Judges, functions};

functions!(Api {
    new_compiler = "shaderc_compiler_initialize"() -> Handle;
    drop_compiler = "shaderc_compiler_release"(Handle);
    new_options = "shaderc_compile_options_initialize"() -> Handle;
    drop_options = "shaderc_compile_options_release"(Handle);
    set_target = "shaderc_compile_options_set_target_env"(Handle, c_int, u32);
    compile = "shaderc_compile_into_spv"(Handle, *const u8, usize, c_int, *const c_char, *const c_char, Handle) -> Handle;
    length = "shaderc_result_get_length"(Handle) -> usize;
    bytes = "shaderc_result_get_bytes"(Handle) -> *const u8;
    message = "shaderc_result_get_error_message"(Handle) -> *const c_char;
    drop_result = "shaderc_result_release"(Handle);
});

/// `shaderc_target_env_vulkan` and `shaderc_env_version_vulkan_1_2`.
const VULKAN_1_2: (c_int, u32) = (0, 1 << 22 | 2 << 12);

pub struct Shaderc {
    api: Api,
    /// glslang keeps its parsed built-ins for as long as some compiler lives.
    compiler: Handle,
}

// SAFETY: shaderc.h lets threads share a compiler.
unsafe impl Sync for Shaderc {}

impl Shaderc {
    pub fn load(judges: &Judges) -> Result<Self> {
        let api = Api::open(&judges.path("lib/libshaderc.so"))?;
        // SAFETY: it takes no arguments.
        Ok(Self { compiler: unsafe { (api.new_compiler)() }, api })
    }

    /// Compiles GLSL of a `shaderc_shader_kind` for Vulkan, and gives the module's bytes.
    pub fn compile(&self, source: &[u8], kind: c_int) -> Result<Vec<u8>> {
        let api = &self.api;
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let options = (api.new_options)();
            (api.set_target)(options, VULKAN_1_2.0, VULKAN_1_2.1);
            let (name, entry) = (c"source".as_ptr(), c"main".as_ptr());
            let result = (api.compile)(
                self.compiler,
                source.as_ptr(),
                source.len(),
                kind,
                name,
                entry,
                options,
            );
            let message = CStr::from_ptr((api.message)(result)).to_string_lossy().into_owned();
            let bytes = match (api.length)(result) {
                0 => Vec::new(),
                length => std::slice::from_raw_parts((api.bytes)(result), length).to_vec(),
            };
            (api.drop_result)(result);
            (api.drop_options)(options);
            ensure!(!bytes.is_empty(), "its GLSL does not compile: {message}");
            Ok(bytes)
        }
    }
}

impl Drop for Shaderc {
    fn drop(&mut self) {
        // SAFETY: nothing uses it after this.
        unsafe { (self.api.drop_compiler)(self.compiler) }
    }
}
