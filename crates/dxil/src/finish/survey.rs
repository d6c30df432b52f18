//! Finds what the code uses. The validator wants the features that are declared to be just those.

use lapidary_backend::Error;
use lapidary_direct3d::bindings::Kind as Binding;
use lapidary_direct3d::container::Features;
use lapidary_direct3d::limits::SHARED_BYTES;
use lapidary_direct3d::ports::Side;
use lapidary_direct3d::signature::SystemValue;
use lapidary_direct3d::stage::Stage;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Attributes, Binary, Cast, Kind, Module, Space, Ty, TypeKind, Val};
use crate::model::ShaderModel;
use crate::ops::{Dx, Effect};
use crate::select::Selected;

/// How many unordered access views every device has.
const FEW_UAVS: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct ResourceUse {
    pub is_used: bool,
    pub has_wide_atomics: bool,
}

pub struct Survey {
    pub model: ShaderModel,
    pub features: Features,
    /// By their provisional numbers.
    pub resources: Vec<ResourceUse>,
    /// The lanes of each port of each signature that are read, or if it is an output written.
    pub lanes: [Vec<u8>; 3],
    /// How many lanes of each raw load are read.
    pub widths: FxHashMap<Val, u8>,
    pub reads_primitive_id: bool,
    /// What needs the model, and the instruction that has it.
    reason: (&'static str, Option<Val>),
    shared: FxHashSet<Val>,
}

/// The signature that an operation names a port of.
pub fn side_of(op: Dx) -> Option<Side> {
    use Dx::*;
    match op {
        LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => {
            Some(Side::Input)
        }
        StoreOutput | LoadOutputControlPoint => Some(Side::Output),
        LoadPatchConstant | StorePatchConstant => Some(Side::Patch),
        _ => None,
    }
}

/// The bits of an argument that is a small constant.
pub fn number(module: &Module, argument: Val) -> usize {
    module.bits(argument).expect("it is a constant") as usize
}

/// The provisional number of the resource that a handle is for.
fn resource_of(module: &Module, handle: Val) -> usize {
    Dx::of(module, handle).map(|it| number(module, it.1[1])).expect("a call makes each handle")
}

impl Survey {
    /// It refuses what a shader model up to `cap` lacks. `source` is the module that was selected.
    pub fn of(
        selected: &Selected,
        source: &lapidary_ir::Module,
        cap: ShaderModel,
    ) -> Result<Self, Error> {
        let code = &selected.code.module;
        let mut survey = Self {
            model: ShaderModel::LOWEST,
            features: Features::empty(),
            resources: vec![ResourceUse::default(); selected.resources.len()],
            lanes: selected.signatures.each_ref().map(|it| vec![0; it.len()]),
            widths: FxHashMap::default(),
            reads_primitive_id: false,
            reason: ("", None),
            shared: FxHashSet::default(),
        };
        code.instructions().for_each(|inst| survey.instruction(selected, inst));
        survey.declarations(selected);
        if survey.model > cap {
            let (feature, inst) = survey.reason;
            let error = Error::lacks(format!("{feature}, which {} has", survey.model));
            return Err(inst
                .into_iter()
                .fold(error, |error, it| error.at(source, selected.origins[it.index()])));
        }
        let bytes = |&array: &Val| match code.types[code.pointee(array)] {
            TypeKind::Array(element, len) => u64::from(element.bytes()) * u64::from(len),
            _ => 0,
        };
        match survey.shared.iter().map(bytes).sum::<u64>() > SHARED_BYTES.into() {
            true => Err(Error::lacks("more than 32 KiB of shared memory")),
            false => Ok(survey),
        }
    }

    pub fn reads_view(&self) -> bool {
        self.features.contains(Features::VIEW_ID)
    }

    fn uses_if(&mut self, feature: Features, is_used: bool) {
        self.features |= if is_used { feature } else { Features::empty() };
    }

    fn need(&mut self, model: ShaderModel, feature: &'static str, inst: Option<Val>) {
        if model > self.model {
            (self.model, self.reason) = (model, (feature, inst));
        }
    }

    fn instruction(&mut self, selected: &Selected, inst: Val) {
        let code = &selected.code.module;
        let (def, operands) = (code[inst], code.operands(inst));
        let types = operands.iter().fold(def.ty.flag(), |all, &it| all | code[it].ty.flag());
        let has = |ty: Ty| types & ty.flag() != 0;
        if has(Ty::I16) || has(Ty::F16) {
            self.features |= Features::NATIVE_16_BIT;
            self.need(ShaderModel::NARROW, "16-bit numbers", Some(inst));
        }
        self.uses_if(Features::DOUBLES, has(Ty::F64));
        self.uses_if(Features::INT64, has(Ty::I64));
        match def.kind {
            Kind::Binary(Binary::SDiv)
            | Kind::Cast(Cast::FToU | Cast::FToS | Cast::UToF | Cast::SToF) => {
                self.uses_if(Features::DOUBLE_EXTENSIONS, has(Ty::F64));
            }
            Kind::Extract(member) => {
                if let Some((Dx::RawBufferLoad, _)) = Dx::of(code, operands[0]) {
                    let width = self.widths.entry(operands[0]).or_default();
                    *width = (member + 1).max(*width);
                }
            }
            Kind::Load | Kind::Store | Kind::Atomic(_) | Kind::CompareExchange => {
                if code.space(operands[0]) == Space::Shared {
                    self.shared.insert(code.array_of(inst));
                }
                if has(Ty::I64) && !matches!(def.kind, Kind::Load | Kind::Store) {
                    self.features |= Features::SHARED_ATOMIC_INT64;
                    self.need(ShaderModel::BINDINGS, "64-bit atomics", Some(inst));
                }
            }
            _ => Dx::of(code, inst)
                .into_iter()
                .for_each(|(op, arguments)| self.call(selected, inst, op, arguments)),
        }
    }

    fn call(&mut self, selected: &Selected, inst: Val, op: Dx, arguments: &[Val]) {
        let (code, at) = (&selected.code.module, Some(inst));
        match op {
            Dx::CreateHandle => self.resources[number(code, arguments[1])].is_used = true,
            Dx::Fma => self.features |= Features::DOUBLE_EXTENSIONS,
            Dx::IsResident => self.features |= Features::TILED_RESOURCES,
            Dx::PrimitiveId => self.reads_primitive_id = true,
            Dx::SDotPacked | Dx::UDotPacked => {
                self.need(ShaderModel::DOTS, "packed dot products", at)
            }
            Dx::IsHelperLane => {
                self.need(ShaderModel::BINDINGS, "a test for helper invocations", at)
            }
            Dx::ViewId => {
                self.features |= Features::VIEW_ID;
                self.need(ShaderModel::VIEWS, "multiview", at);
            }
            Dx::AttributeAtVertex => {
                self.features |= Features::BARYCENTRICS;
                self.need(ShaderModel::VIEWS, "inputs for each vertex", at);
            }
            Dx::AllocateRayQuery => {
                self.features |= Features::RAY_QUERIES;
                self.need(ShaderModel::RAYS, "ray queries", at);
            }
            Dx::BufferLoad | Dx::TextureLoad => {
                let number = resource_of(code, arguments[0]);
                let is_unordered = selected.resources[number].binding.kind == Binding::RwTexture;
                let is_odd = is_unordered && selected.texels[&number].1 > 1;
                self.uses_if(Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS, is_odd);
            }
            Dx::Atomic | Dx::AtomicCompareExchange if code[inst].ty == Ty::I64 => {
                let number = resource_of(code, arguments[0]);
                self.resources[number].has_wide_atomics = true;
                self.uses_if(Features::TYPED_ATOMIC_INT64, selected.texels.contains_key(&number));
                self.need(ShaderModel::BINDINGS, "64-bit atomics", at);
            }
            _ if op.effect() == Effect::Wave
                || matches!(op, Dx::WaveLaneIndex | Dx::WaveLaneCount) =>
            {
                self.features |= Features::WAVES;
            }
            _ if op.takes_derivatives() && selected.modes.stage == Stage::Compute => {
                self.need(ShaderModel::BINDINGS, "derivatives in compute shaders", at);
            }
            _ => {}
        }
        let has_clamp = matches!(op, Dx::Sample | Dx::SampleBias | Dx::SampleGrad | Dx::SampleCmp);
        let is_idle = |&clamp: &Val| {
            code[clamp].kind == Kind::Undef
                || code.bits(clamp).is_some_and(|it| it & !Ty::F32.sign() == 0)
        };
        let is_clamped = has_clamp && !arguments.last().is_some_and(is_idle);
        self.uses_if(Features::TILED_RESOURCES, is_clamped);
        if let Some(side) = side_of(op).filter(|_| op != Dx::LoadOutputControlPoint) {
            self.lanes[side as usize][number(code, arguments[0])] |=
                1 << number(code, arguments[2]);
        }
    }

    /// What follows from the resources, the signatures and the attributes.
    fn declarations(&mut self, Selected { code, modes, resources, signatures, .. }: &Selected) {
        let used =
            resources.iter().zip(&self.resources).filter(|it| it.1.is_used).map(|it| &it.0.binding);
        let counts = used.filter(|it| it.kind.letter() == 'u').map(|it| it.range_size());
        let (views, stage) = (counts.fold(0, u32::saturating_add), modes.stage);
        self.uses_if(Features::UAVS_64, views > FEW_UAVS);
        self.uses_if(
            Features::UAVS_AT_EVERY_STAGE,
            views > 0 && !matches!(stage, Stage::Pixel | Stage::Compute),
        );

        for output in signatures[Side::Output as usize].iter().map(|it| &it.element) {
            let is_target =
                matches!(output.system_value, Some(SystemValue::Layer | SystemValue::Viewport));
            self.uses_if(
                Features::VIEWPORT_AND_LAYER_FROM_ANY_SHADER,
                is_target && stage != Stage::Geometry,
            );
            self.uses_if(Features::STENCIL_REF, output.semantic == "SV_StencilRef");
        }
        let mut inputs =
            signatures[Side::Input as usize].iter().zip(&self.lanes[Side::Input as usize]);
        if inputs.any(|(port, &lanes)| lanes != 0 && port.element.semantic == "SV_Barycentrics") {
            self.features |= Features::BARYCENTRICS;
            self.need(ShaderModel::VIEWS, "barycentrics", None);
        }
        if code[code.functions[0].value].kind != Kind::Function(Attributes::None) {
            self.need(ShaderModel::NARROW, "a choice about denormal floats", None);
        }
    }
}
