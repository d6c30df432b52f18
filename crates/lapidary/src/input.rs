//! What there is to compile, and the front end that reads it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use lapidary_ir::grammar::Capability;
use lapidary_ir::{Module, verify};
use lapidary_options::Options;
use lapidary_specialise::workgroup;
use lapidary_spirv::ReadError;

use crate::error::{Error, Warning, from_passes, guarded, internal};
use crate::source::{self, Language, TargetEnv};

/// A shader, in any of the forms that lapidary reads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// The words of a SPIR-V module, in either byte order.
    SpirV(&'a [u32]),
    /// GLSL, WGSL or the IR's text. [`Input::source`] makes one.
    #[non_exhaustive]
    Source {
        /// The text.
        text: &'a str,
        /// Its name, which [`source::compile`] explains. The file is not read.
        path: &'a Path,
        /// The options of the front end.
        options: &'a source::Options,
    },
    /// A module that was built or parsed. It is verified first.
    Module(&'a Module),
}

/// An [`Input`] that has been through its front end.
///
/// A [`Request`](crate::Request) makes one for itself. Load one to link or to prepare it, or to
/// look at its module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<'a> {
    /// The language of its source, if it came as text.
    pub language: Option<Language>,
    /// The front end's warnings.
    pub warnings: Vec<Warning>,
    /// The files that `#include` read.
    pub includes: Vec<PathBuf>,
    /// The keys of [`Options::spec`] that the front end has taken, for WGSL's overrides.
    pub overridden: Vec<String>,
    is_for_opengl: bool,
    /// Whether its front end may have folded the workgroup's size into the code.
    reads_size: bool,
    contents: Contents<'a>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for each shader")]
enum Contents<'a> {
    /// The caller's. It is read late, since the options say what the reader accepts,
    /// and since a module that cannot be read may still be handed back.
    SpirV(Cow<'a, [u32]>),
    /// A front end's, which obeys SPIR-V's rules.
    Compiled(Box<Module>),
    /// The user's own. It verifies, but the IR allows more than SPIR-V does.
    Handwritten(Cow<'a, Module>),
}

impl<'a> Input<'a> {
    /// Source text. Unless the options give its language and stage, the path does.
    pub fn source(
        text: &'a str,
        path: &'a (impl AsRef<Path> + ?Sized),
        options: &'a source::Options,
    ) -> Self {
        Self::Source { text, path: path.as_ref(), options }
    }

    /// Runs the front end. Of the options it takes only the values, for WGSL's overrides.
    pub fn load(self, options: &Options) -> Result<Loaded<'a>, Error> {
        match self {
            Self::SpirV(words) => Ok(Loaded::new(Contents::SpirV(words.into()))),
            Self::Source { text, path, options: front_end } => {
                Loaded::of_source(text, path, front_end, options)
            }
            Self::Module(module) => match guarded(|| Ok(verify::module(module)))? {
                Ok(()) => Ok(Loaded::new(Contents::Handwritten(Cow::Borrowed(module)))),
                Err(fault) => Err(Error::Malformed(fault.to_string())),
            },
        }
    }
}

impl<'a> From<&'a [u32]> for Loaded<'a> {
    fn from(words: &'a [u32]) -> Self {
        Self::new(Contents::SpirV(words.into()))
    }
}

impl From<Vec<u32>> for Loaded<'_> {
    fn from(words: Vec<u32>) -> Self {
        Self::new(Contents::SpirV(words.into()))
    }
}

impl Loaded<'static> {
    /// Runs the front end on source text, as [`Input::load`] does. The result borrows nothing.
    pub fn of_source(
        text: &str,
        path: &Path,
        front_end: &source::Options,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::of_source_bytes(text.as_bytes(), path, front_end, options)
    }

    /// The same for the bytes of a file, whose comments need not be UTF-8.
    pub fn of_source_bytes(
        text: &[u8],
        path: &Path,
        front_end: &source::Options,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut front_end = front_end.clone();
        // A key of `spec` that no override takes is still refused, by the optimiser.
        front_end.spec.extend(options.spec_data.iter().map(|(id, data)| {
            let bits = lapidary_specialise::constants::bits_of(data);
            (id.to_string(), format!("{bits:#x}"))
        }));
        front_end.spec.extend(options.spec.iter().cloned());
        front_end.ignore_unknown_spec |=
            options.ignore_unknown_spec || !options.spec_data.is_empty();
        let (language, parsed) = source::parse(text, path, &front_end)?;
        Ok(Self {
            language: Some(language),
            warnings: parsed.warnings.into_iter().map(Warning::Source).collect(),
            includes: parsed.includes,
            overridden: parsed.overridden,
            is_for_opengl: front_end.target_env == TargetEnv::OpenGl,
            reads_size: parsed.reads_size,
            contents: match language {
                Language::Lir => Contents::Handwritten(Cow::Owned(parsed.module)),
                _ => Contents::Compiled(parsed.module.into()),
            },
        })
    }
}

impl<'a> Loaded<'a> {
    fn new(contents: Contents<'a>) -> Self {
        let (warnings, includes, overridden) = Default::default();
        let (is_for_opengl, reads_size) = (false, false);
        Self { language: None, warnings, includes, overridden, is_for_opengl, reads_size, contents }
    }

    /// A copy that borrows nothing, and has no warnings or includes.
    pub(crate) fn detached(&self) -> Loaded<'static> {
        let contents = match &self.contents {
            Contents::SpirV(words) => Contents::SpirV(words.to_vec().into()),
            Contents::Compiled(module) => Contents::Compiled(module.clone()),
            Contents::Handwritten(it) => Contents::Handwritten(Cow::Owned(Module::clone(it))),
        };
        Loaded { reads_size: self.reads_size, ..Loaded::new(contents) }
    }

    /// The options that are left for the optimiser: those given, less the values that are in the
    /// module already, and with the API that the source was compiled for.
    pub fn remaining<'o>(&self, options: &'o Options) -> Cow<'o, Options> {
        let mut options = Cow::Borrowed(options);
        if !self.overridden.is_empty() {
            options.to_mut().spec.retain(|(key, _)| !self.overridden.contains(key));
        }
        if self.is_for_opengl && !options.opengl {
            options.to_mut().opengl = true;
        }
        options
    }

    /// Its unoptimised module. The options say whether what HLSL compilers leave illegal is accepted.
    pub fn module(&self, options: &Options) -> Result<Module, Error> {
        guarded(|| Ok(self.read(options)?.0))
    }

    /// Its unoptimised SPIR-V: the words that it came as, or else its module, written.
    pub fn words(&self) -> Result<Cow<'_, [u32]>, Error> {
        let module = match &self.contents {
            Contents::SpirV(words) => return Ok(Cow::Borrowed(words)),
            Contents::Compiled(module) => &**module,
            Contents::Handwritten(module) => module,
        };
        if self.is_handwritten() {
            check_expressible(module)?;
        }
        let words = guarded(|| lapidary_spirv::write(module).map_err(not_spirv));
        match words {
            Err(Error::Internal(cause)) if self.is_handwritten() => Err(not_spirv(cause)),
            words => words.map(Cow::Owned),
        }
    }

    /// Its module, and a warning for all that the reader left out.
    pub(crate) fn read(&self, options: &Options) -> Result<(Module, Vec<Warning>), Error> {
        lapidary_passes::check(options).map_err(from_passes)?;
        let (module, dropped) = match &self.contents {
            Contents::SpirV(words) => read(words, options).map(|it| (it.module, it.dropped))?,
            Contents::Compiled(module) => (Module::clone(module), Vec::new()),
            Contents::Handwritten(module) => (Module::clone(module), Vec::new()),
        };
        if options.verify {
            verify::module(&module).map_err(|e| internal(format!("after reading, {e}")))?;
        }
        let changes = |size| workgroup::changes_a_number(&module, size);
        if self.reads_size && options.workgroup_size.is_some_and(changes) {
            return Err(Error::Spec(workgroup::IS_READ.into()));
        }
        let dropped = dropped.into_iter().filter(|_| !options.strip);
        Ok((module, dropped.map(Warning::Dropped).collect()))
    }

    /// Whether DXC has left it for SPIRV-Tools to finish, so that it is not valid yet.
    pub(crate) fn is_unfinished(&self) -> bool {
        match &self.contents {
            Contents::SpirV(words) => lapidary_spirv::peek_header(words).is_unfinished(),
            Contents::Compiled(module) => module.header.is_unfinished(),
            Contents::Handwritten(module) => module.header.is_unfinished(),
        }
    }

    pub(crate) fn is_handwritten(&self) -> bool {
        matches!(self.contents, Contents::Handwritten(_))
    }

    /// Checks a module that was parsed or built against those rules of SPIR-V that the IR's verifier
    /// does not know, such as the operands of a decoration. Any other shader has met them, or will
    /// when it is read. A module that SPIR-V cannot express is beyond this check, and passes.
    pub fn validate(&self, options: &Options) -> Result<(), Error> {
        let Contents::Handwritten(module) = &self.contents else { return Ok(()) };
        let mut module = Module::clone(module);
        if module.entry_points.is_empty() {
            module.header.capabilities.push(Capability::Linkage);
        }
        if check_expressible(&module).is_err() {
            return Ok(());
        }
        let shader = Loaded::new(Contents::Handwritten(Cow::Owned(module)));
        match guarded(|| read(&shader.words()?, options)) {
            Err(Error::Invalid { cause, .. }) => Err(not_spirv(cause)),
            outcome => outcome.map(drop),
        }
    }

    /// An internal error is the input's fault if that is not [valid](Self::validate).
    pub(crate) fn blame(&self, error: Error, options: &Options) -> Error {
        match error {
            Error::Internal(_) => self.validate(options).err().unwrap_or(error),
            _ => error,
        }
    }
}

/// Refuses a module that the writer cannot write. Only a handwritten one can be such.
pub(crate) fn check_expressible(module: &Module) -> Result<(), Error> {
    source::why_not_spirv(module).map_or(Ok(()), |cause| Err(Error::NotSpirv(cause)))
}

/// Reads SPIR-V as leniently as the options ask.
pub(crate) fn read(words: &[u32], options: &Options) -> Result<lapidary_spirv::Input, Error> {
    let input = match lapidary_passes::accepts_illegal(options, &lapidary_spirv::peek_header(words))
    {
        true => lapidary_spirv::read_before_legalisation(words),
        false => lapidary_spirv::read(words),
    };
    input.map_err(|error| match error {
        ReadError::Invalid { offset, cause } => Error::Invalid { offset, cause },
        other => Error::Unsupported(other.to_string()),
    })
}

fn not_spirv(cause: impl std::fmt::Display) -> Error {
    Error::NotSpirv(format!("the module is not valid as SPIR-V: {cause}"))
}
