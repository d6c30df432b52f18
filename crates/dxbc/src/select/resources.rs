//! The `cb`, `t`, `u` and `s` registers of descriptors. An instruction can name only a fixed one.

use lapidary_analysis::descriptors::{self, Descriptor};
use lapidary_backend::Error;
use lapidary_direct3d::bindings::Parameter;
use lapidary_direct3d::resources::ResourceElement;
use lapidary_direct3d::views;
use lapidary_ir::Value;

use super::{Result, Selector, refusals};
use crate::machine::{File, Lanes, Operand, Register, limits};

/// A typed `t` or `u`.
#[derive(Clone, Copy)]
pub struct View {
    pub register: Register,
    pub shape: views::View,
    /// Whether a texel is known to be one channel of 32 bits.
    pub is_one_word: bool,
}

impl View {
    pub fn read(self) -> Operand {
        self.register.with(Lanes::XYZW)
    }
}

impl<'a> Selector<'a> {
    /// An index that picks a descriptor for `inst` at run time, and how many it picks from.
    pub fn dynamic_index(&self, inst: Value) -> Result<Option<(Value, u32)>> {
        let module = self.module;
        // A handle is traced from where it is used.
        if descriptors::is_handle(module, inst) {
            return Ok(None);
        }
        let found = descriptors::dynamic_index(module, inst, |index| self.assumed(index).is_some());
        let Some((index, array)) = found else { return Ok(None) };
        match module.member_count(array) {
            Some(count @ ..=limits::TEXTURES) => Ok(Some((index, count))),
            Some(_) => Err(Error::lacks(format!("more than {} `t` registers", limits::TEXTURES))),
            None => Err(Error::lacks("unbounded arrays of descriptors")),
        }
    }

    fn assumed(&self, index: Value) -> Option<u32> {
        self.assumed.iter().find(|it| it.0 == index).map(|it| it.1)
    }

    /// The resource that a handle or a pointer was traced to.
    fn resource(&self, traced: Result<Descriptor, Value>) -> Result<ResourceElement<'a>> {
        let module = self.module;
        let descriptor = traced.map_err(|value| refusals::pointer(module, value))?;
        let number_of = |index| module.bits(index).map(|it| it as u32).or(self.assumed(index));
        let element = descriptor.element(module, number_of);
        let element = element.ok_or_else(|| refusals::pointer(module, descriptor.variable))?;
        let resource = self.interface.resource(descriptor.variable);
        let resource = resource.ok_or_else(|| Error::lacks("resources without a binding"))?;
        Ok((resource, (!descriptor.indices.is_empty()).then_some(element)))
    }

    fn register(&self, number: usize) -> Register {
        File::of(self.registers.all[number].binding.kind).at(number as u32)
    }

    pub fn sampler(&mut self, handle: Value, compares: bool) -> Result<Register> {
        let sampler = self.resource(Descriptor::of_sampler(self.module, handle))?;
        self.registers.sampler(sampler, compares).map(|it| self.register(it))
    }

    /// The view of an image, or of a pointer to one.
    pub fn view(&mut self, handle: Value) -> Result<View> {
        let module = self.module;
        let element @ (resource, _) = self.resource(Descriptor::of_image(module, handle))?;
        let image =
            module.types.image(resource.ty).ok_or_else(|| refusals::ty(module, resource.ty))?;
        if self.word_count(image.texel)? != 1 {
            return Err(Error::lacks("images whose channels are not of 32 bits"));
        }
        let (number, shape) = self.registers.image(element, &image)?;
        Ok(View { register: self.register(number), shape, is_one_word: views::is_one_word(&image) })
    }

    /// The `cb`, `t`, `u` or `g` that a byte address lies in.
    pub fn buffer(&mut self, pointer: Value) -> Result<Register> {
        if let Some(&shared) = self.storage.get(&pointer) {
            return Ok(shared);
        }
        let buffer = self.resource(Descriptor::at(self.module, pointer))?;
        self.registers.buffer(buffer).map(|it| self.register(it))
    }

    /// The element of a `cb` that holds `parameter` in these lanes.
    pub fn parameter(
        &mut self,
        parameter: Parameter,
        lanes: std::ops::Range<u32>,
    ) -> Result<Register> {
        let (number, index) = self.registers.parameter(parameter, lanes)?;
        Ok(Register { index, ..self.register(number) })
    }
}
