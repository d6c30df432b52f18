//! Gives each global variable its memory, and describes it in the [`Interface`](crate::Interface).

use std::sync::Arc;

use lapidary_ir::grammar::{AddressingModel, Decoration, StorageClass};
use lapidary_ir::{Annotation, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::program::Preparation;
use super::registers::Cell;
use crate::layout::Unit;
use crate::{Binding, Descriptor, Layout, Parts, Resource, Scalar, Stop, View};

/// A pointer in bytes has the number of its memory above this bit, and its offset below.
pub const MEMORY_SHIFT: u32 = 40;
/// The numbers of the memories. One for each descriptor follows, in the interface's order.
pub const SHARED: usize = 0;
pub const PUSH_CONSTANTS: usize = 1;
pub const PHYSICAL: usize = 2;
pub const DESCRIPTORS: usize = 3;
/// A handle has the number of its image's memory below this bit, and of its sampler's above.
pub const SAMPLER_SHIFT: u32 = 32;

impl Preparation<'_> {
    pub fn declare_variables(&mut self, lists_unused: bool) -> Result<(), Stop> {
        let module = self.program.module;
        self.program.interface.physical = module.header.addressing != AddressingModel::Logical;
        let mut variables: Vec<Value> =
            module.globals.iter().copied().filter(|&it| module[it].op == Op::Global).collect();
        // Entry points may give one binding different types, and then ours counts.
        variables.sort_by_key(|&variable| !self.used[variable]);
        let (mut resources, mut shared) = (Vec::new(), 0);
        let listed: FxHashSet<_> = self.program.entry.interface.iter().copied().collect();
        for variable in variables {
            let TypeKind::Pointer { class, pointee, .. } = module.types[module[variable].ty] else {
                continue;
            };
            let (used, initial) = (self.used[variable], module.operands(variable));
            self.constants(initial)?;
            match class {
                StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::UniformConstant
                    if used || lists_unused =>
                {
                    let resource = self.resource(variable, class, pointee)?;
                    resources.extend(used.then_some((variable, resource.binding)));
                    self.merge(resource);
                }
                StorageClass::PushConstant => {
                    self.point(variable, (PUSH_CONSTANTS as u64) << MEMORY_SHIFT)?;
                    let view = self.view(variable, pointee);
                    self.program.interface.push_constants.get_or_insert(view);
                }
                StorageClass::Input | StorageClass::Output
                    if used || listed.contains(&variable) =>
                {
                    if self.program.unit(class) == Unit::Bytes {
                        self.share(variable, shared, &mut shared)?;
                    } else {
                        self.place_private(variable)?;
                        self.program.private.push(variable);
                    }
                    self.ports(variable, class, pointee)?;
                }
                _ if !used => {}
                StorageClass::Private => {
                    self.place_private(variable)?;
                    self.program.private.push(variable);
                }
                StorageClass::Workgroup => {
                    // Blocks with an explicit layout are all one memory.
                    let aliased = declares(module, pointee, Decoration::Block);
                    self.share(variable, if aliased { 0 } else { shared }, &mut shared)?;
                }
                _ => return Err(Stop::Unmodelled(format!("the storage class {class}"))),
            }
        }
        self.program.interface.resources.sort_by_key(|resource| resource.binding);
        resources.into_iter().try_for_each(|(variable, binding)| self.bind(variable, binding))
    }

    /// Puts a variable at `start` in shared memory, and adds its size to `taken`.
    fn share(&mut self, variable: Value, start: u64, taken: &mut u64) -> Result<(), Stop> {
        self.point(variable, start)?;
        *taken = taken.saturating_add(self.program.pointee(variable).size);
        if *taken >> MEMORY_SHIFT != 0 {
            return Err(Stop::Unmodelled("so much shared memory".into()));
        }
        let initial = self.program.module.operands(variable).first();
        self.program.initialised.extend(initial.map(|_| variable));
        Ok(())
    }

    fn point(&mut self, variable: Value, pointer: u64) -> Result<(), Stop> {
        let reg = self.place(variable, 1)?;
        self.batch.fill(reg, Cell::new(pointer));
        Ok(())
    }

    fn view(&mut self, variable: Value, block: Type) -> View {
        let module = self.program.module;
        let name = module
            .readable(module.names[variable])
            .or_else(|| module.readable(module.type_names[block]))
            .unwrap_or_else(|| match binding(module, variable) {
                Some(binding) => binding.to_string(),
                None => "push".into(),
            });
        View { name, layout: self.layout(block, Unit::Bytes) }
    }

    fn resource(
        &mut self,
        variable: Value,
        class: StorageClass,
        ty: Type,
    ) -> Result<Resource, Stop> {
        let module = self.program.module;
        let (mut element, mut count) = (ty, Some(1u32));
        while let TypeKind::Array { element: inner, .. } = module.types[element] {
            let Parts::Array { len, .. } = self.layout(element, Unit::Cells).parts else { break };
            count = count.zip(len).map(|(count, len)| count.saturating_mul(len as u32));
            element = inner;
        }
        let view = self.view(variable, element);
        let read_only = |decorations: &[Annotation<Decoration>]| {
            decorations.iter().any(|decoration| decoration.kind == Decoration::NonWritable)
        };
        let mut writable = !read_only(module.decorations(variable));
        let descriptor = match (module.types[element], module.types.image(element)) {
            (TypeKind::Struct(id), _) if class != StorageClass::UniformConstant => {
                let storage = class == StorageClass::StorageBuffer
                    || declares(module, element, Decoration::BufferBlock);
                let members = &module.types[id].members;
                writable &= storage && !members.iter().all(|it| read_only(&it.decorations));
                Descriptor::Buffer { storage, views: vec![view.clone()] }
            }
            (kind, Some(ty)) => {
                writable &= ty.is_storage();
                let combined = matches!(kind, TypeKind::SampledImage(_));
                Descriptor::Image { ty, texel: Scalar::of(&module.types, ty.texel), combined }
            }
            (TypeKind::Sampler, _) => Descriptor::Sampler,
            (TypeKind::Opaque { .. }, _) => Descriptor::Other,
            _ if !self.used[variable] => Descriptor::Other,
            _ => return Err(Stop::Unmodelled("a uniform outside a block".into())),
        };
        let (binding, used) = (binding(module, variable), self.used[variable]);
        if used && binding.is_none() {
            return Err(Stop::Unmodelled("a resource without a binding".into()));
        }
        let binding = binding.unwrap_or_default();
        // GLSL's qualifiers of a block end up on its members.
        let members = module.types.struct_def(element).map_or(&[][..], |def| &def.members);
        let marked = |kind| {
            members.iter().filter(|it| it.decorations.iter().any(|it| it.kind == kind)).count()
        };
        let restricted = module.has_decoration(variable, Decoration::Restrict)
            || marked(Decoration::Restrict) > 0;
        let aliased = module.has_decoration(variable, Decoration::Aliased)
            || marked(Decoration::Aliased) == members.len().max(1);
        let name = view.name;
        Ok(Resource { binding, name, count, descriptor, used, writable, restricted, aliased })
    }

    /// Variables with one set and binding are one resource.
    fn merge(&mut self, new: Resource) {
        let resources = &mut self.program.interface.resources;
        let Some(old) = resources.iter_mut().find(|old| old.binding == new.binding) else {
            return resources.push(new);
        };
        if !new.used {
            return;
        }
        old.writable |= new.writable;
        old.restricted |= new.restricted;
        old.aliased &= new.aliased;
        old.count = old.count.zip(new.count).map(|(old, new)| old.max(new));
        match (&mut old.descriptor, new.descriptor) {
            (Descriptor::Buffer { views, .. }, Descriptor::Buffer { views: more, .. }) => {
                views.extend(more);
            }
            (
                Descriptor::Image { combined, .. },
                Descriptor::Image { combined: true, .. } | Descriptor::Sampler,
            ) => {
                *combined = true;
            }
            (old @ Descriptor::Sampler, Descriptor::Image { ty, texel, .. }) => {
                *old = Descriptor::Image { ty, texel, combined: true };
            }
            _ => {}
        }
    }

    /// Points a variable at its buffers, or at cells that hold its handles.
    fn bind(&mut self, variable: Value, binding: Binding) -> Result<(), Stop> {
        let (module, resources) = (self.program.module, &self.program.interface.resources);
        let position = resources.partition_point(|resource| resource.binding < binding);
        let before: usize = resources[..position].iter().map(|it| it.bindings().len()).sum();
        let (first, count) = ((DESCRIPTORS + before) as u64, resources[position].bindings().len());
        let ty = module[variable].ty;
        let (pointer, stride) = match module.types.storage_class(ty) {
            Some(StorageClass::UniformConstant) => {
                let handles = self.allocate(count as u64, 1)?;
                for (cell, memory) in self.batch.cells[handles.span(0)].iter_mut().zip(first..) {
                    *cell = Cell::new(memory << SAMPLER_SHIFT | memory);
                }
                (handles.start.into(), 1)
            }
            _ => (first << MEMORY_SHIFT, 1 << MEMORY_SHIFT),
        };
        self.point(variable, pointer)?;
        if let Parts::Array { element, len, .. } = &self.program.pointee(variable).parts {
            if matches!(element.parts, Parts::Array { .. }) {
                return Err(Stop::Unmodelled("an array of arrays of descriptors".into()));
            }
            let len = len.unwrap_or(u64::MAX).min(count as u64);
            let array = Layout::array(Arc::clone(element), Some(stride), Some(len));
            self.program.pointees[variable] = Some(array);
        }
        Ok(())
    }
}

fn binding(module: &Module, variable: Value) -> Option<Binding> {
    let word = |kind| module.annotation_word(module.decorations(variable), kind);
    let set = word(Decoration::DescriptorSet).unwrap_or(0);
    Some(Binding { set, binding: word(Decoration::Binding)?, element: 0 })
}

fn declares(module: &Module, ty: Type, kind: Decoration) -> bool {
    module.types.struct_def(ty).is_some_and(|def| def.decorations.iter().any(|it| it.kind == kind))
}
