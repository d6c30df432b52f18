//! Traces an image, a sampler or a buffer back to its descriptor.
//!
//! Where tracing fails, the error is the value at which it stopped: a parameter, a select or the like.

use lapidary_ir::grammar::{Capability, Decoration, Dim, StorageClass};
use lapidary_ir::{Holds, Module, Op, Type, TypeKind, Value};
use smallvec::SmallVec;

use crate::addresses::address;
use crate::interface::innermost;

/// A global variable, or one element of an array of descriptors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The variable.
    pub variable: Value,
    /// An index for each dimension of the array. They need not be constants.
    pub indices: SmallVec<[Value; 4]>,
}

impl Descriptor {
    /// The descriptor that a pointer points to, such as the buffer of a byte address.
    pub fn at(module: &Module, pointer: Value) -> Result<Self, Value> {
        let (variable, indices) = address(module, pointer);
        let mut ty = module.pointee(variable).filter(|_| module[variable].op == Op::Global);
        ty.ok_or(variable)?;
        for _ in &indices {
            let Some(TypeKind::Array { element, .. }) = ty.map(|ty| module.types[ty]) else {
                return Err(pointer);
            };
            ty = Some(element);
        }
        Ok(Self { variable, indices })
    }

    /// The descriptor of an image, of a sampled image's image, or of a pointer to either.
    pub fn of_image(module: &Module, handle: Value) -> Result<Self, Value> {
        Self::of_handle(module, handle, 0)
    }

    /// The descriptor of a sampled image's sampler. For a combined one, that is also the image's.
    pub fn of_sampler(module: &Module, handle: Value) -> Result<Self, Value> {
        Self::of_handle(module, handle, 1)
    }

    /// `half` is the operand of a `combine` to follow.
    fn of_handle(module: &Module, mut handle: Value, half: usize) -> Result<Self, Value> {
        loop {
            let operands = module.operands(handle);
            handle = match module[handle].op {
                Op::Combine => operands[half],
                Op::ImageOf | Op::Copy => operands[0],
                Op::Load => return Self::at(module, operands[0]),
                _ => return Self::at(module, handle),
            };
        }
    }

    /// Its place in the flattened array, if `number_of` knows every index.
    pub fn element(
        &self,
        module: &Module,
        number_of: impl Fn(Value) -> Option<u32>,
    ) -> Option<u32> {
        let (mut ty, mut element) = (module.pointee(self.variable)?, 0u32);
        for &index in &self.indices {
            let len = module.member_count(ty).unwrap_or(0);
            element = element.saturating_mul(len).saturating_add(number_of(index)?);
            ty = module.types.member(ty, 0)?;
        }
        Some(element)
    }
}

/// What lets invocations choose different descriptors of this variable, if it holds descriptors that
/// need a capability for that.
pub fn non_uniform_capability(module: &Module, variable: Value) -> Option<&'static Capability> {
    use Capability as C;
    let (types, element) = (&module.types, innermost(module, module.pointee(variable)?));
    let mut decorations = types.struct_def(element).into_iter().flat_map(|def| &def.decorations);
    let is_block = decorations.any(|it| it.kind == Decoration::Block);
    let image = types.image(element).map(|it| (it.dim, it.is_storage()));
    Some(match (image, types.storage_class(module[variable].ty)?) {
        (Some((Dim::SubpassData, _)), _) => &C::InputAttachmentArrayNonUniformIndexing,
        (Some((Dim::Buffer, true)), _) => &C::StorageTexelBufferArrayNonUniformIndexing,
        (Some((Dim::Buffer, false)), _) => &C::UniformTexelBufferArrayNonUniformIndexing,
        (Some((_, true)), _) => &C::StorageImageArrayNonUniformIndexing,
        (Some(_), _) => &C::SampledImageArrayNonUniformIndexing,
        _ if types[element] == TypeKind::Sampler => &C::SampledImageArrayNonUniformIndexing,
        (_, StorageClass::Uniform) if is_block => &C::UniformBufferArrayNonUniformIndexing,
        (_, StorageClass::Uniform | StorageClass::StorageBuffer) => {
            &C::StorageBufferArrayNonUniformIndexing
        }
        _ => return None,
    })
}

/// Whether a value is, or holds, a pointer, an image or a sampler.
pub fn is_handle(module: &Module, value: Value) -> bool {
    let holds = module.types.holds(module[value].ty);
    holds.contains(Holds::HANDLE) && !holds.contains(Holds::OPAQUE)
}

/// An index by which an instruction picks one of its descriptors at run time, and the type of the
/// array that it picks from. Constants, and the indices that `is_known` accepts, do not count.
pub fn dynamic_index(
    module: &Module,
    inst: Value,
    is_known: impl Fn(Value) -> bool,
) -> Option<(Value, Type)> {
    use StorageClass as S;
    let mut pending = SmallVec::<[Value; 8]>::from_slice(module.operands(inst));
    while let Some(value) = pending.pop() {
        if !is_handle(module, value) {
            continue;
        }
        pending.extend_from_slice(module.operands(value));
        let (
            Op::Access,
            &[base, ref indices @ ..],
            Some(S::UniformConstant | S::Uniform | S::StorageBuffer),
        ) = (
            module[value].op,
            module.operands(value),
            module.types.storage_class(module[value].ty),
        )
        else {
            continue;
        };
        let is_dynamic = |&index: &Value| module.bits(index).is_none() && !is_known(index);
        let Some(position) = indices.iter().position(is_dynamic) else { continue };
        let array = module.accessed_type(base, &indices[..position])?;
        if module.types.holds(array).contains(Holds::HANDLE)
            || module.types.struct_def(innermost(module, array)).is_some()
        {
            return Some((indices[position], array));
        }
    }
    None
}
