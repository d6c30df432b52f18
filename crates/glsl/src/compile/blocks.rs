//! Interface blocks, and the blocks that buffer references point to.

use lapidary_ir::grammar::{Decoration, StorageClass as S};

use super::layout_qualifiers::{Flag, Key};
use super::places::{Storage, Variable};
use super::qualifiers::{Access, Class, Precision, Qualifiers, Site};
use super::scopes::Meaning;
use super::structs::Member;
use super::types::{Contents, Layout, Packing, Referent, Struct, StructId, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{self, Declaration, Declarator, Name};
use crate::diagnostic::Diagnostic;
use crate::target::Resource;

/// A block as the shader wrote it.
pub struct Block<'a, 'q> {
    pub qualifiers: &'q Qualifiers,
    pub name: Name,
    pub members: &'a [ast::Variables],
    pub instance: Option<&'q Declarator>,
}

impl<'a> Compiler<'a, '_> {
    pub fn block(&mut self, block: Block<'a, '_>) -> Result {
        let Block { qualifiers, name, .. } = block;
        let has = |flag| qualifiers.flags.contains(flag);
        let is_built_in = self.text(name).starts_with("gl_");
        let block_names = &mut self.s.interface.block_names;
        if !has(Flag::BUFFER_REFERENCE)
            && !has(Flag::BUFFER_TYPE)
            && let Some(earlier) = block_names.insert((name.symbol, qualifiers.class), name)
        {
            let error = Diagnostic::error(name.location, "this block is declared twice");
            return Err(error.with_note(earlier.location, "it was declared here"));
        }
        match qualifiers.class {
            _ if is_built_in => self.redeclare_built_in_block(block),
            Some(Class::In) => self.varying_block(block, S::Input),
            Some(Class::Out) => self.varying_block(block, S::Output),
            Some(Class::Buffer) if has(Flag::BUFFER_REFERENCE) => self.reference_block(block),
            Some(Class::Uniform | Class::Buffer) => self.resource_block(block),
            Some(Class::ResourceHeap | Class::SamplerHeap) => self.heap_block(block),
            Some(Class::Other(class)) => self.shared_block(block, class),
            _ => fail(name.location, "a block needs a storage qualifier, such as `uniform`"),
        }
    }

    /// A block's name is good for nothing in the shader, and yet nothing global may have it.
    pub fn check_block_names(&self) -> Result {
        let names = self.s.interface.block_names.values();
        let taken = names.filter(|it| self.s.scopes.declared(it.symbol).is_some());
        taken.min_by_key(|it| it.location.0).map_or(Ok(()), |&name| {
            fail(name.location, format!("`{}` names a block and something else", self.text(name)))
        })
    }

    /// The class of a `buffer`. As in glslang, any buffer reference in the shader selects the newer.
    pub fn buffer_class(&mut self) -> S {
        let is_reference = |qualifiers: &[ast::Qualifier]| {
            let words = qualifiers.iter().flat_map(|it| &it.arguments);
            words
                .filter_map(|it| self.as_name(it.value))
                .any(|it| self.text(it) == "buffer_reference")
        };
        let has_references = || {
            self.s.unit.items.iter().any(|item| match &item.declaration {
                Declaration::Block { qualifiers, members, .. } => {
                    is_reference(qualifiers)
                        || members.iter().any(|it| is_reference(&it.qualifiers))
                }
                Declaration::Qualifiers(qualifiers, _) => is_reference(qualifiers),
                _ => false,
            })
        };
        let is_new = self.s.target.version >= (1, 3)
            || self.s.interface.wants_storage_buffer
            || self.s.interface.has_references.unwrap_or_else(has_references);
        self.s.interface.has_references = Some(is_new);
        if is_new { S::StorageBuffer } else { S::Uniform }
    }

    /// The members of a block, checked against `site`, with all lengths but a last one that may stay open.
    pub fn block_members(
        &mut self,
        block: &Block<'a, '_>,
        site: Site,
        may_end_open: bool,
    ) -> Result<Vec<Member<'a>>> {
        let mut members = self.fields(block.members)?;
        let (count, is_heap) = (members.len(), site.contains(Site::HEAP_MEMBER));
        for (index, (field, own, location)) in members.iter_mut().enumerate() {
            self.check_site(own, site | self.site_of(field.ty))?;
            self.check_storable(block.qualifiers, field.ty, *location)?;
            if own.class.is_some() && own.class != block.qualifiers.class && !is_heap {
                return fail(
                    *location,
                    "a member cannot have another storage qualifier than its block",
                );
            } else if self.s.types.contents(field.ty).contains(Contents::OPAQUE) && !is_heap {
                return fail(*location, "a block's member cannot be opaque");
            } else if field.name.starts_with("gl_")
                && !self.text(block.name).starts_with("gl_")
                && !self.declares_built_in(own)
            {
                return fail(*location, format!("the name `{}` is reserved", field.name));
            } else if may_end_open && index + 1 == count {
                self.check_inner_lengths(field.ty, *location)?;
            } else {
                field.ty = self.sized(field.ty, *location)?;
            }
            field.access |= block.qualifiers.access;
        }
        Ok(members)
    }

    pub fn block_struct(
        &mut self,
        name: Name,
        members: Vec<Member<'a>>,
        decoration: Decoration,
    ) -> Result<Struct<'a>> {
        let (fields, decoration) = (members.into_iter().map(|it| it.0).collect(), Some(decoration));
        let def = Struct { name: self.text(name), fields, decoration, ..Struct::default() };
        self.completed(def, name.location)
    }

    /// The type of a block's variable.
    pub fn instance_type(&mut self, id: StructId, instance: Option<&Declarator>) -> Result<Ty> {
        let one = Ty::Struct(id);
        instance.map_or(Ok(one), |it| self.arrays(one, &it.dimensions, Some(it.name)))
    }

    pub fn instance_name(&self, block: &Block) -> &'a str {
        block.instance.map_or("", |it| self.text(it.name))
    }

    /// Declares a block's instance, or else each of its members.
    pub fn name_block(&mut self, block: &Block, variable: Variable) -> Result {
        if let Some(instance) = block.instance {
            return self.declare(instance.name, Meaning::Variable(variable));
        }
        let names = block.members.iter().flat_map(|it| &it.declarators);
        (0..).zip(names).try_for_each(|(index, it)| {
            self.declare(it.name, Meaning::Variable(Variable { member: Some(index), ..variable }))
        })
    }

    /// A `uniform` or a `buffer` block.
    fn resource_block(&mut self, block: Block<'a, '_>) -> Result {
        let (qualifiers, location, defaults) =
            (block.qualifiers, block.name.location, &self.s.defaults);
        let (is_buffer, has) =
            (qualifiers.class == Some(Class::Buffer), |flag| qualifiers.flags.intersects(flag));
        let (uniform, buffer) = (defaults.uniform, defaults.buffer);
        let is_in_heap = has(Flag::DESCRIPTOR_HEAP | Flag::BUFFER_TYPE);
        let (class, site, default) = match is_buffer {
            false if has(Flag::PUSH_CONSTANT) => (
                S::PushConstant,
                Site::PUSH_CONSTANT_BLOCK,
                Layout { packing: Packing::Std430, ..uniform },
            ),
            false => (S::Uniform, Site::UNIFORM_BLOCK, uniform),
            true if has(Flag::SHADER_RECORD) => {
                (S::ShaderRecordBufferKHR, Site::SHADER_RECORD_BLOCK, buffer)
            }
            true if is_in_heap => (S::StorageBuffer, Site::BUFFER_BLOCK, buffer),
            true => (self.buffer_class(), Site::BUFFER_BLOCK, buffer),
        };
        self.check_site(qualifiers, site)?;
        self.check_is_first(class, location)?;
        let layout = default.amended(qualifiers);
        if site == Site::UNIFORM_BLOCK && layout.packing == Packing::Std430 {
            self.require("EXT_scalar_block_layout", location, "`std430` on a uniform block")?;
        }
        let decoration = if is_buffer && class == S::Uniform {
            Decoration::BufferBlock
        } else {
            Decoration::Block
        };
        let def = self.laid_out_struct(&block, layout, decoration)?;
        let id = self.s.types.structs.push(def);
        self.check_overlaps(id, layout, location)?;
        let mut access = qualifiers.access;
        access.set(
            Access::READ_ONLY,
            access.contains(Access::READ_ONLY) || site != Site::BUFFER_BLOCK,
        );
        let storage = Storage {
            ty: Ty::Struct(id),
            class,
            layout: Some(layout),
            precision: Precision::None,
            access,
        };
        if is_in_heap {
            self.heap_buffer(&block, id, storage)
        } else {
            self.add_resource_block(&block, id, storage)
        }
    }

    pub fn add_resource_block(&mut self, block: &Block, id: StructId, storage: Storage) -> Result {
        let (qualifiers, location) = (block.qualifiers, block.name.location);
        let is_buffer = qualifiers.class == Some(Class::Buffer);
        let ty = self.instance_type(id, block.instance).and_then(|ty| self.sized(ty, location))?;
        let (global, variable) =
            self.add_variable(self.instance_name(block), Storage { ty, ..storage }, qualifiers);

        if matches!(storage.class, S::Uniform | S::StorageBuffer) {
            for decoration in self.memory_decorations(qualifiers.access) {
                self.b.module.decorate(global, decoration);
            }
            let resource =
                if is_buffer { Resource::StorageBuffer } else { Resource::UniformBuffer };
            self.bind(global, qualifiers, Some(resource), ty, location)?;
        } else if ty != storage.ty
            || self.s.types.structs[id].fields.iter().any(|it| self.is_open(it.ty))
        {
            return fail(location, "such a block cannot be an array, or end in one with no length");
        }
        self.name_block(block, variable)
    }

    /// A block of shared memory, or a payload.
    fn shared_block(&mut self, block: Block<'a, '_>, class: S) -> Result {
        let (qualifiers, location) = (block.qualifiers, block.name.location);
        let layout = (class == S::Workgroup).then(|| self.s.defaults.shared.amended(qualifiers));
        let def = if let Some(layout) = layout {
            self.require("EXT_shared_memory_block", location, "a block of shared memory")?;
            self.require_spirv((1, 4), location, "a block of shared memory")?;
            self.check_site(qualifiers, Site::SHARED_BLOCK)?;
            self.laid_out_struct(&block, layout, Decoration::Block)?
        } else if matches!(class, S::TaskPayloadWorkgroupEXT | S::TileImageEXT) {
            return fail(location, "a block cannot have this storage qualifier");
        } else {
            self.check_site(qualifiers, Self::site_of_class(class))?;
            let members = self.block_members(&block, Site::STRUCT_MEMBER, false)?;
            self.block_struct(block.name, members, Decoration::Block)?
        };
        let id = self.s.types.structs.push(def);
        layout.map_or(Ok(()), |layout| self.check_overlaps(id, layout, location))?;
        let ty = self.instance_type(id, block.instance).and_then(|ty| self.sized(ty, location))?;
        let storage =
            Storage { ty, class, layout, precision: Precision::None, access: qualifiers.access };
        let (global, variable) = self.add_variable(self.instance_name(&block), storage, qualifiers);
        if layout.is_some() {
            if ty != Ty::Struct(id) {
                return fail(location, "a block of shared memory cannot be an array");
            }
            // All such blocks start at the same address.
            self.s.interface.shared_blocks.push(global);
            if let &[first, .., last] = &self.s.interface.shared_blocks[..] {
                [first, last]
                    .into_iter()
                    .for_each(|it| self.decorate_once(it, Decoration::Aliased, &[]));
            }
        }
        let variable = self.finish_shared(global, variable, qualifiers, location)?;
        self.name_block(&block, variable)
    }

    /// The block of a buffer reference, which is declared here unless it has been.
    pub fn referent(&mut self, name: Name) -> Result<StructId> {
        if let Some((Meaning::Type(Ty::Reference(id)), _)) =
            self.s.scopes.in_this_scope(name.symbol)
            && self.s.types.structs[id].fields.is_empty()
        {
            return Ok(id);
        }
        let id = self.new_referent(name);
        self.declare(name, Meaning::Type(Ty::Reference(id))).map(|()| id)
    }

    pub fn new_referent(&mut self, name: Name) -> StructId {
        let (ir, layout) = (self.b.module.types.declare_struct(), self.s.defaults.buffer);
        let referent = Some(Referent { ir, layout, align: 16, access: Access::empty() });
        let decoration = Some(Decoration::Block);
        let def = Struct { name: self.text(name), referent, decoration, ..Struct::default() };
        let id = self.s.types.structs.push(def);
        // It may never get its members.
        self.define_struct(ir, id, None);
        id
    }

    pub fn define_referent(&mut self, id: StructId, block: &Block<'a, '_>) -> Result<Layout> {
        let (qualifiers, location) = (block.qualifiers, block.name.location);
        let layout = self.s.defaults.buffer.amended(qualifiers);
        let align = qualifiers.number(Key::ReferenceAlign).unwrap_or(16);
        if !align.is_power_of_two() {
            return fail(location, "`buffer_reference_align` must be a power of two");
        }
        let def = self.laid_out_struct(block, layout, Decoration::Block)?;
        let ir = self.s.types.structs[id].referent.expect("a reference has one").ir;
        let referent = Some(Referent { ir, layout, align, access: qualifiers.access });
        self.s.types.structs[id] = Struct { referent, ..def };
        self.check_overlaps(id, layout, location)?;
        self.define_struct(ir, id, Some(layout));
        Ok(layout)
    }

    pub fn reference_block(&mut self, block: Block<'a, '_>) -> Result {
        self.check_site(block.qualifiers, Site::REFERENCE_BLOCK | Site::BUFFER_BLOCK)?;
        let id = self.referent(block.name)?;
        let layout = Some(self.define_referent(id, &block)?);
        if block.instance.is_none() {
            return Ok(());
        }
        // An instance is an ordinary buffer of the same layout, which need not have a binding.
        let mut qualifiers = block.qualifiers.clone();
        if !self.s.target.assignment.bindings {
            qualifiers.numbers.push((Key::Binding, 0));
        }
        let (ty, class, access) = (Ty::Struct(id), S::StorageBuffer, qualifiers.access);
        let storage = Storage { ty, class, layout, precision: Precision::None, access };
        self.add_resource_block(&Block { qualifiers: &qualifiers, ..block }, id, storage)
    }
}
