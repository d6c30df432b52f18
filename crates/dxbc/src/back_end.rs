//! The steps from a legal module to bytecode.

use lapidary_backend::{BackEnd, BindingMap, Error, Optimiser, Shader};
use lapidary_direct3d::bindings::{Map, REGISTER_CLASSES, indexes_push_constants};
use lapidary_direct3d::lowering;
use lapidary_direct3d::patches::{self, Patches};
use lapidary_direct3d::semantics::{self, Semantic};
use lapidary_direct3d::shifts::Shift;
use lapidary_direct3d::stream_output::StreamOutput;
use lapidary_ir::Module;
use lapidary_ir::grammar::ExecutionModel;
use lapidary_options::Options;
use lapidary_pass::{Form, Kept};

use crate::container::Container;
use crate::machine::Stage;
use crate::validate::validate;
use crate::{allocate, combine, declare, legalise, peephole, select};

/// The back end for shader model 5.0.
///
/// Every call is inlined and every specialisation constant is fixed. With [`Options::verify`] the
/// output is validated, and with [`Options::strip`] it has no reflection data.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dxbc {
    /// How registers follow from bindings, where the user chose none.
    pub shifts: Vec<Shift>,
    /// The semantics that the user chose for vertex inputs.
    pub semantics: Vec<Semantic>,
    /// What [`Patches::of`] gives for the entry point. A tessellation shader needs it.
    pub patches: Option<Patches>,
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The file.
    pub bytes: Vec<u8>,
    /// What it holds.
    pub container: Container,
    /// What the application must bind.
    pub map: Map,
}

impl BackEnd for Dxbc {
    type Output = Output;
    const REGISTER_CLASSES: &'static str = REGISTER_CLASSES;

    fn target(&self) -> &str {
        "shader model 5"
    }

    fn check_stage(&self, stage: ExecutionModel) -> Result<(), Error> {
        patches::check_stage(stage, self.patches.as_ref())
    }

    fn pipeline(&self, asked: &Options) -> Result<Options, Error> {
        legalise::pipeline(asked)
    }

    fn requires(&self, _: &Options) -> Form {
        lowering::REQUIRED
    }

    fn prepare(&self, module: &mut Module, optimiser: &mut Optimiser) -> Result<(), Error> {
        self.patches.as_ref().map_or(Ok(()), |it| it.prepare(module, optimiser))
    }

    fn handles(&self, kept: &Kept) -> bool {
        lowering::is_own(kept)
    }

    fn emit(&self, shader: &Shader, bindings: &BindingMap) -> Result<Output, Error> {
        let mut selected = select::run(shader, self.patches.clone())?;
        let temps = selected.phases.iter_mut().map(|code| {
            combine::run(code, &selected.temps);
            let temps = allocate::allocate(code, &selected.temps);
            *code = peephole::run(std::mem::take(code));
            temps
        });
        let temps = temps.collect();
        selected.phases.iter().try_for_each(|code| select::check_cube_counts(shader, code))?;
        let (mut container, mut map) =
            declare::finish(selected, temps, bindings, &self.shifts, !shader.options.strip)?;
        if container.program.stage == Stage::Vertex {
            map.inputs =
                semantics::assign(&mut container.inputs, &shader.attributes, &self.semantics)?;
        }
        map.indexes_parameters = indexes_push_constants(shader.module());
        map.stream_output =
            StreamOutput::of(shader.module(), shader.interface(), &container.outputs)?;
        let bytes = container.to_bytes();
        if shader.options.verify {
            validate(&bytes)
                .map_err(|fault| Error::Internal(format!("the bytecode is not valid: {fault}")))?;
        }
        Ok(Output { bytes, container, map })
    }
}
