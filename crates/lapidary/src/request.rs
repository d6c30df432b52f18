//! The one way through the compiler: a [`Request`] goes in, and a [`Response`] comes out.

use std::path::PathBuf;

use lapidary_ir::Module;
use lapidary_options::Options;

use crate::backend::{self, BackEnd, Bind, Emitted};
use crate::embed::{Format, Identifier};
use crate::error::{Error, Warning, guarded, internal};
use crate::input::{Input, Loaded};
use crate::lower::Folded;
use crate::reflect::{Reflection, reflect};
use crate::{dxbc, dxil, pipeline, spirv};

/// A shader, how to optimise it, and what to make of it.
///
/// ```
/// use lapidary::{Code, Input, Options, Request, Target, source};
///
/// let text = "capability Shader
///     var @colour: Output f32x4 [Location(0)]
///     entry Fragment @main uses @colour [OriginUpperLeft]
///     fn @main() { store @colour, <1.0, 0.5, 0.0, 1.0> }";
/// let (front_end, options) = (source::Options::default(), Options::default());
/// let mut request = Request::new(Input::source(text, "orange.lir", &front_end), &options);
/// request.target = Target::Dxbc(Default::default());
///
/// let response = request.compile();
/// assert!(response.warnings.is_empty() && response.bindings.is_some());
/// assert!(matches!(response.code?, Code::Dxbc(it) if it.bytes.starts_with(b"DXBC")));
/// # Ok::<(), lapidary::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// What to compile.
    pub input: Input<'a>,
    /// How to optimise it.
    pub options: &'a Options,
    /// What to make of it.
    pub target: Target,
}

/// The kind of code to make, with the options of its back end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V of the input's version. [`Optimizer::run`](crate::Optimizer::run) says when the input
    /// comes back in place of an optimised module.
    #[default]
    SpirV,
    /// Direct3D 11 bytecode for one entry point.
    Dxbc(dxbc::Options),
    /// DXIL, for Direct3D 12, for one entry point.
    Dxil(dxil::Options),
    /// The optimised and lowered IR, to print or for a back end of the caller's own.
    Ir,
}

/// What came of a [`Request`]. The warnings and the includes are there even if it failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "the request may have failed"]
pub struct Response {
    /// The code, or why there is none.
    pub code: Result<Code, Error>,
    /// What the code asks of a pipeline, if [`Options::reflect`] is set. For bytecode it describes
    /// the input, and `bindings` says where each resource went.
    pub reflection: Option<Reflection>,
    /// What the application must bind, for a target that does not keep sets and bindings.
    pub bindings: Option<dxbc::Map>,
    /// What the user should be told, the front end's warnings first.
    pub warnings: Vec<Warning>,
    /// The files that `#include` read, for a build system to watch.
    pub includes: Vec<PathBuf>,
}

/// The code for a [`Target`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Code {
    /// A module's words, in the machine's byte order unless it came back unchanged.
    SpirV(Vec<u32>),
    /// A Direct3D 11 shader.
    Dxbc(Box<dxbc::Bytecode>),
    /// A Direct3D 12 shader.
    Dxil(Box<dxil::Bytecode>),
    /// The IR. Without the lowering `source-mods` nothing in it is folded.
    Ir(Box<Folded>),
}

impl Code {
    /// What a file of it holds. For the IR that is its text.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::SpirV(words) => words.iter().flat_map(|word| word.to_ne_bytes()).collect(),
            Self::Dxbc(bytecode) => bytecode.bytes.clone(),
            Self::Dxil(bytecode) => bytecode.bytes.clone(),
            Self::Ir(code) => code.print().into(),
        }
    }

    /// Its text, in the syntax of its target's disassembler. SPIR-V has none.
    pub fn listing(&self) -> Option<String> {
        match self {
            Self::SpirV(_) => None,
            Self::Dxbc(bytecode) => Some(bytecode.listing()),
            Self::Dxil(bytecode) => Some(bytecode.listing()),
            Self::Ir(code) => Some(code.print()),
        }
    }

    /// A C header that defines it as an array of `uint32_t`. The IR has none.
    pub fn to_c_header(&self, name: &Identifier) -> Option<Vec<u8>> {
        let header = Format::Header(name.clone());
        match self {
            Self::SpirV(words) => Some(header.write(words)),
            Self::Dxbc(_) | Self::Dxil(_) => {
                let bytes = self.to_bytes();
                let words = bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
                Some(header.write(&Vec::from_iter(words)))
            }
            Self::Ir(_) => None,
        }
    }
}

impl<'a> Request<'a> {
    /// A request for SPIR-V.
    pub fn new(input: Input<'a>, options: &'a Options) -> Self {
        Self { input, options, target: Target::SpirV }
    }

    /// Runs the front end, the optimiser and the back end. It prints nothing and does not panic, and
    /// any number of threads may call it at once.
    pub fn compile(&self) -> Response {
        match self.input.load(self.options) {
            Ok(shader) => shader.compile(self.options, &self.target),
            Err(error) => {
                Response { includes: error.includes().into(), ..Response::new(Err(error)) }
            }
        }
    }
}

impl Loaded<'_> {
    /// The rest of [`Request::compile`], after the front end. One shader may be compiled many times,
    /// for any targets.
    // Inlined, it leaves out of a program the back ends that the program never names.
    #[inline(always)]
    pub fn compile(&self, options: &Options, target: &Target) -> Response {
        match target {
            Target::SpirV => self.respond(options, to_spirv),
            Target::Dxbc(target) => self.respond(options, |it, options| {
                to_direct3d(it, options, |module| dxbc::compile(module, options, target))
            }),
            Target::Dxil(target) => self.respond(options, |it, options| {
                to_direct3d(it, options, |module| dxil::compile(module, options, target))
            }),
            Target::Ir => self.respond(options, to_ir),
        }
    }

    fn respond(
        &self,
        options: &Options,
        work: impl FnOnce(&Self, &Options) -> Result<Response, Error>,
    ) -> Response {
        let options = &self.remaining(options);
        let response = guarded(|| work(self, options));
        let mut response =
            response.unwrap_or_else(|error| Response::new(Err(self.blame(error, options))));
        response.warnings.splice(..0, self.warnings.iter().cloned());
        Response { includes: self.includes.clone(), ..response }
    }

    /// The same for a back end of the caller's own, as [`Optimizer::compile_with`] describes.
    ///
    /// [`Optimizer::compile_with`]: crate::Optimizer::compile_with
    pub fn compile_with<B: BackEnd>(
        &self,
        back_end: &B,
        options: &Options,
        entry: Option<&str>,
        binds: &[Bind],
    ) -> Result<Emitted<B::Output>, Error> {
        let options = &self.remaining(options);
        self.validate(options)?;
        let emitted =
            guarded(|| backend::compile(back_end, self.read(options)?.0, options, entry, binds));
        let mut emitted = emitted.map_err(|error| self.blame(error, options))?;
        emitted.warnings.splice(..0, self.warnings.iter().cloned());
        Ok(emitted)
    }
}

impl Response {
    fn new(code: Result<Code, Error>) -> Self {
        Self { code, reflection: None, bindings: None, warnings: Vec::new(), includes: Vec::new() }
    }
}

fn to_spirv(shader: &Loaded, options: &Options) -> Result<Response, Error> {
    let spirv::Output { words, warnings, reflection } = spirv::compile(shader, options)?;
    Ok(Response { warnings, reflection, ..Response::new(Ok(Code::SpirV(words))) })
}

fn to_direct3d(
    shader: &Loaded,
    options: &Options,
    compile: impl FnOnce(Module) -> Result<(Code, dxbc::Map, Vec<Warning>), Error>,
) -> Result<Response, Error> {
    shader.validate(options)?;
    let (module, _) = shader.read(options)?;
    let reflection = options.reflect.then(|| reflect(&module)).transpose()?;
    let (code, map, warnings) = compile(module)?;
    Ok(Response { reflection, bindings: Some(map), warnings, ..Response::new(Ok(code)) })
}

fn to_ir(shader: &Loaded, options: &Options) -> Result<Response, Error> {
    let (mut module, _) = shader.read(options)?;
    let warnings = pipeline::optimise(&mut module, options)?;
    let reflection = options.reflect.then(|| reflect(&module)).transpose()?;
    let code = Folded::for_pipeline(module, options);
    if options.verify {
        code.verify().map_err(|e| internal(format!("after `source-mods`: {e}")))?;
    }
    Ok(Response { reflection, warnings, ..Response::new(Ok(Code::Ir(code.into()))) })
}
