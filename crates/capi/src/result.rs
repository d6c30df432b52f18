//! What a call gives, as records that C can read.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::path::PathBuf;
use std::ptr::null;

use lapidary::reflect::{Binding, Reflection};
use lapidary::{Error, Warning, source};
use lapidary_ffi::{c_string, on_own_stack};

/// What came of a call. It owns all that it points to.
#[repr(C)]
pub struct LapidaryResult {
    /// Whether there is no error.
    pub ok: bool,
    /// One for each shader, in their order, or none after an error.
    pub outputs: *const LapidaryOutput,
    pub output_count: usize,
    /// The warnings and errors as the program shows them. It is empty if there are none.
    pub messages: *const c_char,
    /// The same as records.
    pub diagnostics: *const LapidaryDiagnostic,
    pub diagnostic_count: usize,
    /// The paths of the files that were included, even after an error.
    pub includes: *const *const c_char,
    pub include_count: usize,
}

/// The code of one shader.
#[repr(C)]
pub struct LapidaryOutput {
    /// Words of SPIR-V, aligned as such, or else bytes that a zero follows.
    pub code: *const c_void,
    /// Its bytes.
    pub size: usize,
    /// Null without `LAPIDARY_REFLECT`.
    pub reflection: *const LapidaryReflection,
    /// For Direct3D, the registers and vertex inputs to bind, as the JSON of `--map`. Otherwise null.
    pub registers: *const c_char,
}

/// What a module asks of a pipeline.
#[repr(C)]
pub struct LapidaryReflection {
    /// Its descriptors, by set and binding.
    pub bindings: *const LapidaryBinding,
    pub binding_count: usize,
    /// Where its push constants end, in bytes.
    pub push_constant_size: u64,
    /// That of the first entry point which has workgroups, or zeros.
    pub workgroup_size: [u32; 3],
    /// All that is known, as `lapidary reflect --json` gives it: members, inputs, constants and more.
    pub json: *const c_char,
}

/// A variable with a set and a binding.
#[repr(C)]
pub struct LapidaryBinding {
    /// Its name, or else its block's. It is empty if the module has none.
    pub name: *const c_char,
    pub set: u32,
    pub binding: u32,
    /// Its `VkDescriptorType`, or `VK_DESCRIPTOR_TYPE_MAX_ENUM` if that is unknown.
    pub descriptor_type: u32,
    /// How many descriptors it is, or 0 if that is open.
    pub count: u32,
    /// Whether the code refers to it.
    pub used: bool,
}

/// An error or a warning.
#[repr(C)]
pub struct LapidaryDiagnostic {
    pub is_error: bool,
    /// The file that it is about, which may be an included one, or null.
    pub path: *const c_char,
    /// The line, counted from 1, or 0.
    pub line: usize,
    /// What is wrong, without the place.
    pub message: *const c_char,
}

/// Frees a result. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_result_destroy(result: *mut LapidaryResult) {
    if !result.is_null() {
        // SAFETY: every result is the start of one of these.
        drop(unsafe { Box::from_raw(result.cast::<Owned>()) });
    }
}

#[repr(C)]
struct Owned(LapidaryResult, Arena);

/// Keeps alive what the records point to.
#[derive(Default)]
struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    fn array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let place = (if items.is_empty() { null() } else { items.as_ptr() }, items.len());
        self.0.push(Box::new(items));
        place
    }

    fn text(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text).into_bytes_with_nul()).0.cast()
    }
}

/// Why a call has no output.
pub enum Failure {
    Argument(String),
    Compiler(Error),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Argument(cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Compiler(error)
    }
}

/// The code of an output.
pub enum Content {
    Words(Vec<u32>),
    Bytes(Vec<u8>),
}

/// A result that is being made.
#[derive(Default)]
pub struct Report {
    arena: Arena,
    outputs: Vec<LapidaryOutput>,
    messages: String,
    diagnostics: Vec<LapidaryDiagnostic>,
    includes: Vec<*const c_char>,
}

impl Report {
    /// Does some work, and gives what it reports.
    pub fn of(work: impl FnOnce(&mut Self) -> Result<(), Failure>) -> *mut LapidaryResult {
        let mut report = Self::default();
        let outcome = on_own_stack(|| Ok(work(&mut report))).unwrap_or_else(|it| Err(it.into()));
        let ok = outcome.map_err(|failure| report.fail(&failure)).is_ok();
        let Self { mut arena, outputs, messages, diagnostics, includes } = report;
        let (outputs, output_count) = arena.array(outputs);
        let (diagnostics, diagnostic_count) = arena.array(diagnostics);
        let (includes, include_count) = arena.array(includes);
        let messages = arena.text(&messages);
        let result = LapidaryResult {
            ok,
            outputs,
            output_count,
            messages,
            diagnostics,
            diagnostic_count,
            includes,
            include_count,
        };
        Box::into_raw(Box::new(Owned(result, arena))).cast()
    }

    pub fn output(&mut self, code: Content, reflection: Option<Reflection>, map: Option<String>) {
        let (code, size) = match code {
            Content::Words(words) => {
                let (start, count) = self.arena.array(words);
                (start.cast(), count * size_of::<u32>())
            }
            Content::Bytes(mut bytes) => {
                bytes.push(0);
                let (start, count) = self.arena.array(bytes);
                (start.cast(), count - 1)
            }
        };
        let reflection = reflection.map_or(null(), |it| self.reflection(&it));
        let registers = map.map_or(null(), |it| self.arena.text(&it));
        self.outputs.push(LapidaryOutput { code, size, reflection, registers });
    }

    pub fn module(&mut self, output: lapidary::Output) {
        self.warn(&output.warnings);
        self.output(Content::Words(output.words), output.reflection, None);
    }

    pub fn warn(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            match warning {
                Warning::Source(diagnostic) => self.quote(false, diagnostic),
                other => self.say(false, &other.to_string()),
            }
        }
    }

    pub fn include(&mut self, paths: &[PathBuf]) {
        self.includes.extend(paths.iter().map(|it| self.arena.text(&it.to_string_lossy())));
    }

    fn fail(&mut self, failure: &Failure) {
        self.outputs.clear();
        match failure {
            Failure::Argument(cause) => self.say(true, cause),
            Failure::Compiler(Error::Source(error)) => {
                self.include(&error.includes);
                error.diagnostics.iter().for_each(|it| self.quote(true, it));
            }
            Failure::Compiler(error) => self.say(true, &error.to_string()),
        }
    }

    fn say(&mut self, is_error: bool, message: &str) {
        self.messages += &format!("{}: {message}\n", if is_error { "error" } else { "warning" });
        let message = self.arena.text(message);
        self.diagnostics.push(LapidaryDiagnostic { is_error, path: null(), line: 0, message });
    }

    fn quote(&mut self, is_error: bool, diagnostic: &source::Diagnostic) {
        self.messages += &format!("{diagnostic}\n");
        self.diagnostics.push(LapidaryDiagnostic {
            is_error,
            path: self.arena.text(&diagnostic.path.to_string_lossy()),
            line: diagnostic.line.unwrap_or(0),
            message: self.arena.text(&diagnostic.message),
        });
    }

    fn reflection(&mut self, all: &Reflection) -> *const LapidaryReflection {
        let record = |it: &Binding| LapidaryBinding {
            name: self.arena.text(&it.name),
            set: it.set,
            binding: it.binding,
            descriptor_type: descriptor_type(&it.kind),
            count: it.count.unwrap_or(0),
            used: it.used,
        };
        let bindings = all.bindings.iter().map(record).collect();
        let (bindings, binding_count) = self.arena.array(bindings);
        let json = serde_json::to_string(&all.document()).expect("its keys are strings");
        let workgroup_size = all.entry_points.iter().find_map(|it| it.workgroup_size);
        let record = LapidaryReflection {
            bindings,
            binding_count,
            push_constant_size: all
                .push_constants
                .iter()
                .fold(0, |most, it| it.block.size.max(most)),
            workgroup_size: workgroup_size.unwrap_or_default(),
            json: self.arena.text(&json),
        };
        self.arena.array(vec![record]).0
    }
}

fn descriptor_type(kind: &str) -> u32 {
    match kind {
        "sampler" => 0,
        "combined_image_sampler" => 1,
        "sampled_image" => 2,
        "storage_image" => 3,
        "uniform_texel_buffer" => 4,
        "storage_texel_buffer" => 5,
        "uniform_buffer" => 6,
        "storage_buffer" => 7,
        "input_attachment" => 10,
        "acceleration_structure" => 1_000_150_000,
        _ => 0x7fff_ffff,
    }
}
