//! The SPIR-V target, and the policy that only it has.
//!
//! Its output can stand where its input stood, so it promises three things. A good module that the
//! optimiser cannot handle comes back as it was. A module grows only within a limit. And what DXC has
//! not finished is legalised whatever the level, since it would be invalid otherwise.

use lapidary_hlsl::try_legalise_hlsl::{self, is_illegal_hlsl};
use lapidary_ir::Module;
use lapidary_options::{Inline, Level, Options};
use lapidary_pass::Pass;
use lapidary_passes::asks_for_effect;
use lapidary_spirv::MAGIC;

use crate::backend::{self, BackEnd, Shader, SpirV};
use crate::error::{Error, Warning, guarded, internal};
use crate::input::{self, Loaded};
use crate::lower::Folded;
use crate::pipeline::{self, with_passes};
use crate::reflect::{Reflection, reflect};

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

pub(crate) fn compile(shader: &Loaded, options: &Options) -> Result<Output, Error> {
    if options.level == Level::None && options.passes.is_none() && shader.is_unfinished() {
        return compile(shader, &with_passes(options, &[&try_legalise_hlsl::PASS]));
    }
    let output = guarded(|| {
        let (module, dropped) = shader.read(options)?;
        // Debug info grows with each inlined call, and must not decide what the code is.
        let is_limited = module.debug.is_none() && !is_illegal_hlsl(&module);
        let output = optimise_and_write(shader, (module, dropped), options)?;
        if is_limited { limit_growth(shader, options, output) } else { Ok(output) }
    });
    output.or_else(|error| hand_back(shader, options, shader.blame(error, options)))
}

fn optimise_and_write(
    shader: &Loaded,
    (module, dropped): (Module, Vec<Warning>),
    options: &Options,
) -> Result<Output, Error> {
    let legal = lapidary_backend::legalise(&SpirV, module, options, None)?;
    let output = emit(&legal, shader.is_handwritten())?;
    let calls = pipeline::calls_left(legal.module(), options);
    let warnings = backend::warnings(&SpirV, legal).chain(calls).chain(dropped).collect();
    Ok(Output { warnings, ..output })
}

/// The options that make a module legal for SPIR-V, for a caller that runs the passes itself.
pub(crate) fn pipeline(asked: &Options) -> Result<Options, Error> {
    let mut options = SpirV.pipeline(asked)?;
    options.required |= SpirV.requires(asked);
    Ok(options)
}

/// Writes a module that has been through that [`pipeline()`].
pub(crate) fn write(
    module: Module,
    options: &Options,
    is_handwritten: bool,
) -> Result<Output, Error> {
    emit(&Shader::new(Folded::plain(module), options), is_handwritten)
}

/// Nothing has held a handwritten module to SPIR-V's rules yet, so its output is validated.
fn emit(legal: &Shader, is_handwritten: bool) -> Result<Output, Error> {
    if is_handwritten {
        input::check_expressible(legal.module())?;
    }
    let words = lapidary_backend::emit(&SpirV, legal, &[])?;
    if is_handwritten {
        input::read(&words, legal.options).map_err(|e| internal(format!("in the output, {e}")))?;
    }
    let reflection = legal.options.reflect.then(|| reflect(legal.module())).transpose()?;
    Ok(Output { words, warnings: Vec::new(), reflection })
}

/// Gives the input and a warning in place of an error, where the input is an acceptable answer.
fn hand_back(shader: &Loaded, options: &Options, error: Error) -> Result<Output, Error> {
    let is_acceptable = !asks_for_effect(options) && !options.reflect && !shader.is_unfinished();
    let warning = match error {
        Error::Unsupported(cause) if is_acceptable => Warning::Unsupported(cause),
        Error::Internal(cause) if is_acceptable && !options.strict => Warning::Internal(cause),
        Error::Unsupported(cause) if !options.reflect => {
            let advice = "It passes through unchanged only if no option asks for an effect, as \
                          stripping, fixing values and lowering do";
            return Err(Error::Unsupported(format!("{cause}. {advice}")));
        }
        error => return Err(error),
    };
    Ok(Output { words: shader.words()?.into(), warnings: vec![warning], reflection: None })
}

/// Passes only estimate sizes, so this keeps the promises: `-O` gives at most one and a half times
/// the input, and `-Os` no more than it.
fn limit_growth(shader: &Loaded, options: &Options, mut output: Output) -> Result<Output, Error> {
    let is_exempt =
        options.fuel.is_some() || options.inline == Inline::All || asks_for_effect(options);
    let Some(level) = pipeline::level(options).filter(|_| !is_exempt) else { return Ok(output) };
    let input = match shader.words() {
        // IR that only became expressible by being optimised has no size to keep to.
        Err(Error::NotSpirv(_)) => return Ok(output),
        input => input?,
    };
    let limit = if level == Level::Speed { input.len() * 3 / 2 } else { input.len() };
    if output.words.len() <= limit || (options.passes.is_some() && !is_legal(shader, options)) {
        return Ok(output);
    }
    if level == Level::Speed {
        let mut smaller = options.clone();
        (smaller.level, smaller.passes) = (Level::Size, None);
        output = optimise_and_write(shader, shader.read(&smaller)?, &smaller)?;
    }
    if output.words.len() > limit {
        shader.validate(options)?;
        let is_swapped = input[0] != MAGIC;
        let words = input.iter().map(|&word| if is_swapped { word.swap_bytes() } else { word });
        let reflection = options.reflect.then(|| reflect(&shader.read(options)?.0)).transpose()?;
        output = Output { words: words.collect(), warnings: Vec::new(), reflection };
    }
    Ok(output)
}

/// Whether legalising would change nothing. Only then may the input stand in for a legalised output.
fn is_legal(shader: &Loaded, options: &Options) -> bool {
    let words_after = |passes: &[&Pass]| {
        let mut options = with_passes(options, passes);
        options.before_legalisation = false;
        let output = optimise_and_write(shader, shader.read(&options).ok()?, &options);
        Some(output.ok()?.words)
    };
    words_after(&[]).is_some_and(|words| Some(words) == words_after(&[&try_legalise_hlsl::PASS]))
}
