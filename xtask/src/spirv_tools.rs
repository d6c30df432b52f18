//! SPIRV-Tools' validator, disassembler and optimiser, called in process through their C library.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use libloading::Library;

use crate::files;
use crate::judges::Judges;

type Handle = *mut c_void;

/// `spv_binary_t` and `spv_text_t`.
#[repr(C)]
struct Span<T> {
    start: *const T,
    len: usize,
}

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    error: *const c_char,
}

macro_rules! functions {
    ($($field:ident = $symbol:literal ($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// The loaded library.
        pub struct SpirvTools {
            $($field: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _library: Library,
        }

        impl SpirvTools {
            /// Loads the judges' copy.
            pub fn load(judges: &Judges) -> Result<Self> {
                // SAFETY: the signatures are those of libspirv.h at the pinned version, and the
                // library lives as long as the pointers. It links the validator's library.
                unsafe {
                    let library = Library::new(judges.path("lib/libSPIRV-Tools-opt.so"))?;
                    Ok(Self { $($field: *library.get($symbol.as_bytes())?,)* _library: library })
                }
            }
        }
    };
}

functions! {
    parse_env = "spvParseTargetEnv"(*const c_char, *mut c_int) -> bool;
    new_context = "spvContextCreate"(c_int) -> Handle;
    drop_context = "spvContextDestroy"(Handle);
    new_rules = "spvValidatorOptionsCreate"() -> Handle;
    drop_rules = "spvValidatorOptionsDestroy"(Handle);
    set_scalar_layout = "spvValidatorOptionsSetScalarBlockLayout"(Handle, bool);
    set_friendly_names = "spvValidatorOptionsSetFriendlyNames"(Handle, bool);
    validate = "spvValidateWithOptions"(Handle, Handle, *const Span<u32>, *mut *mut Diagnostic) -> c_int;
    drop_diagnostic = "spvDiagnosticDestroy"(*mut Diagnostic);
    to_text = "spvBinaryToText"(Handle, *const u32, usize, u32, *mut *mut Span<u8>, Handle) -> c_int;
    drop_text = "spvTextDestroy"(*mut Span<u8>);
    new_optimizer = "spvOptimizerCreate"(c_int) -> Handle;
    drop_optimizer = "spvOptimizerDestroy"(Handle);
    add_speed_passes = "spvOptimizerRegisterPerformancePasses"(Handle);
    add_size_passes = "spvOptimizerRegisterSizePasses"(Handle);
    add_flag = "spvOptimizerRegisterPassFromFlag"(Handle, *const c_char) -> bool;
    new_settings = "spvOptimizerOptionsCreate"() -> Handle;
    drop_settings = "spvOptimizerOptionsDestroy"(Handle);
    set_run_validator = "spvOptimizerOptionsSetRunValidator"(Handle, bool);
    optimize = "spvOptimizerRun"(Handle, *const u32, usize, *mut *mut Span<u32>, Handle) -> c_int;
    drop_binary = "spvBinaryDestroy"(*mut Span<u32>);
}

/// The rules for laying out blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Those of the environment.
    Standard,
    /// `--scalar-block-layout`.
    Scalar,
}

/// One of spirv-opt's lists of passes.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Recipe<'a> {
    /// `-O`
    Speed,
    /// `-Os`
    Size,
    /// `--set-spec-const-default-value` with these, `--freeze-spec-const` and `-O`
    Specialise(&'a str),
}

/// The environment that takes any module.
pub const ANY_ENV: &str = "spv1.6";

impl SpirvTools {
    fn env(&self, name: &str) -> Result<c_int> {
        let (text, mut env) = (CString::new(name)?, 0);
        // SAFETY: both pointers are to live locals.
        ensure!(unsafe { (self.parse_env)(text.as_ptr(), &mut env) }, "no environment {name}");
        Ok(env)
    }

    /// `spirv-val`. The error is its message.
    pub fn validate(&self, words: &[u32], env: &str, layout: Layout) -> Result<()> {
        let (env, binary) = (self.env(env)?, Span { start: words.as_ptr(), len: words.len() });
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let (context, rules) = ((self.new_context)(env), (self.new_rules)());
            (self.set_scalar_layout)(rules, layout == Layout::Scalar);
            (self.set_friendly_names)(rules, false);
            let mut diagnostic = null_mut();
            let status = (self.validate)(context, rules, &binary, &mut diagnostic);
            let message = diagnostic.as_ref().map_or_else(String::new, |diagnostic| {
                CStr::from_ptr(diagnostic.error).to_string_lossy().trim().to_owned()
            });
            (self.drop_diagnostic)(diagnostic);
            (self.drop_rules)(rules);
            (self.drop_context)(context);
            ensure!(status == 0, "invalid: {message}");
        }
        Ok(())
    }

    /// `spirv-dis --raw-id --no-indent --no-header`.
    pub fn disassemble(&self, words: &[u32]) -> Result<String> {
        const NO_HEADER: u32 = 1 << 5;
        let env = self.env(ANY_ENV)?;
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let (context, mut text) = ((self.new_context)(env), null_mut());
            let status = (self.to_text)(
                context,
                words.as_ptr(),
                words.len(),
                NO_HEADER,
                &mut text,
                null_mut(),
            );
            (self.drop_context)(context);
            ensure!(status == 0, "the module cannot be disassembled");
            let copy = std::slice::from_raw_parts((*text).start, (*text).len).to_vec();
            (self.drop_text)(text);
            Ok(String::from_utf8(copy)?)
        }
    }

    /// What spirv-opt makes of a module. That takes minutes in all, so it is kept.
    pub fn optimized(&self, words: &[u32], env: &str, recipe: Recipe) -> Result<Vec<u32>> {
        let key = files::key((words, env, recipe));
        let path = files::cache()?.join(format!("spirv-opt/{key:016x}.spv"));
        if !path.exists() {
            files::write(&path, &files::bytes(&self.optimize(words, env, recipe)?.0))?;
        }
        files::read_words(&path)
    }

    /// `spirv-opt --skip-validation`, and the processor time of its passes without their set-up.
    pub fn optimize(
        &self,
        words: &[u32],
        env: &str,
        recipe: Recipe,
    ) -> Result<(Vec<u32>, Duration)> {
        let env = self.env(env)?;
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let (optimizer, settings) = ((self.new_optimizer)(env), (self.new_settings)());
            match recipe {
                Recipe::Speed => (self.add_speed_passes)(optimizer),
                Recipe::Size => (self.add_size_passes)(optimizer),
                Recipe::Specialise(values) => {
                    for flag in [
                        &format!("--set-spec-const-default-value={values}"),
                        "--freeze-spec-const",
                        "-O",
                    ] {
                        ensure!(
                            (self.add_flag)(optimizer, CString::new(flag)?.as_ptr()),
                            "spirv-opt refuses {flag}"
                        );
                    }
                }
            }
            (self.set_run_validator)(settings, false);
            let (mut binary, start) = (null_mut(), ThreadTime::now());
            let status =
                (self.optimize)(optimizer, words.as_ptr(), words.len(), &mut binary, settings);
            let time = start.elapsed();
            (self.drop_settings)(settings);
            (self.drop_optimizer)(optimizer);
            ensure!(status == 0, "spirv-opt failed");
            let copy = std::slice::from_raw_parts((*binary).start, (*binary).len).to_vec();
            (self.drop_binary)(binary);
            Ok((copy, time))
        }
    }
}
