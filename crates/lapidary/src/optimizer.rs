//! Shorthands for the usual requests, with the options kept between calls.

use lapidary_ir::Module;
use lapidary_options::Options;

use crate::backend::{BackEnd, Bind, Emitted};
use crate::error::{Error, guarded};
use crate::input::{Input, Loaded};
use crate::link::{self, Linked};
use crate::lower::Lowered;
use crate::prepared::Prepared;
use crate::request::{Code, Request, Response, Target};
use crate::spirv::Output;
use crate::{dxbc, dxil};

/// Compiles any number of shaders with one set of options. Threads may share it.
#[derive(Clone, Debug)]
pub struct Optimizer {
    pub(crate) options: Options,
}

impl Optimizer {
    /// An optimiser with these options.
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Compiles any input for any target: see [`Request`].
    pub fn compile(&self, input: Input, target: Target) -> Response {
        Request { input, options: &self.options, target }.compile()
    }

    /// Optimises a module given in either byte order.
    ///
    /// A good module that the optimiser cannot handle comes back as it was, with a
    /// [`Warning`](crate::Warning). So does one that would grow, at [`Level::Size`](crate::Level::Size),
    /// or by over half, at [`Level::Speed`](crate::Level::Speed), but with no warning.
    ///
    /// What DXC has not finished is legalised at every level, and never comes back as it was.
    pub fn run(&self, words: &[u32]) -> Result<Output, Error> {
        let Response { code, warnings, reflection, .. } =
            self.compile(Input::SpirV(words), Target::SpirV);
        let Code::SpirV(words) = code? else { unreachable!("the target is SPIR-V") };
        Ok(Output { words, warnings, reflection })
    }

    /// Optimises a module and gives its IR as text.
    ///
    /// No SPIR-V is written, so the limit that [`run`](Self::run) puts on its size does not apply.
    pub fn print(&self, words: &[u32]) -> Result<String, Error> {
        let code = self.lower(words)?.code;
        guarded(|| Ok(code.print()))
    }

    /// Optimises and lowers a module, for a back end.
    pub fn lower(&self, words: &[u32]) -> Result<Lowered, Error> {
        self.lower_input(Input::SpirV(words))
    }

    /// Like [`Self::lower`], for a module that was built or parsed.
    pub fn lower_module(&self, module: Module) -> Result<Lowered, Error> {
        self.lower_input(Input::Module(&module))
    }

    fn lower_input(&self, input: Input) -> Result<Lowered, Error> {
        let Response { code, warnings, .. } = self.compile(input, Target::Ir);
        let Code::Ir(code) = code? else { unreachable!("the target is the IR") };
        Ok(Lowered { code: *code, warnings })
    }

    /// Optimises a module, and compiles one entry point of it to Direct3D 11 bytecode.
    ///
    /// Every call is inlined, and specialisation constants that are given no value take their
    /// defaults. With [`strip`](crate::Options::strip) there is no reflection data.
    pub fn dxbc(&self, words: &[u32], options: &dxbc::Options) -> Result<dxbc::Output, Error> {
        let Response { code, bindings, warnings, .. } =
            self.compile(Input::SpirV(words), Target::Dxbc(options.clone()));
        let (Code::Dxbc(bytecode), Some(map)) = (code?, bindings) else {
            unreachable!("the target is DXBC")
        };
        Ok(dxbc::Output::new(*bytecode, map, warnings))
    }

    /// Optimises one entry point of a module and compiles it to DXIL, for Direct3D 12.
    ///
    /// Every call is inlined, and specialisation constants that are given no value take their defaults.
    pub fn dxil(&self, words: &[u32], options: &dxil::Options) -> Result<dxil::Output, Error> {
        let Response { code, warnings, .. } =
            self.compile(Input::SpirV(words), Target::Dxil(options.clone()));
        let Code::Dxil(bytecode) = code? else { unreachable!("the target is DXIL") };
        Ok(dxil::Output::new(*bytecode, warnings))
    }

    /// Optimises a module, legalises it for a back end of the caller's own, and has that emit it.
    ///
    /// `entry` may be left out if the module has only one entry point. `binds` are the registers to
    /// use in place of the default ones. [`Loaded::compile_with`] takes a shader in any language.
    pub fn compile_with<B: BackEnd>(
        &self,
        back_end: &B,
        words: &[u32],
        entry: Option<&str>,
        binds: &[Bind],
    ) -> Result<Emitted<B::Output>, Error> {
        Loaded::from(words).compile_with(back_end, &self.options, entry, binds)
    }

    /// Optimises the stages of a pipeline, each a module with one entry point, in any order.
    ///
    /// Outputs that the next stage does not read go, constants move into it, and duplicates merge.
    /// With `pack`, the rest move into fewer locations. The results are in the order of `stages`.
    /// A value in the options goes to each stage that has its constant.
    pub fn link(&self, stages: &[&[u32]], pack: bool) -> Result<Vec<Linked>, Error> {
        self.link_loaded(&stages.iter().map(|&words| words.into()).collect::<Vec<_>>(), pack)
    }

    /// Like [`Self::link`], for stages in any language. Load them with
    /// [`ignore_unknown_spec`](Options::ignore_unknown_spec), since a value may be for another stage.
    pub fn link_loaded(&self, stages: &[Loaded], pack: bool) -> Result<Vec<Linked>, Error> {
        guarded(|| link::link(stages, &self.options, pack)).map_err(|error| {
            stages.iter().fold(error, |error, stage| stage.blame(error, &self.options))
        })
    }

    /// Does all the optimising that needs no values.
    ///
    /// [Passes that the options list](Options::passes) all wait for the values.
    /// A module that [`run`](Self::run) would hand back unchanged is an error here.
    pub fn prepare(&self, words: &[u32]) -> Result<Prepared, Error> {
        self.prepare_loaded(&words.into())
    }

    /// Like [`Self::prepare`], for a shader in any language.
    pub fn prepare_loaded(&self, shader: &Loaded) -> Result<Prepared, Error> {
        let options = &shader.remaining(&self.options);
        guarded(|| Prepared::new(shader, options)).map_err(|error| shader.blame(error, options))
    }
}
