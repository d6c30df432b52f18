//! The calls to glslang's C interface: all the `unsafe` of this crate.
//!
//! glslang keeps its allocator in a thread-local and guards its built-in tables with a lock, so
//! threads may compile at once as long as each object stays on its own. None outlives a call here.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::Once;
use std::{ptr, slice};

use glslang_sys as sys;

use super::includes::Includes;
use super::limits::LIMITS;
use crate::source::options::{Stage, TargetEnv};

/// Source text and how to read it.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub(super) stage: Stage,
    pub(super) env: TargetEnv,
    pub(super) text: &'a CStr,
    pub(super) preamble: &'a CStr,
}

impl Shader<'_> {
    /// The text with its includes and macros expanded, unless that fails, and the log.
    pub(super) fn preprocess(self, includes: &mut Includes) -> (Option<String>, String) {
        let mut input = self.input();
        input.callbacks_ctx = ptr::from_mut(includes).cast();
        // SAFETY: `input`, and all that it points to, outlive the shader. The callbacks run only
        // within `preprocess`, while nothing else uses `includes`.
        unsafe {
            let shader = self.create(&input);
            let succeeded = sys::glslang_shader_preprocess(shader.0, &input) != 0;
            let text = succeeded.then(|| copy(sys::glslang_shader_get_preprocessed_code(shader.0)));
            (text, copy(sys::glslang_shader_get_info_log(shader.0)))
        }
    }

    /// The module for a text without includes, unless that fails, and the log. With the name of
    /// its file, the module has lines.
    pub(super) fn compile(self, entry: &CStr, file: Option<&CStr>) -> (Option<Vec<u32>>, String) {
        let input = self.input();
        // SAFETY: `input` and the strings outlive the shader, which is declared before the program
        // and so outlives that. Code is generated only for a stage that has linked.
        unsafe {
            let shader = self.create(&input);
            sys::glslang_shader_set_entry_point(shader.0, entry.as_ptr());
            sys::glslang_shader_set_source_entry_point(shader.0, c"main".as_ptr());
            sys::glslang_shader_set_preprocessed_code(shader.0, self.text.as_ptr());
            let parsed = sys::glslang_shader_parse(shader.0, &input) != 0;
            let mut log = copy(sys::glslang_shader_get_info_log(shader.0));
            if !parsed {
                return (None, log);
            }

            let program = Owned(sys::glslang_program_create(), sys::glslang_program_delete);
            sys::glslang_program_add_shader(program.0, shader.0);
            let linked = sys::glslang_program_link(program.0, input.messages.0) != 0;
            log += &copy(sys::glslang_program_get_info_log(program.0));
            if !linked {
                return (None, log);
            }

            // Every option is a boolean.
            let mut options: sys::glslang_spv_options_t = std::mem::zeroed();
            (options.disable_optimizer, options.generate_debug_info) = (true, file.is_some());
            if let Some(file) = file {
                sys::glslang_program_set_source_file(program.0, input.stage, file.as_ptr());
            }
            sys::glslang_program_SPIRV_generate_with_options(program.0, input.stage, &mut options);
            log += &copy(sys::glslang_program_SPIRV_get_messages(program.0));
            let count = sys::glslang_program_SPIRV_get_size(program.0);
            let first = sys::glslang_program_SPIRV_get_ptr(program.0);
            ((count > 0).then(|| slice::from_raw_parts(first, count).to_vec()), log)
        }
    }

    /// # Safety
    ///
    /// `input` must stay where it is, and `self` alive, until the result is dropped.
    unsafe fn create(self, input: &sys::glslang_input_t) -> Owned<sys::glslang_shader_t> {
        static START: Once = Once::new();
        // SAFETY: glslang is started before its first use and never shut down. It keeps pointers
        // to `input.code` and the preamble, for which the caller answers.
        unsafe {
            START.call_once(|| _ = sys::glslang_initialize_process());
            let shader = Owned(sys::glslang_shader_create(input), sys::glslang_shader_delete);
            sys::glslang_shader_set_preamble(shader.0, self.preamble.as_ptr());
            shader
        }
    }

    fn input(self) -> sys::glslang_input_t {
        use sys::glslang_messages_t as Messages;
        use sys::glslang_target_client_version_t as Client;
        use sys::glslang_target_language_version_t as Spirv;

        let (client_version, target_language_version) = match self.env {
            TargetEnv::Vulkan1_0 => (Client::Vulkan1_0, Spirv::SPIRV1_0),
            TargetEnv::Vulkan1_1 => (Client::Vulkan1_1, Spirv::SPIRV1_3),
            TargetEnv::Vulkan1_2 => (Client::Vulkan1_2, Spirv::SPIRV1_5),
            TargetEnv::Vulkan1_3 => (Client::Vulkan1_3, Spirv::SPIRV1_6),
            TargetEnv::Vulkan1_4 => (Client::Vulkan1_4, Spirv::SPIRV1_6),
            TargetEnv::OpenGl => (Client::OpenGL450, Spirv::SPIRV1_0),
        };
        let (client, rules) = match self.env {
            TargetEnv::OpenGl => (sys::glslang_client_t::OpenGL, Messages::DEFAULT),
            _ => (sys::glslang_client_t::Vulkan, Messages::VULKAN_RULES),
        };
        sys::glslang_input_t {
            language: sys::glslang_source_t::GLSL,
            stage: stage(self.stage),
            client,
            client_version,
            target_language: sys::glslang_target_language_t::SPIRV,
            target_language_version,
            code: self.text.as_ptr(),
            // Also the value of the macros `VULKAN` and `GL_SPIRV`.
            default_version: 100,
            default_profile: sys::glslang_profile_t::None,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: Messages::SPV_RULES | rules,
            resource: &LIMITS,
            callbacks: sys::glsl_include_callbacks_t {
                include_local: Some(include::<true>),
                include_system: Some(include::<false>),
                free_include_result: Some(free_included),
            },
            callbacks_ctx: ptr::null_mut(),
        }
    }
}

fn stage(stage: Stage) -> sys::glslang_stage_t {
    use sys::glslang_stage_t as To;
    match stage {
        Stage::Vertex => To::Vertex,
        Stage::TessellationControl => To::TesselationControl,
        Stage::TessellationEvaluation => To::TesselationEvaluation,
        Stage::Geometry => To::Geometry,
        Stage::Fragment => To::Fragment,
        Stage::Compute => To::Compute,
        Stage::Task => To::Task,
        Stage::Mesh => To::Mesh,
        Stage::RayGeneration => To::RayGeneration,
        Stage::Intersection => To::Intersect,
        Stage::AnyHit => To::AnyHit,
        Stage::ClosestHit => To::ClosestHit,
        Stage::Miss => To::Miss,
        Stage::Callable => To::Callable,
    }
}

/// An object of glslang's, and the function that deletes it.
struct Owned<T>(*mut T, unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object came from the `create` that goes with this function.
        unsafe { (self.1)(self.0) }
    }
}

/// # Safety
///
/// `text` must be null or a C string.
unsafe fn copy(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller says so.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// An answer to `#include`, with the strings that it points to.
#[repr(C)]
struct Included {
    result: sys::glsl_include_result_t,
    label: CString,
    text: String,
}

/// `QUOTED` tells `"name"` from `<name>`. An empty label makes the text an error message.
unsafe extern "C" fn include<const QUOTED: bool>(
    includes: *mut c_void,
    name: *const c_char,
    includer: *const c_char,
    depth: usize,
) -> *mut sys::glsl_include_result_t {
    // SAFETY: glslang passes the context that `preprocess` gave it, and two C strings.
    let (includes, name, includer) =
        unsafe { (&mut *includes.cast::<Includes>(), copy(name), copy(includer)) };
    let (label, text) = match includes.open(&name, QUOTED.then_some(&includer), depth) {
        Ok((label, text)) => (CString::new(label).unwrap_or_default(), text.to_owned()),
        Err(message) => (CString::default(), message),
    };
    let result = sys::glsl_include_result_t {
        header_name: label.as_ptr(),
        header_data: text.as_ptr().cast(),
        header_length: text.len(),
    };
    Box::into_raw(Box::new(Included { result, label, text })).cast()
}

unsafe extern "C" fn free_included(
    _: *mut c_void,
    result: *mut sys::glsl_include_result_t,
) -> c_int {
    // SAFETY: `result` came from `include`, where it is the first field of a box.
    drop(unsafe { Box::from_raw(result.cast::<Included>()) });
    0
}
