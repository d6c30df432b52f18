//! Interface blocks, and the blocks that buffer references point to.

use lapidary_ir::grammar::{Decoration, StorageClass as S};

use super::declarations::Member;
use super::layout_qualifiers::{Flag, Key};
use super::places::{Storage, Variable};
use super::qualifiers::{Access, Class, Precision, Qualifiers, Site};
use super::scopes::Meaning;
use super::types::{Contents, Layout, Packing, Referent, Struct, StructId, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{self, Declaration, Declarator, Name};
use crate::diagnostic::Diagnostic;
use crate::source::Location;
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

    /// The members of a block of inputs or outputs, with their interpolation and the like.
    pub fn varying_members(&mut self, block: &Block<'a, '_>, class: S) -> Result<Vec<Member<'a>>> {
        let (site, member_site) = match class {
            S::Input => (Site::INPUT_BLOCK, Site::INPUT_MEMBER),
            _ => (Site::OUTPUT_BLOCK, Site::OUTPUT_MEMBER),
        };
        self.check_site(block.qualifiers, site)?;
        self.check_stage_has(class, true, block.name.location)?;
        let mut members = self.block_members(block, member_site, false)?;
        for (field, own, location) in &mut members {
            let inherited = [Decoration::Patch, Decoration::PerPrimitiveEXT];
            own.decorations.extend(inherited.into_iter().filter(|&it| block.qualifiers.has(it)));
            field.decorations.extend(self.varying_decorations(own, class, *location)?);
            own.decorations.extend(&block.qualifiers.decorations);
        }
        Ok(members)
    }

    /// Makes the variable for a block of inputs or outputs. Gives it with the type of one vertex's part.
    /// The members that `order` names are put in that order.
    pub fn add_varying_block(
        &mut self,
        block: &Block<'a, '_>,
        class: S,
        mut members: Vec<Member<'a>>,
        order: &[&str],
    ) -> Result<(lapidary_ir::Value, Variable, Ty)> {
        let (qualifiers, location) = (block.qualifiers, block.name.location);
        let destination = (class == S::Output)
            .then(|| self.capture_members(qualifiers, &mut members, location))
            .transpose()?;
        members.sort_by_key(|member| order.iter().position(|&it| it == member.0.name));
        self.s.entry.modes.is_passthrough |=
            members.iter().any(|it| it.1.has(Decoration::PassthroughNV));
        let def = self.block_struct(block.name, members, Decoration::Block)?;
        let id = self.s.types.structs.push(def);
        let ty = self.instance_type(id, block.instance)?;
        let (ty, one) = self.size_varying(ty, class, qualifiers, location)?;
        let storage = Storage {
            ty,
            class,
            layout: None,
            precision: Precision::None,
            access: qualifiers.access,
        };
        let (global, variable) = self.add_variable(self.instance_name(block), storage, qualifiers);
        for kind in [Decoration::PerVertexKHR, Decoration::PassthroughNV] {
            qualifiers.has(kind).then(|| self.decorate(global, kind, &[]));
        }
        destination.inspect(|&it| self.direct(global, it));
        Ok((global, variable, one))
    }

    pub fn varying_block(&mut self, block: Block<'a, '_>, class: S) -> Result {
        let (mut members, location) = (self.varying_members(&block, class)?, block.name.location);
        let has_own_locations = members.iter().any(|it| it.1.number(Key::Location).is_some());
        let mut next = block.qualifiers.number(Key::Location);
        for (field, own, location) in &mut members {
            // GLSL calls this an error, which glslang does not see in a block.
            if self.lacks_flat(own, class, field.ty) {
                self.warn(*location, "a fragment shader's integers and doubles must be `flat`");
                field.decorations.retain(|it| it.kind != Decoration::NoPerspective);
                field.decorations.push(self.annotation(Decoration::Flat, &[]));
                own.decorations.push(Decoration::Flat);
            }
            self.check_varying_type(own, class, field.ty, *location)?;
            if has_own_locations || own.number(Key::Component).is_some() {
                let condition =
                    "440 es320 ARB_enhanced_layouts EXT_shader_io_blocks OES_shader_io_blocks";
                self.require(condition, *location, "a member's `location`")?;
                let Some(first) = own.number(Key::Location).or(next).filter(|_| has_own_locations)
                else {
                    return fail(*location, "this member needs a location too");
                };
                self.take_locations(own, class, first, field.ty, *location)?;
                field.decorations.push(self.annotation(Decoration::Location, &[first]));
                next = next.and(Some(first + self.location_count(field.ty, class)));
            }
        }
        let (global, variable, one) = self.add_varying_block(&block, class, members, &[])?;
        if !has_own_locations {
            self.locate(global, block.qualifiers, class, one, location)?;
        } else if self.s.types.as_array(one).is_some() {
            return fail(location, "the members of an array of blocks cannot have locations");
        }
        self.name_block(&block, variable)
    }

    /// The struct of a block whose members have offsets.
    pub fn laid_out_struct(
        &mut self,
        block: &Block<'a, '_>,
        layout: Layout,
        decoration: Decoration,
    ) -> Result<Struct<'a>> {
        let is_buffer = block.qualifiers.class == Some(Class::Buffer);
        let lengths = self.s.found.lengths.len();
        let mut members = self.block_members(block, Site::BLOCK_MEMBER, is_buffer)?;
        let ends_open = members
            .last()
            .is_some_and(|it| self.s.types.contents(it.0.ty).contains(Contents::UNSIZED));
        if ends_open
            && self.s.found.lengths.len() > lengths
            && block.qualifiers.class == Some(Class::Uniform)
        {
            self.s.interface.last_members.insert(self.s.found.lengths.len() - 1);
        }
        for member in &mut members {
            self.lay_out_member(member, block.qualifiers, layout)?;
            if is_buffer {
                let decorations = self.memory_decorations(member.0.access);
                member.0.decorations.extend(decorations);
            }
        }
        self.block_struct(block.name, members, decoration)
    }

    /// Takes a member's `offset` and `align`.
    pub fn lay_out_member(
        &mut self,
        member: &mut Member,
        block: &Qualifiers,
        layout: Layout,
    ) -> Result {
        let (field, own, location) = member;
        let (offset, mut align) = (own.number(Key::Offset), own.number(Key::Align).or(block.number(Key::Align)));
        let base = self.extent(field.ty, layout.amended(own)).align;
        let is_misaligned = offset.is_some_and(|it| !it.is_multiple_of(base));
        // Unless a block names its packing, glslang rounds offsets up and ignores `align`. The
        // application's own structs go by what it does.
        let is_strict = block.packing.is_some() || block.flags.contains(Flag::PUSH_CONSTANT)
            || matches!(block.class, Some(Class::ResourceHeap | Class::SamplerHeap));
        if align.is_some_and(|it| !it.is_power_of_two()) {
            return fail(*location, "`align` must be a power of two");
        } else if is_misaligned && is_strict {
            return fail(*location, format!("its offset must be a multiple of {base}"));
        } else if is_misaligned {
            self.warn(*location, format!("its offset is rounded up to a multiple of {base}"));
        }
        if align.take_if(|_| !is_strict).is_some_and(|it| it > base) {
            self.warn(*location, "`align` is ignored unless the block names a layout such as `std140`");
        }
        field.offset = offset.map(|it| it.checked_next_multiple_of(base).unwrap_or(u32::MAX));
        field.align = align;
        Ok(())
    }

    pub fn check_overlaps(&mut self, id: StructId, layout: Layout, location: Location) -> Result {
        let mut spans = Vec::new();
        for (index, &start) in self.placement(id, layout).offsets.iter().enumerate() {
            let field = &self.s.types.structs[id].fields[index];
            let is_row_major = field.is_row_major.unwrap_or(layout.is_row_major);
            let Some(name) = field.declared else { continue };
            let (ty, is_open) = (field.ty, self.is_open(field.ty));
            let size = self.extent(ty, Layout { is_row_major, ..layout }).size;
            let end = start.saturating_add(size);
            if end == u32::MAX {
                return fail(location, "this block comes to 4 GiB");
            }
            spans.push((start, if is_open { u32::MAX } else { end }, name.location));
        }
        spans.sort_by_key(|it| it.0);
        match spans.windows(2).find(|pair| pair[0].1 > pair[1].0) {
            Some(pair) => fail(pair[1].2, "this member starts before another one ends"),
            None => Ok(()),
        }
    }

    pub fn is_open(&self, ty: Ty) -> bool {
        self.s.types.as_array(ty).is_some_and(|it| self.assumed_length(it.1).is_none())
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
        for decoration in
            self.memory_decorations(qualifiers.access)
        {
            self.b.module.decorate(global, decoration);
        }
        if matches!(storage.class, S::Uniform | S::StorageBuffer) {
            let resource =
                if is_buffer { Resource::StorageBuffer } else { Resource::UniformBuffer };
            self.bind(global, qualifiers, Some(resource), ty, location)?;
        } else if ty != storage.ty || self.s.types.structs[id].fields.iter().any(|it| self.is_open(it.ty)) {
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

    /// The size of a block, unless it is open or undefined.
    pub fn block_size(&mut self, id: StructId, layout: Layout) -> Option<u32> {
        let def = &self.s.types.structs[id];
        let last = def.fields.last().filter(|_| !def.contents.contains(Contents::UNSIZED))?;
        let (ty, is_row_major) = (last.ty, last.is_row_major.unwrap_or(layout.is_row_major));
        let start = *self.placement(id, layout).offsets.last()?;
        Some(start.saturating_add(self.extent(ty, Layout { is_row_major, ..layout }).size))
    }
}
