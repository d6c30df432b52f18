//! Handles, by which instructions name descriptors.

use lapidary_analysis::descriptors::{Descriptor, is_handle};
use lapidary_analysis::interface::Resource;
use lapidary_backend::Error;
use lapidary_direct3d::refusals;
use lapidary_direct3d::views::{self, View};
use lapidary_ir::{Image, Module, Op, Value};

use super::ray_queries::is_scene;
use super::{Result, Selector};
use crate::llvm::{Binary, Space, Ty, TypeKind, Val};
use crate::ops::Dx;

/// A typed `t` or `u`.
#[derive(Clone, Copy)]
pub struct Texture {
    pub handle: Val,
    pub view: View,
    pub image: Image,
    /// Its provisional number.
    pub number: usize,
}

/// A descriptor that has been traced from where it is used.
pub struct Traced<'a> {
    pub resource: &'a Resource,
    descriptor: Descriptor,
    is_non_uniform: bool,
}

/// Whether a handle, or anything on the way to it, is marked as differing between invocations.
fn is_non_uniform(module: &Module, value: Value) -> bool {
    let leads_on =
        module[value].op != Op::Global && (is_handle(module, value) || is_scene(module, value));
    module.is_non_uniform(value)
        || leads_on && module.operands(value).iter().any(|&it| is_non_uniform(module, it))
}

impl<'a> Selector<'a> {
    /// The descriptor that `inst` reaches through `operand`, by way of `trace`.
    pub fn trace(
        &self,
        inst: Value,
        operand: Value,
        trace: impl FnOnce(&Module, Value) -> Result<Descriptor, Value>,
    ) -> Result<Traced<'a>> {
        let module = self.module;
        let descriptor =
            trace(module, operand).map_err(|value| refusals::pointer(module, value))?;
        let resource = self.interface.resource(descriptor.variable);
        let resource = resource.ok_or_else(|| Error::lacks("resources without a binding"))?;
        let is_non_uniform = !descriptor.indices.is_empty()
            && (module.is_non_uniform(inst)
                || is_non_uniform(module, operand)
                || self.phase.discards.strays(self.origin));
        Ok(Traced { resource, descriptor, is_non_uniform })
    }

    /// The handle of a descriptor whose range has this provisional number.
    pub fn handle(&mut self, number: usize, traced: &Traced) -> Result<Val> {
        let (module, mut index) = (self.module, self.b.int(0));
        let mut ty = module.pointee(traced.descriptor.variable).expect("it is a variable");
        for &step in &traced.descriptor.indices {
            let len = module.member_count(ty).unwrap_or(0);
            let (start, step) = (self.b.affine(index, len, 0), self.word(step)?);
            index = self.b.binary(Binary::Add, start, step);
            ty = module.types.member(ty, 0).expect("it is an array");
        }
        Ok(match self.b.bits(index) {
            // The validator takes a range of one register for no array.
            _ if traced.resource.count == Some(1) => self.fixed_handle(number, 0),
            // An index out of range is undefined behaviour, which the validator may refuse.
            Some(index) => {
                let is_in_range = index < traced.resource.count.map_or(1 << 31, u64::from);
                self.fixed_handle(number, if is_in_range { index as u32 } else { 0 })
            }
            None => self.create_handle(number, index, traced.is_non_uniform),
        })
    }

    pub fn fixed_handle(&mut self, number: usize, element: u32) -> Val {
        if let Some(&handle) = self.phase.handles.get(&(number, element)) {
            return handle;
        }
        let index = self.b.int(element);
        let handle = self.in_prologue(|s| s.create_handle(number, index, false));
        *self.phase.handles.entry((number, element)).or_insert(handle)
    }

    /// The index counts from the start of the range, until that has its registers.
    fn create_handle(&mut self, number: usize, index: Val, is_non_uniform: bool) -> Val {
        let b = &mut self.b;
        let bytes = b.types.intern(TypeKind::Pointer(Ty::I8, Space::Private));
        let (ty, class) =
            (b.dx_struct("Handle", &[bytes]), self.registers.all[number].binding.kind.class());
        let arguments = [b.byte(class), b.int(number as u32), index, b.boolean(is_non_uniform)];
        b.call(Dx::CreateHandle, Ty::VOID, ty, &arguments)
    }

    pub fn sampler(&mut self, inst: Value, handle: Value, compares: bool) -> Result<Val> {
        let traced = self.trace(inst, handle, Descriptor::of_sampler)?;
        let number = self.registers.sampler((traced.resource, None), compares)?;
        self.handle(number, &traced)
    }

    /// The view of an image, or of a pointer to one.
    pub fn texture_of(&mut self, inst: Value, handle: Value) -> Result<Texture> {
        let (module, traced) = (self.module, self.trace(inst, handle, Descriptor::of_image)?);
        let ty = traced.resource.ty;
        let image = module.types.image(ty).ok_or_else(|| refusals::ty(module, ty))?;
        let (number, view) = self.registers.image((traced.resource, None), &image)?;
        let texel = match self.ty(image.texel)? {
            Ty::I64 => (Ty::I64, 1),
            Ty::F64 => return Err(Error::lacks("images of doubles")),
            ty => (ty.as_word(), if views::is_one_word(&image) { 1 } else { 4 }),
        };
        // Variables that share a binding may disagree, but a format that is known holds for all.
        let known = self.texels.entry(number).or_insert(texel);
        if known.0 != texel.0 {
            return Err(Error::lacks("texels of both 32 and 64 bits in one image"));
        }
        known.1 = known.1.min(texel.1);
        Ok(Texture { handle: self.handle(number, &traced)?, view, image, number })
    }
}
