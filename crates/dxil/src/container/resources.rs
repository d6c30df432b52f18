//! The numbers by which metadata, handles and the pipeline's state describe a range of registers.

use lapidary_direct3d::bindings::Kind;
use lapidary_direct3d::resources::BoundResource;
use lapidary_direct3d::views::{Channel, Dimension};

use crate::llvm::Ty;

/// A range of registers that the code uses.
pub struct Resource {
    pub bound: BoundResource,
    /// Its provisional number.
    pub number: usize,
    /// The scalar, and how many of those, in a texel of a typed view.
    pub texel: Option<(Ty, u32)>,
    pub has_wide_atomics: bool,
}

impl Resource {
    pub fn class(&self) -> u8 {
        self.bound.binding.kind.class()
    }

    /// Its last register.
    pub fn last(&self) -> u32 {
        let binding = &self.bound.binding;
        binding.count.checked_sub(1).map_or(u32::MAX, |it| binding.slot + it)
    }

    /// `DXIL::ResourceKind`
    pub(super) fn shape(&self) -> u32 {
        match (self.bound.view, self.bound.binding.kind) {
            (Some((Dimension::Buffer, _)), _) => 10,
            (Some((Dimension::Raw, _)), _) => 11,
            // The textures come in the same order as in shader model 5.
            (Some((texture, _)), _) => texture as u32 - 1,
            (_, Kind::ConstantBuffer) => 13,
            (_, Kind::AccelerationStructure) => 16,
            _ => 14,
        }
    }

    /// `DXIL::ComponentType`, of a typed view.
    pub(super) fn component(&self) -> Option<u32> {
        match self.bound.view?.1 {
            // A texel of 64 bits is two unsigned words, whatever its own sign.
            Channel::Sint if matches!(self.texel, Some((Ty::I64, _))) => Some(5),
            Channel::Sint => Some(4),
            Channel::Uint => Some(5),
            Channel::Float => Some(9),
            Channel::Snorm => Some(13),
            Channel::Unorm => Some(14),
            Channel::Mixed => None,
        }
    }

    /// The words that a handle is annotated with.
    pub fn properties(&self) -> [u32; 2] {
        let kind = self.bound.binding.kind;
        let is_unordered = kind.letter() == 'u';
        let flags = [
            (is_unordered, 12),
            (is_unordered && self.bound.is_coherent, 14),
            (kind == Kind::ComparisonSampler, 15),
        ];
        let typed =
            self.component().zip(self.texel).map(|(component, texel)| component | texel.1 << 8);
        [
            flags.iter().fold(self.shape(), |all, it| all | u32::from(it.0) << it.1),
            typed.unwrap_or(self.bound.bytes),
        ]
    }

    /// Its record in the pipeline's state.
    pub(super) fn state(&self) -> [u32; 6] {
        let binding = &self.bound.binding;
        let ty = match binding.kind {
            Kind::ConstantBuffer => 2,
            Kind::Texture => 3,
            Kind::RawBuffer | Kind::AccelerationStructure => 4,
            Kind::RwTexture => 6,
            Kind::RwRawBuffer => 7,
            _ => 1,
        };
        [ty, binding.space, binding.slot, self.last(), self.shape(), self.has_wide_atomics.into()]
    }
}
