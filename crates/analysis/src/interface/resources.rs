//! Descriptors and push constants.

use lapidary_ir::grammar::{Decoration, Dim, Opcode, StorageClass};
use lapidary_ir::{Module, Type, TypeKind, Value};

use super::variables::is_struct_with;

/// A variable that the application fills: a descriptor, an array of those, or the push constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// The variable.
    pub variable: Value,
    /// What it is.
    pub kind: ResourceKind,
    /// Its set and its binding, if it has a binding. The set is 0 where none is declared.
    pub binding: Option<(u32, u32)>,
    /// The type of one descriptor.
    pub ty: Type,
    /// How many descriptors it holds, unless the pipeline or a specialisation constant decides that.
    pub count: Option<u32>,
}

/// Vulkan's types of descriptor, and push constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of `VkDescriptorType`")]
#[non_exhaustive]
pub enum ResourceKind {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    SampledImage,
    CombinedImageSampler,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
    AccelerationStructure,
    PushConstants,
    /// Such as a tensor, or one of OpenGL's plain uniforms.
    Other,
}

/// Every resource of a module, used or not, in the module's order.
pub fn resources(module: &Module) -> impl Iterator<Item = Resource> {
    module.globals.iter().filter_map(|&global| Resource::of(module, global))
}

impl Resource {
    /// Describes a global, if it is a resource.
    pub fn of(module: &Module, variable: Value) -> Option<Self> {
        use StorageClass as S;
        let TypeKind::Pointer { class, pointee: mut ty, .. } = module.types[module[variable].ty]
        else {
            return None;
        };
        let word = |kind| module.annotation_word(module.decorations(variable), kind);
        let binding =
            word(Decoration::Binding).map(|it| (word(Decoration::DescriptorSet).unwrap_or(0), it));
        let is_bound =
            matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer | S::PushConstant);
        if !is_bound && binding.is_none() {
            return None;
        }
        let mut count = Some(1u32);
        while let TypeKind::Array { element, .. } = module.types[ty] {
            count = count.zip(module.member_count(ty)).map(|(a, b)| a.saturating_mul(b));
            ty = element;
        }
        Some(Self { variable, kind: ResourceKind::of(module, class, ty), binding, ty, count })
    }
}

impl ResourceKind {
    fn of(module: &Module, class: StorageClass, ty: Type) -> Self {
        let image = module.types.image(ty).map(|it| (it.dim, it.is_storage()));
        match (module.types[ty], image) {
            _ if class == StorageClass::PushConstant => Self::PushConstants,
            _ if class == StorageClass::StorageBuffer => Self::StorageBuffer,
            _ if is_struct_with(module, ty, Decoration::BufferBlock) => Self::StorageBuffer,
            (TypeKind::Struct(_), _) => Self::UniformBuffer,
            (TypeKind::Sampler, _) => Self::Sampler,
            (_, Some((Dim::SubpassData, _))) => Self::InputAttachment,
            (_, Some((Dim::Buffer, true))) => Self::StorageTexelBuffer,
            (_, Some((Dim::Buffer, false))) => Self::UniformTexelBuffer,
            (TypeKind::SampledImage(_), _) => Self::CombinedImageSampler,
            (_, Some((_, true))) => Self::StorageImage,
            (_, Some(_)) => Self::SampledImage,
            (TypeKind::Opaque { opcode: Opcode::TypeAccelerationStructureKHR, .. }, _) => {
                Self::AccelerationStructure
            }
            _ => Self::Other,
        }
    }

    /// Its name in reflection, such as `storage_buffer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::Sampler => "sampler",
            Self::SampledImage => "sampled_image",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure",
            Self::PushConstants => "push_constants",
            Self::Other => "other",
        }
    }
}
