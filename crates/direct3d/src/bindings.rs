//! The kinds of register that resources take, and the map that tells the application of them.

use std::ops::Range;

use lapidary_analysis::calls::instructions;
use lapidary_backend::{BindingMap, Error, Origin, RegisterUse};
use lapidary_ir::Module;
use lapidary_ir::grammar::StorageClass;
use serde_json::json;

use crate::root_signature::RootSignature;
use crate::semantics::VertexInput;
use crate::shifts::{self, Shift};
use crate::stream_output::StreamOutput;

/// The letters of Direct3D's registers.
pub const REGISTER_CLASSES: &str = "btus";

/// How a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// A constant buffer, in `b`.
    ConstantBuffer,
    /// A shader resource view of a texture or a typed buffer, in `t`.
    Texture,
    /// A raw shader resource view, in `t`.
    RawBuffer,
    /// An unordered access view of a texture or a typed buffer, in `u`.
    RwTexture,
    /// A raw unordered access view, in `u`.
    RwRawBuffer,
    /// A sampler, in `s`.
    Sampler,
    /// A sampler that compares, in `s`.
    ComparisonSampler,
    /// An acceleration structure, in `t`.
    AccelerationStructure,
}

impl Kind {
    /// The letter of its registers.
    pub fn letter(self) -> char {
        self.row().1
    }

    /// The class of its registers, as DXIL and root signatures number it.
    #[doc(hidden)]
    pub fn class(self) -> u8 {
        "tubs".find(self.letter()).expect("those are all the letters") as u8
    }

    /// Its `D3D_SHADER_INPUT_TYPE`, and its `D3D_SHADER_INPUT_FLAGS`: compares, or has four channels.
    #[doc(hidden)]
    pub fn input_type(self) -> (u32, u32) {
        match self {
            Self::ConstantBuffer => (0, 0),
            Self::Texture => (2, 0xc),
            Self::Sampler => (3, 0),
            Self::ComparisonSampler => (3, 0x2),
            Self::RwTexture => (4, 0xc),
            Self::RawBuffer => (7, 0),
            Self::RwRawBuffer => (8, 0),
            Self::AccelerationStructure => (12, 0),
        }
    }

    /// Its name in the JSON, and its letter.
    fn row(self) -> (&'static str, char) {
        match self {
            Self::ConstantBuffer => ("constant_buffer", 'b'),
            Self::Texture => ("texture", 't'),
            Self::RawBuffer => ("raw_buffer", 't'),
            Self::RwTexture => ("rw_texture", 'u'),
            Self::RwRawBuffer => ("rw_raw_buffer", 'u'),
            Self::Sampler => ("sampler", 's'),
            Self::ComparisonSampler => ("comparison_sampler", 's'),
            Self::AccelerationStructure => ("acceleration_structure", 't'),
        }
    }
}

/// One register that the application must fill, or in Direct3D 12 a range of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// With what.
    pub origin: Origin,
    /// How.
    pub kind: Kind,
    /// The register space. Direct3D 11 has only 0.
    pub space: u32,
    /// The number of the first register.
    pub slot: u32,
    /// How many registers there are, or 0 if the range is unbounded.
    pub count: u32,
    /// Its name in the reflection data.
    pub name: String,
}

impl Binding {
    /// How many registers there are as Direct3D 12 says it, where `u32::MAX` is unbounded.
    pub fn range_size(&self) -> u32 {
        if self.count == 0 { u32::MAX } else { self.count }
    }
}

/// What Vulkan gives a shader and Direct3D does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Parameter {
    /// The push constants, with their own layout.
    PushConstants,
    /// The draw's `StartVertexLocation`, or `BaseVertexLocation` if it is indexed.
    BaseVertex,
    /// Its `StartInstanceLocation`.
    BaseInstance,
    /// Its number among several, or 0.
    DrawIndex,
    /// The three numbers given to `Dispatch`.
    WorkgroupCount,
}

impl Parameter {
    pub(crate) fn name(self) -> &'static str {
        ["push_constants", "base_vertex", "base_instance", "draw_index", "workgroup_count"]
            [self as usize]
    }
}

/// All that the application must bind for one shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The registers, in the order of their origins.
    pub bindings: Vec<Binding>,
    /// What the buffer of [`Origin::Parameters`] holds, and in which bytes.
    pub parameters: Vec<(Parameter, Range<u32>)>,
    /// The inputs that a vertex shader reads, in the order of their locations.
    pub inputs: Vec<VertexInput>,
    /// What the shader declares for transform feedback, if anything.
    pub stream_output: Option<StreamOutput>,
    /// Whether it is for Direct3D 12, whose registers come in ranges and spaces.
    pub has_ranges: bool,
    /// Whether the shader reads its parameters at an offset that is known only at run time.
    pub indexes_parameters: bool,
    /// The root signature in the shader's container, if it has one.
    pub root_signature: Option<RootSignature>,
}

impl Map {
    /// The parameters are listed only if a register holds them.
    pub fn new(mut bindings: Vec<Binding>, mut parameters: Vec<(Parameter, Range<u32>)>) -> Self {
        lapidary_ir::sort_by_key(&mut bindings, |it| (it.origin, it.kind));
        lapidary_ir::sort_by_key(&mut parameters, |it| it.0);
        if bindings.iter().all(|it| it.origin != Origin::Parameters) {
            parameters.clear();
        }
        Self { bindings, parameters, ..Self::default() }
    }

    /// The size of the buffer of [`Origin::Parameters`].
    pub fn parameter_bytes(&self) -> u32 {
        self.parameters.iter().map(|it| it.1.end.next_multiple_of(16)).max().unwrap_or(0)
    }

    /// As `--map` writes it.
    pub fn to_json(&self) -> String {
        let (mut bindings, mut parameters) = (Vec::new(), json!(null));
        for whole @ Binding { origin, kind, space, slot, count, name } in &self.bindings {
            let root = self.root_signature.as_ref();
            let place = root.and_then(|it| it.place(it.parameters.first()?.stage, whole));
            let register = format!("{}{slot}", kind.letter());
            if let Origin::Descriptor { set, binding, element } = origin {
                let mut entry = json!({
                    "set": set, "binding": binding, "element": element,
                    "name": name, "kind": kind.row().0, "register": register,
                });
                if self.has_ranges {
                    (entry["space"], entry["count"]) =
                        (json!(space), json!((*count != 0).then_some(count)));
                }
                if let Some((parameter, offset)) = place {
                    (entry["root_parameter"], entry["table_offset"]) =
                        (json!(parameter), json!(offset));
                }
                bindings.push(entry);
                continue;
            }
            parameters = json!({ "register": register, "size": self.parameter_bytes() });
            if self.has_ranges {
                (parameters["space"], parameters["indexed"]) =
                    (json!(space), json!(self.indexes_parameters));
            }
            if let Some((parameter, _)) = place {
                parameters["root_parameter"] = json!(parameter);
            }
            for (parameter, bytes) in &self.parameters {
                parameters[parameter.name()] =
                    json!({ "offset": bytes.start, "size": bytes.len() });
            }
        }
        let inputs = Vec::from_iter(self.inputs.iter().map(VertexInput::to_json));
        let mut map = json!({ "version": 1, "bindings": bindings, "parameters": parameters, "inputs": inputs });
        if let Some(stream_output) = &self.stream_output {
            map["stream_output"] = stream_output.to_json();
        }
        if let Some(root_signature) = &self.root_signature {
            map["root_signature"] = root_signature.to_json();
        }
        format!("{map:#}\n")
    }
}

/// Whether a lowered module reads its push constants at an offset that is known only at run time.
pub fn indexes_push_constants(module: &Module) -> bool {
    instructions(module).any(|inst| {
        module.byte_address(inst).is_some_and(|address| address.index.is_some())
            && module.types.storage_class(module[inst].ty) == Some(StorageClass::PushConstant)
    })
}

/// Gives each binding the slot that the user chose or shifted it to, or else the lowest that is
/// free, in the order of their origins. `registers` gives the slots that a letter has.
pub fn assign_slots(
    bindings: &mut [&mut Binding],
    chosen: &BindingMap,
    shifts: &[Shift],
    registers: impl Fn(char) -> Range<u32>,
) -> Result<(), Error> {
    lapidary_ir::sort_by_key(bindings, |it| (it.origin, it.kind));
    let slots = chosen.assign(&register_uses(bindings, shifts), registers)?;
    bindings.iter_mut().zip(slots).for_each(|(binding, slot)| binding.slot = slot);
    Ok(())
}

/// What each binding asks of the registers that the user chose.
pub(crate) fn register_uses<'a>(
    bindings: &'a [&mut Binding],
    shifts: &[Shift],
) -> Vec<RegisterUse<'a>> {
    let mut uses = Vec::new();
    for binding in bindings {
        let mut register = RegisterUse::new(binding.origin, binding.kind.letter(), &binding.name);
        // One shader may only fetch from a combined image and sampler that another samples.
        register.other_classes = match binding.kind {
            Kind::Texture => "s",
            Kind::Sampler | Kind::ComparisonSampler => REGISTER_CLASSES,
            _ => "",
        };
        register.number = shifts::register(shifts, register.origin, register.class);
        uses.push(register);
    }
    uses
}
