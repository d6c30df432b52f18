//! An optimiser of SPIR-V that takes the options of spirv-opt.

use std::ffi::{CString, c_char};

use lapidary::{Options, Values};
use lapidary_compat::{Note, SpirvOpt};
use lapidary_ffi::{c_string, guarded, items, on_own_stack, text};

use crate::options;
use crate::values::{LapidaryPrepared, pair};

/// Options, and the result of the last run. Any number of threads may each use their own.
#[derive(Default)]
pub struct LapidaryOptimizer {
    spirv_opt: SpirvOpt,
    output: Vec<u32>,
    messages: CString,
}

impl LapidaryOptimizer {
    /// Does some work, and keeps what it has to say.
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut String) -> Result<T, String>,
    ) -> Option<T> {
        let mut messages = String::new();
        let result = guarded(|| work(self, &mut messages));
        messages.extend(result.as_ref().err().map(|cause| format!("error: {cause}\n")));
        self.messages = c_string(&messages);
        result.ok()
    }
}

/// A new optimiser. Until it is given an option, it only checks modules.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_create() -> Option<Box<LapidaryOptimizer>> {
    Some(Box::default())
}

/// Frees an optimiser, with its output and messages. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_destroy(optimizer: Option<Box<LapidaryOptimizer>>) {
    drop(optimizer);
}

/// Adds an option of `lapidary spirv-opt`, such as "-O" or "--target-env=vulkan1.2".
///
/// Gives false, and adds nothing, if it is unknown or refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_add_option(
    optimizer: Option<&mut LapidaryOptimizer>,
    option: *const c_char,
) -> bool {
    // SAFETY: the caller's contract.
    let option = unsafe { text(option) };
    optimizer.and_then(|it| it.attempt(|it, _| it.spirv_opt.add(option?))).is_some()
}

/// Says how far floating-point results may change. Gives false unless `floats` is one of
/// `LAPIDARY_FLOATS_*`.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_set_floats(
    optimizer: Option<&mut LapidaryOptimizer>,
    floats: u32,
) -> bool {
    set(optimizer, |it| options::floats(floats).map(|floats| it.floats = floats))
}

/// Says which calls to inline. Gives false unless `calls` is one of `LAPIDARY_INLINE_*`.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_set_inline(
    optimizer: Option<&mut LapidaryOptimizer>,
    calls: u32,
) -> bool {
    set(optimizer, |it| options::inline(calls).map(|calls| it.inline = calls))
}

/// Allows uniform blocks the layout std430, as Vulkan's `uniformBufferStandardLayout` does.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_allow_std430_uniforms(
    optimizer: Option<&mut LapidaryOptimizer>,
) -> bool {
    optimizer.map(|it| it.spirv_opt.validator.layouts.uniform_standard = true).is_some()
}

/// Optimises a module of `word_count` words, and gives whether there is an output.
///
/// The output belongs to the optimiser, and lasts until its next run ends. On failure it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_run(
    optimizer: Option<&mut LapidaryOptimizer>,
    words: *const u32,
    word_count: usize,
    output: *mut *const u32,
    output_count: *mut usize,
) -> bool {
    // SAFETY: the caller's contract.
    unsafe {
        deliver(optimizer, output, output_count, |spirv_opt, messages| {
            spirv_opt.run(items(words, word_count)?, |note| record(messages, note))
        })
    }
}

/// Optimises a module once, at "-O" or at "-Os" if that was added, to specialise it many times.
///
/// The passes of any other options run first. On failure it gives null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_prepare(
    optimizer: Option<&mut LapidaryOptimizer>,
    words: *const u32,
    word_count: usize,
) -> Option<Box<LapidaryPrepared>> {
    optimizer?.attempt(|it, messages| {
        // SAFETY: the caller's contract.
        let words = unsafe { items(words, word_count) }?;
        let prepared = on_own_stack(|| it.spirv_opt.prepare(words, |it| record(messages, it)))?;
        Ok(Box::new(LapidaryPrepared(prepared)))
    })
}

/// Gives a prepared module some values, and folds all that follows from them.
///
/// Each of `constants` is "ID=VALUE" or "NAME=VALUE", and each of `uniforms` "BLOCK.member=VALUE".
/// The optimiser holds the output and the messages, as after a run. Its options do not apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_optimizer_specialize(
    optimizer: Option<&mut LapidaryOptimizer>,
    prepared: Option<&LapidaryPrepared>,
    constants: *const *const c_char,
    constant_count: usize,
    uniforms: *const *const c_char,
    uniform_count: usize,
    output: *mut *const u32,
    output_count: *mut usize,
) -> bool {
    // SAFETY: the caller's contract.
    unsafe {
        deliver(optimizer, output, output_count, |_, messages| {
            let mut values = Values::default();
            for &constant in items(constants, constant_count)? {
                values = pair(text(constant)?).map(|(key, value)| values.spec(key, value))?;
            }
            for &uniform in items(uniforms, uniform_count)? {
                values = pair(text(uniform)?).map(|(path, value)| values.uniform(path, value))?;
            }
            let prepared = prepared.ok_or("the prepared module is null")?;
            let output = prepared.0.specialize(&values).map_err(|error| error.to_string())?;
            output.warnings.iter().for_each(|it| record(messages, Note::Warning(it.to_string())));
            Ok(output.words)
        })
    }
}

/// The errors and warnings of the last call, a line each. They last until the next.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_optimizer_messages(
    optimizer: Option<&LapidaryOptimizer>,
) -> *const c_char {
    optimizer.map_or(c"error: the optimiser is null\n", |it| &it.messages).as_ptr()
}

/// Sets one of the library's options that spirv-opt has no flag for.
fn set(
    optimizer: Option<&mut LapidaryOptimizer>,
    change: impl FnOnce(&mut Options) -> Result<(), String>,
) -> bool {
    optimizer.and_then(|it| it.attempt(|it, _| change(&mut it.spirv_opt.options))).is_some()
}

fn record(messages: &mut String, note: Note) {
    *messages += &match note {
        Note::Warning(warning) => format!("warning: {warning}\n"),
        Note::Report(report) => format!("{report}\n"),
    };
}

/// Keeps the module that `work` makes in the optimiser, and tells the caller where it is.
unsafe fn deliver(
    optimizer: Option<&mut LapidaryOptimizer>,
    output: *mut *const u32,
    output_count: *mut usize,
    work: impl FnOnce(&SpirvOpt, &mut String) -> Result<Vec<u32>, String>,
) -> bool {
    let has_place = !output.is_null() && !output_count.is_null();
    let result = optimizer.and_then(|it| {
        it.attempt(|it, messages| {
            has_place.then_some(()).ok_or("the place for the output is null")?;
            it.output = on_own_stack(|| work(&it.spirv_opt, messages))?;
            Ok((it.output.as_ptr(), it.output.len()))
        })
    });
    if has_place {
        // SAFETY: the caller's contract.
        unsafe { (*output, *output_count) = result.unwrap_or((std::ptr::null(), 0)) };
    }
    result.is_some()
}
