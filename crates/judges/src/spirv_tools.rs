//! SPIRV-Tools' validator, disassembler and optimiser, called in process through their C library.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, ensure};

pub use crate::c_api::Recipe;
use crate::c_api::{Handle, OptimizerApi, Span};
use crate::{Judges, PACKAGES, files, functions};

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    error: *const c_char,
}

functions!(CoreApi {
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
});

/// The judges' copy.
pub struct SpirvTools {
    core: CoreApi,
    optimizer: OptimizerApi,
}

/// The rules for laying out blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Those of the environment.
    Standard,
    /// `--scalar-block-layout`.
    Scalar,
}

/// The environment that takes any module.
pub const ANY_ENV: &str = "spv1.6";

impl SpirvTools {
    /// Loads it.
    pub fn load(judges: &Judges) -> Result<Self> {
        let path = Self::path(judges);
        Ok(Self { core: CoreApi::open(&path)?, optimizer: OptimizerApi::open(&path)? })
    }

    /// The optimiser's library, which links the validator's.
    pub fn path(judges: &Judges) -> PathBuf {
        judges.path("lib/libSPIRV-Tools-opt.so")
    }

    /// The number of an environment.
    pub fn env(&self, name: &str) -> Result<c_int> {
        let (text, mut env) = (CString::new(name)?, 0);
        // SAFETY: both pointers are to live locals.
        ensure!(unsafe { (self.core.parse_env)(text.as_ptr(), &mut env) }, "no environment {name}");
        Ok(env)
    }

    /// `spirv-val`. The error is its message.
    pub fn validate(&self, words: &[u32], env: &str, layout: Layout) -> Result<()> {
        let (env, binary) = (self.env(env)?, Span { start: words.as_ptr(), len: words.len() });
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let (context, rules) = ((self.core.new_context)(env), (self.core.new_rules)());
            (self.core.set_scalar_layout)(rules, layout == Layout::Scalar);
            (self.core.set_friendly_names)(rules, false);
            let mut diagnostic = null_mut();
            let status = (self.core.validate)(context, rules, &binary, &mut diagnostic);
            let message = diagnostic.as_ref().map_or_else(String::new, |diagnostic| {
                CStr::from_ptr(diagnostic.error).to_string_lossy().trim().to_owned()
            });
            (self.core.drop_diagnostic)(diagnostic);
            (self.core.drop_rules)(rules);
            (self.core.drop_context)(context);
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
            let (context, mut text) = ((self.core.new_context)(env), null_mut());
            let status = (self.core.to_text)(
                context,
                words.as_ptr(),
                words.len(),
                NO_HEADER,
                &mut text,
                null_mut(),
            );
            (self.core.drop_context)(context);
            ensure!(status == 0, "the module cannot be disassembled");
            let copy = std::slice::from_raw_parts((*text).start, (*text).len).to_vec();
            (self.core.drop_text)(text);
            Ok(String::from_utf8(copy)?)
        }
    }

    /// What spirv-opt makes of a module. That takes minutes in all, so it is kept.
    pub fn optimized(&self, words: &[u32], env: &str, recipe: Recipe) -> Result<Vec<u32>> {
        let key = files::key((PACKAGES, words, env, recipe));
        let make = || Ok(files::bytes(&self.optimize(words, env, recipe)?.0));
        Ok(files::words(&files::cached(&format!("spirv-opt/{key:016x}.spv"), make)?))
    }

    /// `spirv-opt --skip-validation`, and its processor time.
    pub fn optimize(
        &self,
        words: &[u32],
        env: &str,
        recipe: Recipe,
    ) -> Result<(Vec<u32>, Duration)> {
        self.optimizer.optimize(words, self.env(env)?, recipe)
    }
}
