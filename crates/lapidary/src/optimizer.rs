//! Reads, optimises and writes one module at a time.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lapidary_ir::{Module, verify};
use lapidary_passes::{Inline, Level, PASSES, Report, Settings};
use lapidary_spirv::{Input, ReadError};

use crate::backend::{self, BackEnd, Shader, SpirV};
use crate::lower::{Folded, Lowered};
use crate::reflect::Reflection;
use crate::{Error, Options, Warning};

/// An optimised module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The module, in the machine's byte order unless it came back unchanged.
    pub words: Vec<u32>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
    /// What the module asks of a pipeline, if [`Options::reflect`] is set.
    pub reflection: Option<Reflection>,
}

/// A pass that [`Options`] can name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name, such as `fold-constants`.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
}

/// Every pass.
pub fn passes() -> impl Iterator<Item = PassInfo> {
    PASSES.iter().map(|pass| PassInfo { name: pass.name, summary: pass.summary })
}

/// Optimises SPIR-V modules.
#[derive(Debug)]
pub struct Optimizer {
    pub(crate) settings: Settings,
    strict: bool,
    pub(crate) reflect: bool,
}

impl Optimizer {
    /// An optimiser with these options.
    pub fn new(options: Options) -> Self {
        Self { strict: options.strict, reflect: options.reflect, settings: options }
    }

    /// Optimises a module given in either byte order.
    ///
    /// A good module that the optimiser cannot handle comes back as it was, with a [`Warning`].
    /// So does one that would grow, at [`Level::Size`](crate::Level::Size), or by over half, at
    /// [`Level::Speed`](crate::Level::Speed), but with no warning.
    ///
    /// What DXC has not finished is legalised at every level, and never comes back as it was.
    pub fn run(&mut self, words: &[u32]) -> Result<Output, Error> {
        let is_unfinished = || lapidary_spirv::peek_header(words).is_unfinished();
        if self.settings.level == Level::None && self.settings.passes.is_none() && is_unfinished() {
            let mut settings = self.settings.clone();
            settings.passes = Some(vec!["try-legalise-hlsl".into()]);
            return Self { settings, ..*self }.run(words);
        }
        let outcome = guarded(|| {
            let input = self.read(words)?;
            // Debug info grows with each inlined call, and must not decide what the code is.
            let is_limited =
                input.module.debug.is_none() && !lapidary_passes::is_illegal_hlsl(&input.module);
            let output = self.rewrite(input, &self.settings)?;
            if is_limited { self.limit_growth(words, output) } else { Ok(output) }
        });
        // The input is no answer to a request for an effect, nor if it is not valid yet.
        let may_return_input = outcome.is_err()
            && !lapidary_passes::asks_for_effect(&self.settings)
            && !self.reflect
            && !is_unfinished();
        let warning = match outcome {
            Err(Error::Unsupported(cause)) if may_return_input => Warning::Unsupported(cause),
            Err(Error::Internal(cause)) if may_return_input && !self.strict => {
                Warning::Internal(cause)
            }
            Err(Error::Unsupported(cause)) if !self.reflect => {
                let advice = "It passes through unchanged only if no option asks for an effect, as \
                              stripping, fixing values and lowering do";
                return Err(Error::Unsupported(format!("{cause}. {advice}")));
            }
            outcome => return outcome,
        };
        Ok(Output { words: words.to_vec(), warnings: vec![warning], reflection: None })
    }

    fn rewrite(&self, input: Input, settings: &Settings) -> Result<Output, Error> {
        let shader = lapidary_backend::legalise(&SpirV, input.module, settings, None)?;
        let mut output = emit(&shader, self.reflect)?;
        let calls = calls_left(shader.module(), settings);
        let dropped = input.dropped.into_iter().filter(|_| !settings.strip).map(Warning::Dropped);
        output.warnings = backend::warnings(&SpirV, shader).chain(calls).chain(dropped).collect();
        Ok(output)
    }

    /// Passes only estimate sizes, so this keeps the promises: `-O` gives at most one and a half
    /// times the input, and `-Os` no more than it.
    fn limit_growth(&self, input: &[u32], mut output: Output) -> Result<Output, Error> {
        let settings = &self.settings;
        let limit = match settings.level {
            _ if settings.passes.is_some() || settings.fuel.is_some() => return Ok(output),
            _ if settings.inline == Inline::All || lapidary_passes::asks_for_effect(settings) => {
                return Ok(output);
            }
            Level::Speed => input.len() * 3 / 2,
            Level::Size => input.len(),
            _ => return Ok(output),
        };
        if output.words.len() > limit && settings.level == Level::Speed {
            let mut smaller = settings.clone();
            smaller.level = Level::Size;
            output = self.rewrite(self.read(input)?, &smaller)?;
        }
        if output.words.len() > limit {
            let is_swapped = input[0] != output.words[0];
            let words = input.iter().map(|&word| if is_swapped { word.swap_bytes() } else { word });
            let reflection =
                self.reflect.then(|| Reflection::of(&self.read(input)?.module)).transpose()?;
            output = Output { words: words.collect(), warnings: Vec::new(), reflection };
        }
        Ok(output)
    }

    /// Optimises a module and gives its IR as text.
    ///
    /// No SPIR-V is written, so the limit that [`run`](Self::run) puts on its size does not apply.
    pub fn print(&mut self, words: &[u32]) -> Result<String, Error> {
        let code = self.lower(words)?.code;
        guarded(|| Ok(code.print()))
    }

    /// Optimises and lowers a module, for a back end.
    pub fn lower(&mut self, words: &[u32]) -> Result<Lowered, Error> {
        let module = guarded(|| self.read(words))?.module;
        self.lower_module(module)
    }

    /// Like [`Self::lower`], for a module that was built or parsed. It must verify.
    pub fn lower_module(&mut self, mut module: Module) -> Result<Lowered, Error> {
        guarded(|| {
            let warnings = optimise(&mut module, &self.settings)?;
            let code = match &self.settings.lower.source_mods {
                Some(options) => Folded::new(module, options),
                None => Folded::plain(module),
            };
            if self.settings.verify {
                code.verify().map_err(|e| internal(format!("after `source-mods`: {e}")))?;
            }
            Ok(Lowered { code, warnings })
        })
    }

    pub(crate) fn read(&self, words: &[u32]) -> Result<Input, Error> {
        lapidary_passes::check(&self.settings).map_err(from_passes)?;
        let input = read(words, &self.settings).map_err(|error| match error {
            ReadError::Invalid { offset, cause } => Error::Invalid { offset, cause },
            other => Error::Unsupported(other.to_string()),
        })?;
        if self.settings.verify {
            verify::module(&input.module).map_err(|e| internal(format!("after reading, {e}")))?;
        }
        Ok(input)
    }
}

fn read(words: &[u32], settings: &Settings) -> Result<Input, ReadError> {
    match lapidary_passes::accepts_illegal(settings, &lapidary_spirv::peek_header(words)) {
        true => lapidary_spirv::read_before_legalisation(words),
        false => lapidary_spirv::read(words),
    }
}

pub(crate) fn optimise(module: &mut Module, settings: &Settings) -> Result<Vec<Warning>, Error> {
    let report = lapidary_passes::run(module, settings).map_err(from_passes)?;
    Ok(warnings(module, settings, report))
}

pub(crate) fn warnings(module: &Module, settings: &Settings, report: Report) -> Vec<Warning> {
    let unknown = report.unknown_spec.iter().map(|&key| Warning::UnknownSpec(key.into()));
    let kept = report.kept.into_iter().map(Warning::NotLowered);
    unknown.chain(kept).chain(calls_left(module, settings)).collect()
}

/// Names the functions that are still called, if the settings ask for none to be.
pub(crate) fn calls_left(module: &Module, settings: &Settings) -> Option<Warning> {
    const NAMED: usize = 5;
    let inlines_all = match &settings.passes {
        Some(passes) => passes.iter().any(|pass| match pass.as_str() {
            "inline" | "optimise" | "optimise-size" => settings.inline == Inline::All,
            pass => pass == "inline-all",
        }),
        None => settings.inline == Inline::All && settings.level != Level::None,
    };
    if !inlines_all || settings.fuel.is_some() {
        return None;
    }
    let all = module.functions.values().flat_map(|function| &function.body);
    let name = |callee| match module.readable(module.names[module.functions[callee].value]) {
        Some(name) => format!("`{name}`"),
        None => "a function with no name".into(),
    };
    let names: BTreeSet<_> = all.filter_map(|&inst| module.callee(inst)).map(name).collect();
    let mut list = Vec::from_iter(names.iter().take(NAMED).cloned()).join(", ");
    if names.len() > NAMED {
        list += &format!(" and {} more", names.len() - NAMED);
    }
    (!names.is_empty()).then_some(Warning::NotInlined(list))
}

/// Writes a module that has been through [`SpirV`]'s pipeline.
pub(crate) fn write(module: Module, settings: &Settings, reflect: bool) -> Result<Output, Error> {
    SpirV.pipeline(settings)?;
    emit(&Shader::new(Folded::plain(module), settings), reflect)
}

fn emit(shader: &Shader, reflect: bool) -> Result<Output, Error> {
    let words = lapidary_backend::emit(&SpirV, shader, &[])?;
    let reflection = reflect.then(|| Reflection::of(shader.module())).transpose()?;
    Ok(Output { words, warnings: Vec::new(), reflection })
}

pub(crate) fn internal(cause: impl ToString) -> Error {
    Error::Internal(cause.to_string())
}

pub(crate) fn from_passes(error: lapidary_passes::Error) -> Error {
    match error {
        lapidary_passes::Error::UnknownPass(name) => Error::UnknownPass(name),
        lapidary_passes::Error::Spec(cause) => Error::Spec(cause),
        lapidary_passes::Error::Refused(cause) => Error::Refused(cause),
        lapidary_passes::Error::Link(cause) => Error::Link(cause),
        other => internal(other),
    }
}

/// Turns a panic into an error. All that `work` changes is dropped with it.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        Err(internal(message.or(payload.downcast_ref().copied()).unwrap_or("a panic")))
    })
}
