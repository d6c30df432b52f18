//! The optimiser functions of `libspirv.h`, as SPIRV-Tools and our own C library both export them.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;

/// An object that a C library owns.
pub type Handle = *mut c_void;

/// `spv_binary_t` and `spv_text_t`.
#[repr(C)]
pub struct Span<T> {
    /// The first element.
    pub start: *const T,
    /// How many there are.
    pub len: usize,
}

/// Declares a struct of the functions of a shared library.
#[macro_export]
macro_rules! functions {
    ($name:ident { $($field:ident = $symbol:literal ($($parameter:ty),*) $(-> $result:ty)?;)* }) => {
        /// The loaded library.
        pub struct $name {
            $($field: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _library: libloading::Library,
        }

        impl $name {
            /// Loads a library that has these functions.
            #[allow(clippy::macro_metavars_in_unsafe, reason = "they are names and literals")]
            pub fn open(path: &Path) -> Result<Self> {
                // SAFETY: the signatures are those of its header, and the library lives as long as
                // the pointers.
                unsafe {
                    let library = libloading::Library::new(path)?;
                    Ok(Self { $($field: *library.get($symbol.as_bytes())?,)* _library: library })
                }
            }
        }
    };
}

functions!(OptimizerApi {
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
});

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

impl OptimizerApi {
    /// Optimises with no validation. The processor time runs from `Create` to `Destroy`.
    pub fn optimize(
        &self,
        words: &[u32],
        env: c_int,
        recipe: Recipe,
    ) -> Result<(Vec<u32>, Duration)> {
        let start = ThreadTime::now();
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let (optimizer, settings) = ((self.new_optimizer)(env), (self.new_settings)());
            match recipe {
                Recipe::Speed => (self.add_speed_passes)(optimizer),
                Recipe::Size => (self.add_size_passes)(optimizer),
                Recipe::Specialise(values) => {
                    let defaults = format!("--set-spec-const-default-value={values}");
                    for flag in [&defaults, "--freeze-spec-const", "-O"] {
                        let is_known = (self.add_flag)(optimizer, CString::new(flag)?.as_ptr());
                        ensure!(is_known, "the optimiser refuses {flag}");
                    }
                }
            }
            (self.set_run_validator)(settings, false);
            let mut binary = null_mut();
            let status =
                (self.optimize)(optimizer, words.as_ptr(), words.len(), &mut binary, settings);
            (self.drop_settings)(settings);
            (self.drop_optimizer)(optimizer);
            let time = start.elapsed();
            ensure!(status == 0, "the optimiser failed");
            let copy = std::slice::from_raw_parts((*binary).start, (*binary).len).to_vec();
            (self.drop_binary)(binary);
            Ok((copy, time))
        }
    }
}
