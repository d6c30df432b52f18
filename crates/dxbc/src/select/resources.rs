//! Traces handles and buffers to their descriptors, and decides which kind of register each gets.

use lapidary_ir::grammar::{Decoration, Dim, ImageFormat, MemoryAccess, StorageClass};
use lapidary_ir::{Effect, Holds, Image, Module, Op, TexFlags, TexOperand, Type, TypeKind, Value};
use lapidary_passes::lower::{Layouts, Packing, Size};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Selector, Step, refusals};
use crate::container::reflection::Field;
use crate::machine::{Channel, Dimension, File, Lanes, Operand, Register, limits};
use crate::{Binding, Error, Kind, Origin, Parameter, describe};

/// A register that the application fills. Its slot is not chosen yet.
pub struct Resource {
    pub binding: Binding,
    pub view: Option<(Dimension, Channel)>,
    pub is_coherent: bool,
    /// What a constant buffer holds, and its size.
    pub fields: Vec<Field>,
    pub bytes: u32,
}

/// A typed `t` or `u`.
#[derive(Clone, Copy)]
pub struct View {
    pub register: Register,
    pub dimension: Dimension,
    pub channel: Channel,
    /// Whether a texel is known to be one channel of 32 bits.
    pub is_one_word: bool,
}

impl View {
    pub fn read(self) -> Operand {
        self.register.with(Lanes::XYZW)
    }
}

/// How the body uses its variables.
#[derive(Default)]
pub struct Survey {
    written: FxHashSet<Value>,
    read: FxHashSet<Value>,
    /// Those through which it must see, or show, what other groups do.
    coherent: FxHashSet<Value>,
}

impl Survey {
    pub fn new(module: &Module, body: &[Value]) -> Self {
        let mut survey = Self::default();
        for &inst in body {
            let (op, operands, tex) = (module[inst].op, module.operands(inst), module.tex(inst));
            if !matches!(op.effect(), Effect::Read | Effect::Write)
                || op == Op::Local
                || operands.is_empty()
            {
                continue;
            }
            let variable = root(module, tex.map_or(operands[0], |tex| tex.image));
            if op.effect() == Effect::Write { &mut survey.written } else { &mut survey.read }
                .insert(variable);
            survey.read.extend((op == Op::CopyMemory).then(|| root(module, operands[1])));
            let watched = MemoryAccess::Volatile.0
                | MemoryAccess::MakePointerAvailable.0
                | MemoryAccess::MakePointerVisible.0;
            let is_watched = match tex {
                Some(tex) => {
                    tex.flags.contains(TexFlags::VOLATILE)
                        || tex[TexOperand::Available].or(tex[TexOperand::Visible]).is_some()
                }
                None => {
                    matches!(op, Op::Load | Op::Store)
                        && operands
                            .iter()
                            .find_map(|&it| module.word(it))
                            .is_some_and(|it| it & watched != 0)
                }
            };
            if is_watched
                || matches!(op, Op::Load | Op::Store | Op::ImageRead | Op::ImageWrite)
                    && is_declared_coherent(module, variable)
            {
                survey.coherent.insert(variable);
            }
        }
        survey
    }

    pub fn is_written(&self, variable: Value) -> bool {
        self.written.contains(&variable)
    }

    /// Whether there is any `u` for a fence to order.
    pub fn has_unordered(&self, module: &Module) -> bool {
        self.written
            .iter()
            .chain(&self.coherent)
            .any(|&it| set_and_binding(module, it)[1].is_some())
    }

    pub fn is_read(&self, variable: Value) -> bool {
        self.read.contains(&variable)
    }
}

/// The variable that a pointer or a handle comes from.
fn root(module: &Module, mut value: Value) -> Value {
    use Op::*;
    while let (Access | Offset | TexelPointer | Load | Copy | Combine | ImageOf, &[from, ..]) =
        (module[value].op, module.operands(value))
    {
        value = from;
    }
    value
}

fn is_declared_coherent(module: &Module, variable: Value) -> bool {
    let Some(ty) = module.pointee(variable) else { return false };
    let members =
        module.types.struct_def(element_type(module, ty)).into_iter().flat_map(|def| &def.members);
    let mut all =
        members.flat_map(|member| &member.decorations).chain(module.decorations(variable));
    all.any(|it| matches!(it.kind, Decoration::Coherent | Decoration::Volatile))
}

/// The type within any arrays.
fn element_type(module: &Module, ty: Type) -> Type {
    if let TypeKind::Array { element, .. } = module.types[ty] {
        element_type(module, element)
    } else {
        ty
    }
}

fn set_and_binding(module: &Module, variable: Value) -> [Option<u32>; 2] {
    [Decoration::DescriptorSet, Decoration::Binding]
        .map(|kind| module.annotation_word(module.decorations(variable), kind))
}

/// One descriptor, and the variable through which it is reached.
struct Descriptor {
    variable: Value,
    origin: Origin,
    ty: Type,
    is_element: bool,
}

impl Selector<'_> {
    /// An index that picks a descriptor for `inst` at run time, and how many it picks from. The
    /// machine can only name one.
    pub fn open_index(&self, inst: Value) -> Step<Option<(Value, u32)>> {
        let module = self.module;
        if refusals::is_handle(module, inst) {
            return Ok(None);
        }
        let mut due = SmallVec::<[Value; 8]>::from_slice(module.operands(inst));
        while let Some(value) = due.pop() {
            use StorageClass as S;
            if !refusals::is_handle(module, value) {
                continue;
            }
            let (operands, class) =
                (module.operands(value), module.types.storage_class(module[value].ty));
            due.extend_from_slice(operands);
            if module[value].op != Op::Access
                || !matches!(class, Some(S::UniformConstant | S::Uniform | S::StorageBuffer))
            {
                continue;
            }
            let is_open = |&index: &Value| {
                module.bits(index).is_none() && self.assumed.iter().all(|it| it.0 != index)
            };
            let Some(position) = operands[1..].iter().position(is_open) else { continue };
            let array = module
                .accessed_type(operands[0], &operands[1..][..position])
                .expect("the body verifies");
            // Anything but an array of descriptors is refused when it is reached.
            if module.types.holds(array).contains(Holds::HANDLE)
                || module.types.struct_def(element_type(module, array)).is_some()
            {
                return match module.member_count(array) {
                    Some(count @ ..=limits::TEXTURES) => Ok(Some((operands[1 + position], count))),
                    Some(_) => {
                        Err(Error::lacks(format!("more than {} `t` registers", limits::TEXTURES)))
                    }
                    None => Err(Error::lacks("unbounded arrays of descriptors")),
                };
            }
        }
        Ok(None)
    }

    fn descriptor(&self, pointer: Value) -> Step<Descriptor> {
        let (module, (variable, indices)) = (self.module, self.path(pointer)?);
        let (mut ty, mut element) = (module.pointee(variable).expect("it is a variable"), 0u32);
        for &index in &indices {
            let assumed = self.assumed.iter().find(|it| it.0 == index).map(|it| it.1.into());
            let (TypeKind::Array { element: inner, .. }, Some(index)) =
                (module.types[ty], module.bits(index).or(assumed))
            else {
                return Err(refusals::pointer(module, pointer));
            };
            element = element
                .saturating_mul(module.member_count(ty).unwrap_or(0))
                .saturating_add(index as u32);
            ty = inner;
        }
        let origin = match set_and_binding(module, variable) {
            _ if module[variable].op == Op::Local => {
                return Err(refusals::pointer(module, pointer));
            }
            [set, Some(binding)] => Origin::Descriptor { set: set.unwrap_or(0), binding, element },
            _ if module.types.storage_class(module[variable].ty)
                == Some(StorageClass::PushConstant) =>
            {
                Origin::Parameters
            }
            _ => return Err(Error::lacks("resources without a binding")),
        };
        Ok(Descriptor { variable, origin, ty, is_element: !indices.is_empty() })
    }

    /// The descriptor of an image, or of the sampler that it is combined with.
    fn handle(&self, handle: Value, wants_sampler: bool) -> Step<Descriptor> {
        let (module, operands) = (self.module, self.module.operands(handle));
        match module[handle].op {
            Op::Combine => self.handle(operands[usize::from(wants_sampler)], wants_sampler),
            Op::ImageOf | Op::Copy => self.handle(operands[0], wants_sampler),
            Op::Load => self.descriptor(operands[0]),
            Op::Global | Op::Access => self.descriptor(handle),
            _ => Err(refusals::pointer(module, handle)),
        }
    }

    /// Whether a descriptor needs a `u`, and whether that is coherent. Variables of one binding
    /// are one memory.
    fn is_unordered(&self, variable: Value) -> (bool, bool) {
        let place = set_and_binding(self.module, variable);
        let any = |set: &FxHashSet<Value>| {
            set.iter().any(|&it| set_and_binding(self.module, it) == place)
        };
        let is_coherent = any(&self.survey.coherent);
        (is_coherent || any(&self.survey.written), is_coherent)
    }

    /// The register for one way of binding a descriptor.
    fn register(
        &mut self,
        origin: Origin,
        kind: Kind,
        view: Option<(Dimension, Channel)>,
        name: impl FnOnce() -> String,
    ) -> Register {
        let resources = &mut self.shader.resources;
        let known = resources
            .iter()
            .position(|it| (it.binding.origin, it.binding.kind, it.view) == (origin, kind, view));
        let number = known.unwrap_or_else(|| {
            let mut name = name();
            if resources.iter().any(|it| it.binding.name == name) {
                name += &format!("_{}", resources.len());
            }
            let binding = Binding { origin, kind, slot: 0, name };
            resources.push(Resource {
                binding,
                view,
                is_coherent: false,
                fields: Vec::new(),
                bytes: 0,
            });
            resources.len() - 1
        });
        kind.file().at(number as u32)
    }

    fn bind(
        &mut self,
        descriptor: &Descriptor,
        kind: Kind,
        view: Option<(Dimension, Channel)>,
    ) -> Register {
        let (module, &Descriptor { variable, origin, ty, is_element }) = (self.module, descriptor);
        self.register(origin, kind, view, || {
            let Origin::Descriptor { set, binding, element } = origin else {
                return "parameters".into();
            };
            let name =
                module.readable(module.names[variable]).or(module.readable(module.type_names[ty]));
            let mut name = name.unwrap_or_else(|| format!("set{set}_binding{binding}"));
            if kind.file() == File::Sampler && module.types.image(ty).is_some() {
                name += "_sampler";
            }
            if is_element { format!("{name}[{element}]") } else { name }
        })
    }

    fn bind_view(
        &mut self,
        descriptor: &Descriptor,
        kinds: [Kind; 2],
        view: (Dimension, Channel),
    ) -> Register {
        let (is_unordered, is_coherent) = self.is_unordered(descriptor.variable);
        let register = self.bind(descriptor, kinds[usize::from(is_unordered)], Some(view));
        self.shader.resources[register.number as usize].is_coherent = is_coherent;
        register
    }

    pub fn sampler(&mut self, handle: Value, compares: bool) -> Step<Register> {
        let descriptor = self.handle(handle, true)?;
        Ok(self.bind(
            &descriptor,
            if compares { Kind::ComparisonSampler } else { Kind::Sampler },
            None,
        ))
    }

    /// The view of an image, or of a pointer to one.
    pub fn view(&mut self, handle: Value) -> Step<View> {
        let descriptor = self.handle(handle, false)?;
        let image = self
            .module
            .types
            .image(descriptor.ty)
            .ok_or_else(|| refusals::ty(self.module, descriptor.ty))?;
        if self.word_count(image.texel)? != 1 {
            return Err(Error::lacks("images whose channels are not of 32 bits"));
        }
        let (dimension, channel) = (dimension(&image)?, channel(self.module, &image));
        let kinds =
            [Kind::Texture, if image.sampled == 1 { Kind::Texture } else { Kind::RwTexture }];
        let register = self.bind_view(&descriptor, kinds, (dimension, channel));
        if register.file == File::Uav && dimension.is_multisampled() {
            return Err(Error::lacks("multisampled storage images"));
        }
        let is_one_word =
            matches!(image.format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
        Ok(View { register, dimension, channel, is_one_word })
    }

    /// The `cb`, `t`, `u` or `g` that a byte address lies in.
    pub fn buffer(&mut self, pointer: Value) -> Step<Register> {
        if let Some(&shared) = self.homes.get(&pointer) {
            return Ok(shared);
        }
        let (module, descriptor) = (self.module, self.descriptor(pointer)?);
        let decorations =
            module.types.struct_def(descriptor.ty).into_iter().flat_map(|def| &def.decorations);
        let is_storage = module.types.storage_class(module[pointer].ty)
            == Some(StorageClass::StorageBuffer)
            || decorations.into_iter().any(|it| it.kind == Decoration::BufferBlock);
        if is_storage {
            return Ok(self.bind_view(
                &descriptor,
                [Kind::RawBuffer, Kind::RwRawBuffer],
                (Dimension::Raw, Channel::Mixed),
            ));
        }
        let register = self.bind(&descriptor, Kind::ConstantBuffer, None);
        if self.described.insert((descriptor.variable, register.number)) {
            let (fields, bytes) = self.block(descriptor.variable, descriptor.ty)?;
            let resource = &mut self.shader.resources[register.number as usize];
            if descriptor.origin == Origin::Parameters {
                self.shader.parameters.push((Parameter::PushConstants, 0..bytes));
                resource.fields.splice(..0, fields);
            } else if bytes > resource.bytes {
                resource.fields = fields;
            }
            resource.bytes = resource.bytes.max(bytes.next_multiple_of(16));
        }
        Ok(register)
    }

    /// The fields and the size of a uniform buffer or of the push constants.
    fn block(&self, variable: Value, ty: Type) -> Step<(Vec<Field>, u32)> {
        let is_pushed = self.module.types.storage_class(self.module[variable].ty)
            == Some(StorageClass::PushConstant);
        let layout = Layouts::new(if is_pushed { Packing::Std430 } else { Packing::Std140 })
            .of(self.module, ty);
        match layout.as_deref().map(|layout| (layout, layout.size)) {
            Ok((layout, Size::Fixed(bytes @ ..=describe::MAX_BYTES))) => {
                Ok((describe::fields(self.module, layout, bytes), bytes))
            }
            _ => Err(Error::lacks("uniform buffers of more than 64 KiB")),
        }
    }

    /// The element of the buffer of parameters that follows the push constants. It holds
    /// `parameter` in these lanes.
    pub fn parameter(
        &mut self,
        parameter: Parameter,
        lanes: std::ops::Range<u32>,
    ) -> Step<Register> {
        let module = self.module;
        let is_pushed = |&&it: &&Value| {
            self.uses[it] > 0
                && module.types.storage_class(module[it].ty) == Some(StorageClass::PushConstant)
        };
        let pushed =
            module.globals.iter().find(is_pushed).and_then(|&it| Some((it, module.pointee(it)?)));
        let index = pushed
            .map(|(variable, ty)| self.block(variable, ty))
            .transpose()?
            .map_or(0, |it| it.1.div_ceil(16));
        let bytes = 16 * index + 4 * lanes.start..16 * index + 4 * lanes.end;
        let register =
            self.register(Origin::Parameters, Kind::ConstantBuffer, None, || "parameters".into());
        if self.shader.parameters.iter().all(|it| it.0 != parameter) {
            let resource = &mut self.shader.resources[register.number as usize];
            resource.fields.push(describe::words(parameter.name(), bytes.clone()));
            resource.bytes = 16 * index + 16;
            self.shader.parameters.push((parameter, bytes));
        }
        Ok(Register { index, ..register })
    }
}

fn dimension(image: &Image) -> Step<Dimension> {
    use Dimension::*;
    let shapes = match (image.dim, image.multisampled) {
        (Dim::Buffer, _) => [Buffer; 2],
        (Dim::Dim1D, _) => [Texture1D, Texture1DArray],
        (Dim::Dim2D | Dim::SubpassData, false) => [Texture2D, Texture2DArray],
        (Dim::Dim2D | Dim::SubpassData, true) => [Texture2DMs, Texture2DMsArray],
        (Dim::Dim3D, _) => [Texture3D; 2],
        // Faces are layers to all but a sampler.
        (Dim::Cube, _) if image.sampled == 2 => [Texture2DArray; 2],
        (Dim::Cube, _) => [Cube, CubeArray],
        (dim, _) => return Err(Error::lacks(format!("images of dimension {dim}"))),
    };
    Ok(shapes[usize::from(image.arrayed)])
}

/// A `u` must say whether its format is normalised.
fn channel(module: &Module, image: &Image) -> Channel {
    use ImageFormat as F;
    match (module.types[image.texel], image.format) {
        (TypeKind::Int { signed: true, .. }, _) => Channel::Sint,
        (TypeKind::Int { .. }, _) => Channel::Uint,
        (_, F::Rgba8 | F::Rg8 | F::R8 | F::Rgba16 | F::Rg16 | F::R16 | F::Rgb10A2) => {
            Channel::Unorm
        }
        (
            _,
            F::Rgba8Snorm | F::Rg8Snorm | F::R8Snorm | F::Rgba16Snorm | F::Rg16Snorm | F::R16Snorm,
        ) => Channel::Snorm,
        _ => Channel::Float,
    }
}
