//! The steps from a legal module to a container.

use lapidary_backend::{BackEnd, BindingMap, Error, Optimiser, Shader};
use lapidary_direct3d::bindings::{Map, REGISTER_CLASSES};
use lapidary_direct3d::lowering;
use lapidary_direct3d::patches::{self, Patches};
use lapidary_direct3d::root_signature::RootSignature;
use lapidary_direct3d::semantics::Semantic;
use lapidary_direct3d::shifts::Shift;
use lapidary_direct3d::signature::Element;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::Module;
use lapidary_ir::grammar::ExecutionModel;
use lapidary_options::Options;
use lapidary_pass::{Form, Kept};

use crate::model::ShaderModel;
use crate::{container, finish, legalise, llvm, select};

/// The back end for shader models 6.0 to 6.6.
///
/// Every call is inlined and every specialisation constant is fixed. With [`Options::strip`] the
/// resources have no names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dxil {
    /// How registers follow from bindings, where the user chose none.
    pub shifts: Vec<Shift>,
    /// The semantics that the user chose for vertex inputs.
    pub semantics: Vec<Semantic>,
    /// The highest shader model that may be used. The output has the lowest that it needs.
    pub shader_model: Option<ShaderModel>,
    /// Whether the container has a root signature that fits the map.
    pub root_signature: bool,
    /// What [`Patches::of`] gives for the entry point. A tessellation shader needs it.
    pub patches: Option<Patches>,
}

impl Dxil {
    fn cap(&self) -> ShaderModel {
        self.shader_model.unwrap_or(ShaderModel::HIGHEST)
    }
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The file.
    pub bytes: Vec<u8>,
    /// What the application must bind.
    pub map: Map,
    /// Its stage.
    pub stage: Stage,
    /// The lowest shader model that has all that it uses.
    pub shader_model: ShaderModel,
    /// The signature of its inputs.
    pub inputs: Vec<Element>,
    /// That of its outputs.
    pub outputs: Vec<Element>,
    /// That of the patch constants of a hull or a domain shader.
    pub patch_constants: Vec<Element>,
    code: llvm::Module,
}

impl Output {
    /// Its module, as LLVM's assembly.
    pub fn listing(&self) -> String {
        self.code.to_string()
    }
}

impl BackEnd for Dxil {
    type Output = Output;
    const REGISTER_CLASSES: &'static str = REGISTER_CLASSES;
    const REGISTER_SPACES: bool = true;

    fn target(&self) -> &str {
        self.cap().title()
    }

    fn check_stage(&self, stage: ExecutionModel) -> Result<(), Error> {
        patches::check_stage(stage, self.patches.as_ref())
    }

    fn pipeline(&self, asked: &Options) -> Result<Options, Error> {
        legalise::pipeline(asked, self.cap())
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
        let selected = select::run(shader, self.patches.clone(), self.cap())?;
        let choices = finish::Choices {
            bindings,
            shifts: &self.shifts,
            semantics: &self.semantics,
            cap: self.cap(),
        };
        let (mut program, mut map) = finish::run(selected, shader, &choices)?;
        if self.root_signature {
            map.root_signature = Some(RootSignature::new([(program.modes.stage, &map)])?);
        }
        let bytes =
            container::write(&mut program, map.root_signature.as_ref(), !shader.options.strip);
        let container::Program { code, modes, model: shader_model, signatures, .. } = program;
        let [inputs, outputs, patch_constants] = signatures.map(|it| it.elements());
        Ok(Output {
            bytes,
            map,
            stage: modes.stage,
            shader_model,
            inputs,
            outputs,
            patch_constants,
            code,
        })
    }
}
