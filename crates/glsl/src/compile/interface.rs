//! Declares what a shader shares: its inputs, outputs, resources and blocks.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Annotation, Flags, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::constants::Phase;
use super::places::{Root, Storage, Variable};
use super::qualifiers::{Access, Class, Key, Precision, Qualifiers};
use super::scopes::Meaning;
use super::types::{
    Contents, Field, ImageKind, Layout, Length, Packing, Referent, Struct, StructId, Ty,
};
use super::{Compiler, Result, fail};
use crate::ast::{self, Declarator, Name};
use crate::source::Location;
use crate::target::Stage;

/// The arrays whose lengths a stage's layout gives.
#[derive(Clone, Copy)]
pub enum PerVertex {
    Inputs,
    Outputs,
    Primitives,
}

/// The length of a tessellation shader's inputs, `gl_MaxPatchVertices`.
const PATCH_VERTICES: u32 = 32;

#[derive(Default)]
pub struct Interface {
    pub wants_storage_buffer: bool,
    pub is_all_invariant: bool,
    /// The variables that have yet to get a location or a binding, with how many each takes.
    pub unplaced: Vec<(Value, Decoration, u32)>,
    /// The locations that are taken, of inputs and of outputs, each with its component and index.
    pub taken: FxHashSet<(StorageClass, u32, u32, u32)>,
    /// The members of built-in blocks that the code names.
    pub used: FxHashSet<String>,
    /// The block of `gl_Position`, in a stage that has one output vertex.
    pub vertex: Option<Variable>,
    /// The members of built-in blocks that are invariant, by their structs.
    pub invariant: Vec<(Type, u32)>,
    has_push_constants: bool,
}

impl Interface {
    pub fn note_use(&mut self, member: &str) {
        if !self.used.contains(member) {
            self.used.insert(member.into());
        }
    }
}

impl<'a> Compiler<'a, '_> {
    pub fn add_global(&mut self, class: StorageClass, pointee: Type, name: &str) -> Value {
        let module = &mut *self.b.module;
        let ty = module.types.pointer(class, pointee);
        let global = module.add(Op::Global, ty, &[]);
        module.names[global] = Some(module.text(name.as_bytes()));
        module.globals.push(global);
        global
    }

    pub fn decorate(&mut self, value: Value, kind: Decoration, words: &[u32]) {
        let annotation = self.annotation(kind, words);
        self.b.module.decorate(value, annotation);
    }

    pub fn is_descriptor(&self, ty: Ty) -> bool {
        ty.is_opaque()
            || matches!(ty, Ty::Struct(id) if self.s.types.structs[id].decoration.is_some())
    }

    fn storage_class(
        &mut self,
        qualifiers: &Qualifiers,
        is_block: bool,
        location: Location,
    ) -> Result<StorageClass> {
        use StorageClass as S;
        let stage = self.s.features.stage;
        let class = match qualifiers.class {
            Some(Class::Uniform) if qualifiers.is_push_constant && is_block => {
                if std::mem::replace(&mut self.s.interface.has_push_constants, true) {
                    return fail(location, "a shader may have one block of push constants");
                }
                S::PushConstant
            }
            Some(Class::Buffer) if qualifiers.is_shader_record && is_block => {
                S::ShaderRecordBufferKHR
            }
            _ if qualifiers.is_push_constant
                || qualifiers.is_shader_record
                || qualifiers.is_reference =>
            {
                return fail(location, "this layout is for another kind of block");
            }
            Some(Class::In)
                if self.s.features.allows("+vert +tesc +tese +geom +frag")
                    && !(is_block && stage == Stage::Vertex) =>
            {
                S::Input
            }
            Some(Class::Out)
                if self.s.features.allows("+vert +tesc +tese +geom +frag +mesh")
                    && !(is_block && stage == Stage::Fragment) =>
            {
                S::Output
            }
            Some(Class::Uniform) if is_block => S::Uniform,
            Some(Class::Uniform) => S::UniformConstant,
            Some(Class::Buffer)
                if is_block
                    && (self.s.target.version >= (1, 3)
                        || self.s.interface.wants_storage_buffer) =>
            {
                S::StorageBuffer
            }
            Some(Class::Buffer) if is_block => S::Uniform,
            Some(Class::Shared) => S::Workgroup,
            Some(Class::TaskPayload) => S::TaskPayloadWorkgroupEXT,
            Some(Class::RayPayload) => S::RayPayloadKHR,
            Some(Class::IncomingRayPayload) => S::IncomingRayPayloadKHR,
            Some(Class::HitAttribute) => S::HitAttributeKHR,
            Some(Class::CallableData) => S::CallableDataKHR,
            Some(Class::IncomingCallableData) => S::IncomingCallableDataKHR,
            _ => return fail(location, "this stage cannot have such a variable or block"),
        };
        let is_varying = matches!(class, S::Input | S::Output);
        let is_interpolated = is_varying
            && !matches!((stage, class), (Stage::Vertex, S::Input) | (Stage::Fragment, S::Output));
        let fits = |&it: &Decoration| {
            if it == Decoration::Invariant { is_varying } else { is_interpolated }
        };
        if qualifiers.is_const
            || !qualifiers.decorations.iter().all(fits)
            || !qualifiers.modes.is_empty()
        {
            return fail(location, "one of these qualifiers does not suit this variable or block");
        }
        Ok(class)
    }

    /// Which layout gives the outermost length of an input or an output, if one does.
    fn per_vertex(&self, class: StorageClass, qualifiers: &Qualifiers) -> Option<PerVertex> {
        match (self.s.features.stage, class) {
            _ if qualifiers.has(Decoration::Patch) => None,
            (
                Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry,
                StorageClass::Input,
            ) => Some(PerVertex::Inputs),
            (Stage::Fragment, StorageClass::Input) => {
                qualifiers.has(Decoration::PerVertexKHR).then_some(PerVertex::Inputs)
            }
            (Stage::Mesh, StorageClass::Output) if qualifiers.has(Decoration::PerPrimitiveEXT) => {
                Some(PerVertex::Primitives)
            }
            (Stage::TessellationControl | Stage::Mesh, StorageClass::Output) => {
                Some(PerVertex::Outputs)
            }
            _ => None,
        }
    }

    /// An array with an element for each vertex or primitive.
    pub fn arrayed(&mut self, element: Ty, which: PerVertex) -> Ty {
        let length = match (self.s.features.stage, which) {
            (Stage::TessellationControl | Stage::TessellationEvaluation, PerVertex::Inputs) => {
                Some(PATCH_VERTICES)
            }
            (Stage::Fragment, _) => Some(3),
            _ => self.s.found.per_vertex[which as usize]
                .or(self.s.assumed.per_vertex[which as usize]),
        };
        // If the shader never gives it, that is the error.
        self.s.has_guessed |= length.is_none();
        self.s.types.array(element, Length::Fixed(length.unwrap_or(PATCH_VERTICES).max(1)))
    }

    /// The type with all its lengths, and that of one vertex's part of it.
    fn size_arrays(
        &mut self,
        ty: Ty,
        class: StorageClass,
        qualifiers: &Qualifiers,
        location: Location,
    ) -> Result<(Ty, Ty)> {
        let (whole, one) = match (self.per_vertex(class, qualifiers), self.s.types.as_array(ty)) {
            (None, _) => (self.sized_by_indices(ty), ty),
            (Some(_), None) => {
                return fail(
                    location,
                    "in this stage it must be an array, with an element for each vertex or primitive",
                );
            }
            (Some(which), Some((element, length))) => {
                let whole = self.arrayed(element, which);
                if length != Length::Open
                    && whole != ty
                    && self.s.features.stage == Stage::Geometry
                    && !self.s.has_guessed
                {
                    return fail(location, "this length does not fit the shader's layout");
                }
                (if length == Length::Open { whole } else { ty }, element)
            }
        };
        let inner =
            std::iter::successors(self.s.types.as_array(whole), |it| self.s.types.as_array(it.0))
                .skip(1);
        if inner.into_iter().any(|it| it.1 == Length::Open) {
            return fail(location, "only the outermost length of an array can be left out");
        }
        Ok((whole, one))
    }

    pub fn interface_variable(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Ty,
        precision: Precision,
        declarator: &Declarator,
    ) -> Result {
        let (name, location) = (declarator.name, declarator.name.location);
        let class = self.storage_class(qualifiers, false, location)?;
        let ty = self.with_format(ty, qualifiers, location)?;
        let innermost = self.s.types.innermost(ty);
        if (class == StorageClass::UniformConstant) != innermost.is_opaque()
            || innermost.is_local_handle()
            || (!innermost.is_opaque() && self.s.types.contents(ty).contains(Contents::OPAQUE))
        {
            return fail(
                location,
                "in Vulkan an opaque type must be a uniform by itself, and any other uniform must be in a block",
            );
        }
        let initial = declarator.initialiser.map(|id| self.initialiser(ty, id)).transpose()?;
        if initial.is_some_and(|it| {
            class != StorageClass::Workgroup
                || it.phase != Phase::Constant
                || self.b.module[it.value].op != Op::Zero
        }) {
            return fail(location, "this variable cannot have an initial value");
        }
        let (ty, one) = self.size_arrays(ty, class, qualifiers, location)?;
        let ir = self.ir_type(ty);
        let global = self.add_global(class, ir, self.text(name));
        self.b.module.set_operands(global, initial.map(|it| it.value).as_slice());
        self.b.module[global].flags.set(Flags::RELAXED, precision == Precision::Relaxed);
        let mut decorations = self.varying_decorations(qualifiers, class, one, location)?;
        if matches!(innermost, Ty::Image(image) if image.kind == ImageKind::Storage) {
            decorations.extend(self.memory_decorations(qualifiers.access));
        }
        match (
            matches!(innermost, Ty::Image(image) if image.kind == ImageKind::Subpass),
            qualifiers.number(Key::InputAttachment),
        ) {
            (true, Some(index)) => {
                decorations.push(self.annotation(Decoration::InputAttachmentIndex, &[index]))
            }
            (false, None) => {}
            _ => {
                return fail(
                    location,
                    "a subpass input needs `input_attachment_index`, and nothing else may have one",
                );
            }
        }
        decorations.into_iter().for_each(|it| self.b.module.decorate(global, it));
        self.place(global, qualifiers, class, one, location)?;
        let mut access = qualifiers.access;
        access.set(
            Access::READ_ONLY,
            access.contains(Access::READ_ONLY)
                || (class == StorageClass::HitAttributeKHR
                    && self.s.features.stage != Stage::Intersection),
        );
        let storage = Storage { ty, class, layout: None, precision, access };
        self.declare(
            name,
            Meaning::Variable(Variable { root: Root::Pointer(global), storage, member: None }),
        )
    }

    /// Checks the type of an input, an output or a member of one, and gives its interpolation and the like.
    fn varying_decorations(
        &mut self,
        qualifiers: &Qualifiers,
        class: StorageClass,
        ty: Ty,
        location: Location,
    ) -> Result<Vec<Annotation<Decoration>>> {
        let (contents, stage) = (self.s.types.contents(ty), self.s.features.stage);
        let innermost = self.s.types.innermost(ty);
        let is_flat = qualifiers.has(Decoration::Flat) || qualifiers.has(Decoration::PerVertexKHR);
        let cause = match (class, stage) {
            (StorageClass::Input | StorageClass::Output, _)
                if contents.contains(Contents::BOOL) =>
            {
                "an input or an output cannot hold a `bool`"
            }
            (StorageClass::Input, Stage::Fragment)
                if contents.intersects(Contents::FLAT | Contents::REFERENCE) && !is_flat =>
            {
                "a fragment shader's integers and doubles must be `flat`"
            }
            (StorageClass::Input, Stage::Vertex) if matches!(innermost, Ty::Struct(_)) => {
                "a vertex shader's input cannot be a struct"
            }
            (StorageClass::Output, Stage::Fragment)
                if innermost
                    .numeric()
                    .is_none_or(|it| it.is_matrix() || it.scalar.bytes() == 8) =>
            {
                "a fragment shader's output must be a scalar or a vector of at most 32 bits, or an array of those"
            }
            _ => "",
        };
        if !cause.is_empty() {
            return fail(location, cause);
        }
        let mut kinds = qualifiers.decorations.clone();
        kinds.extend(
            (self.s.interface.is_all_invariant && class == StorageClass::Output)
                .then_some(Decoration::Invariant),
        );
        kinds.sort_unstable_by_key(|it| it.0);
        kinds.dedup();
        let mut decorations =
            Vec::from_iter(kinds.into_iter().map(|kind| self.annotation(kind, &[])));
        decorations.extend(
            qualifiers
                .number(Key::Component)
                .map(|it| self.annotation(Decoration::Component, &[it])),
        );
        Ok(decorations)
    }

    /// How many locations a type takes.
    fn locations(&self, ty: Ty) -> u32 {
        match ty {
            Ty::Numeric(it) => {
                u32::from(it.columns) * (it.scalar.bytes() * u32::from(it.rows)).div_ceil(16)
            }
            Ty::Array(id) => {
                let (element, length) = self.s.types.arrays[id];
                self.assumed_length(length).unwrap_or(1).saturating_mul(self.locations(element))
            }
            Ty::Struct(id) => self.s.types.structs[id]
                .fields
                .iter()
                .fold(0, |sum, it| self.locations(it.ty).saturating_add(sum)),
            _ => 1,
        }
    }

    /// Notes the locations that an input or an output takes, and fails if another has any of them.
    fn take_locations(
        &mut self,
        qualifiers: &Qualifiers,
        class: StorageClass,
        first: u32,
        ty: Ty,
        location: Location,
    ) -> Result {
        let (start, index) = (
            qualifiers.number(Key::Component).unwrap_or(0),
            qualifiers.number(Key::Index).unwrap_or(0),
        );
        let words = self
            .s
            .types
            .innermost(ty)
            .numeric()
            .map_or(4, |it| (u32::from(it.rows) * it.scalar.bytes().div_ceil(4)).min(4));
        let count = self.locations(ty);
        if start.saturating_add(words) > 4 || first.saturating_add(count) > crate::limits::LOCATIONS
        {
            return fail(location, "this does not fit its location and component");
        }
        let mut cells = (first..first + count).flat_map(|at| {
            (start..start + words).map(move |component| (class, at, component, index))
        });
        if cells.all(|cell| self.s.interface.taken.insert(cell)) {
            Ok(())
        } else {
            fail(location, "its location is taken already")
        }
    }

    /// Gives a variable its location or its binding, or notes that it is to get one.
    fn place(
        &mut self,
        global: Value,
        qualifiers: &Qualifiers,
        class: StorageClass,
        ty: Ty,
        location: Location,
    ) -> Result {
        use StorageClass as S;
        let is_resource = matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer);
        if !is_resource && qualifiers.number(Key::Binding).or(qualifiers.number(Key::Set)).is_some()
        {
            return fail(location, "only a resource has a set or a binding");
        }
        let (kind, key, may_assign, what) = match class {
            _ if is_resource => {
                self.decorate(
                    global,
                    Decoration::DescriptorSet,
                    &[qualifiers.number(Key::Set).unwrap_or(0)],
                );
                (Decoration::Binding, Key::Binding, self.s.target.assignment.bindings, "binding")
            }
            S::Input | S::Output => (
                Decoration::Location,
                Key::Location,
                self.s.target.assignment.locations,
                "location",
            ),
            S::RayPayloadKHR
            | S::IncomingRayPayloadKHR
            | S::CallableDataKHR
            | S::IncomingCallableDataKHR => {
                qualifiers
                    .number(Key::Location)
                    .inspect(|&it| self.decorate(global, Decoration::Location, &[it]));
                return Ok(());
            }
            _ => return Ok(()),
        };
        qualifiers
            .number(Key::Index)
            .inspect(|&it| self.decorate(global, Decoration::Index, &[it]));
        let stream = qualifiers
            .number(Key::Stream)
            .or(self.s.defaults.stream)
            .filter(|&it| it > 0 && class == S::Output);
        stream.inspect(|&it| self.decorate(global, Decoration::Stream, &[it]));
        match qualifiers.number(key) {
            Some(number) if is_resource => self.decorate(global, kind, &[number]),
            Some(number) => {
                self.take_locations(qualifiers, class, number, ty, location)?;
                self.decorate(global, kind, &[number]);
            }
            None if may_assign => self.s.interface.unplaced.push((
                global,
                kind,
                if is_resource { 1 } else { self.locations(ty).min(crate::limits::LOCATIONS) },
            )),
            None => return fail(location, format!("this needs `layout({what} = N)`")),
        }
        Ok(())
    }

    pub fn make_invariant(&mut self, variable: Variable, name: Name) -> Result {
        match (variable.root, variable.member, variable.storage.class) {
            (Root::Pointer(global), None, StorageClass::Output | StorageClass::Input) => {
                self.b.module.retain_decorations(global, |it| it != Decoration::Invariant);
                self.decorate(global, Decoration::Invariant, &[]);
            }
            (_, Some(member), StorageClass::Output | StorageClass::Input) => {
                let block = self.ir_type(variable.storage.ty);
                self.s.interface.invariant.push((block, member));
            }
            _ => return fail(name.location, "only an output can be invariant"),
        }
        Ok(())
    }

    /// The block of a buffer reference, which is declared here unless it has been.
    pub fn referent(&mut self, name: Name) -> Result<StructId> {
        if let Some((Meaning::Type(Ty::Reference(id)), _)) =
            self.s.scopes.in_this_scope(name.symbol)
            && self.s.types.structs[id].fields.is_empty()
        {
            return Ok(id);
        }
        let referent = Referent {
            ir: self.b.module.types.declare_struct(),
            layout: self.s.defaults.buffer,
            align: 16,
            access: Access::empty(),
        };
        let def = Struct { name: self.text(name), referent: Some(referent), ..Struct::default() };
        let id = self.s.types.structs.push(def);
        self.declare(name, Meaning::Type(Ty::Reference(id))).map(|()| id)
    }

    /// The size of a block, unless it is open or undefined.
    pub fn block_size(&mut self, id: StructId, layout: Layout) -> Option<u32> {
        let def = &self.s.types.structs[id];
        let last = def.fields.last().filter(|_| !def.contents.contains(Contents::UNSIZED))?;
        let (ty, is_row_major) = (last.ty, last.is_row_major.unwrap_or(layout.is_row_major));
        Some(
            self.placement(id, layout)
                .offsets
                .last()?
                .saturating_add(self.extent(ty, Layout { is_row_major, ..layout }).size),
        )
    }

    pub fn block(
        &mut self,
        list: &[ast::Qualifier],
        name: Name,
        members: &'a [ast::Variables],
        instance: Option<&Declarator>,
    ) -> Result {
        use StorageClass as S;
        let (mut qualifiers, location) = (self.qualifiers(list)?, name.location);
        let is_reference = qualifiers.is_reference && qualifiers.class == Some(Class::Buffer);
        let referent = is_reference.then(|| self.referent(name)).transpose()?;
        let class = if is_reference {
            S::PhysicalStorageBuffer
        } else {
            self.storage_class(&qualifiers, true, location)?
        };
        let is_buffer = qualifiers.class == Some(Class::Buffer);
        let layout = self.block_layout(&qualifiers, class, location)?;
        let (is_varying, is_built_in) =
            (matches!(class, S::Input | S::Output), self.text(name).starts_with("gl_"));

        let members = self.fields(members)?;
        let has_own_locations = members.iter().any(|it| it.1.number(Key::Location).is_some());
        let mut next_location = qualifiers.number(Key::Location);
        let (mut fields, count) = (Vec::new(), members.len());
        for (mut field, mut own, location) in members {
            let may_be_open = is_buffer && fields.len() + 1 == count;
            field.ty = if may_be_open { field.ty } else { self.sized_by_indices(field.ty) };
            if own.class.is_some_and(|it| Some(it) != qualifiers.class)
                || own.is_const
                || self.s.types.contents(field.ty).contains(Contents::OPAQUE)
            {
                return fail(
                    location,
                    "a block's member cannot be opaque, or have another storage qualifier than the block",
                );
            } else if self
                .s
                .types
                .as_array(field.ty)
                .is_some_and(|it| self.s.types.contents(it.0).contains(Contents::UNSIZED))
            {
                return fail(location, "only the outermost length of an array can be left out");
            }
            own.decorations.extend(&qualifiers.decorations);
            field.access |= qualifiers.access;
            if is_built_in {
                field.decorations =
                    Vec::from_iter(own.decorations.iter().map(|&kind| self.annotation(kind, &[])));
                self.built_in_member(&mut field, location)?;
            } else if is_varying {
                field.decorations = self.varying_decorations(&own, class, field.ty, location)?;
            } else if is_buffer {
                field.decorations = self.memory_decorations(field.access);
            }
            if has_own_locations && is_varying {
                let first = own
                    .number(Key::Location)
                    .or(next_location)
                    .map_or_else(|| fail(location, "this member needs a location too"), Ok)?;
                self.take_locations(&own, class, first, field.ty, location)?;
                field.decorations.push(self.annotation(Decoration::Location, &[first]));
                next_location = Some(first + self.locations(field.ty));
            }
            if let Some(layout) = layout {
                self.lay_out_member(
                    &mut field,
                    own.number(Key::Offset),
                    own.number(Key::Align).or(qualifiers.number(Key::Align)),
                    layout,
                    location,
                )?;
            }
            fields.push(field);
        }
        let decoration = Some(if is_buffer && class == S::Uniform {
            Decoration::BufferBlock
        } else {
            Decoration::Block
        });
        let is_plain = layout.is_none() && !is_varying;
        let def = self.completed(
            Struct {
                name: self.text(name),
                fields,
                decoration: decoration.filter(|_| !is_plain),
                ..Struct::default()
            },
            location,
        )?;
        let id = referent.unwrap_or_else(|| self.s.types.structs.push(Struct::default()));
        self.s.types.structs[id] = Struct { referent: self.s.types.structs[id].referent, ..def };
        layout.map_or(Ok(()), |layout| self.check_overlaps(id, layout, location))?;
        if let (Some(referent), Some(layout)) = (&mut self.s.types.structs[id].referent, layout) {
            let align = qualifiers.number(Key::ReferenceAlign).unwrap_or(16);
            *referent = Referent { layout, align, access: qualifiers.access, ..*referent };
            let ir = referent.ir;
            self.define_struct(ir, id, Some(layout));
            return if align.is_power_of_two() && instance.is_none() {
                Ok(())
            } else {
                fail(
                    location,
                    "a reference's alignment must be a power of two, and it has no instance",
                )
            };
        }

        let ty = instance.map_or(Ok(Ty::Struct(id)), |it| {
            self.arrays(Ty::Struct(id), &it.dimensions, Some(it.name))
        })?;
        let (ty, one) = self.size_arrays(ty, class, &qualifiers, location)?;
        let ir = self.laid_out(ty, layout);
        let global = self.add_global(class, ir, instance.map_or("", |it| self.text(it.name)));
        if is_buffer {
            self.memory_decorations(qualifiers.access)
                .into_iter()
                .for_each(|it| self.b.module.decorate(global, it));
        } else if class == S::Workgroup {
            self.decorate(global, Decoration::Aliased, &[]);
        } else if qualifiers.has(Decoration::Patch) {
            self.decorate(global, Decoration::Patch, &[]);
        }
        if !is_built_in && !(has_own_locations && is_varying) {
            self.place(global, &qualifiers, class, one, location)?;
        }
        qualifiers.access.set(
            Access::READ_ONLY,
            qualifiers.access.contains(Access::READ_ONLY)
                || qualifiers.class == Some(Class::Uniform)
                || qualifiers.is_shader_record,
        );
        let storage =
            Storage { ty, class, layout, precision: Precision::None, access: qualifiers.access };
        self.name_block(
            Variable { root: Root::Pointer(global), storage, member: None },
            instance,
            is_built_in,
            name,
            id,
        )
    }

    /// Declares a block's instance, or else each of its members.
    fn name_block(
        &mut self,
        variable: Variable,
        instance: Option<&Declarator>,
        is_built_in: bool,
        name: Name,
        id: StructId,
    ) -> Result {
        match instance {
            Some(instance) if is_built_in => {
                self.s.scopes.bind(instance.name, Meaning::Variable(variable))
            }
            Some(instance) => self.declare(instance.name, Meaning::Variable(variable))?,
            None if is_built_in && self.s.interface.vertex.replace(variable).is_some() => {
                return fail(
                    name.location,
                    "a built-in block must be redeclared before it is used, and only once",
                );
            }
            None if is_built_in => {}
            None => {
                for index in 0..self.s.types.structs[id].fields.len() as u32 {
                    let name = self.s.types.structs[id].fields[index as usize]
                        .declared
                        .expect("the shader declared it");
                    self.declare(
                        name,
                        Meaning::Variable(Variable { member: Some(index), ..variable }),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn block_layout(
        &self,
        qualifiers: &Qualifiers,
        class: StorageClass,
        location: Location,
    ) -> Result<Option<Layout>> {
        use StorageClass as S;
        let default = match class {
            S::Uniform if qualifiers.class == Some(Class::Uniform) => self.s.defaults.uniform,
            S::PushConstant => Layout { packing: Packing::Std430, ..self.s.defaults.uniform },
            S::Workgroup => self
                .require("EXT_shared_memory_block", location, "a block of shared memory")
                .map(|()| self.s.defaults.buffer)?,
            S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::ShaderRecordBufferKHR => {
                self.s.defaults.buffer
            }
            _ => return Ok(None),
        };
        let packing = qualifiers.packing.unwrap_or(default.packing);
        if packing == Packing::Std430
            && class == S::Uniform
            && qualifiers.class == Some(Class::Uniform)
        {
            self.require("EXT_scalar_block_layout", location, "`std430` on a uniform block")?;
        }
        Ok(Some(Layout {
            packing,
            is_row_major: qualifiers.is_row_major.unwrap_or(default.is_row_major),
        }))
    }

    fn lay_out_member(
        &mut self,
        field: &mut Field,
        offset: Option<u32>,
        align: Option<u32>,
        layout: Layout,
        location: Location,
    ) -> Result {
        let own = self.extent(
            field.ty,
            Layout { is_row_major: field.is_row_major.unwrap_or(layout.is_row_major), ..layout },
        );
        // Vulkan lets a vector start at any of its scalars.
        let least = field
            .ty
            .numeric()
            .filter(|it| !it.is_matrix())
            .map_or(own.align, |it| it.scalar.bytes());
        if offset.is_some_and(|it| !it.is_multiple_of(least))
            || align.is_some_and(|it| !it.is_power_of_two())
        {
            return fail(
                location,
                format!(
                    "its offset must be a multiple of {least}, and its alignment a power of two"
                ),
            );
        }
        (field.offset, field.align) = (offset, align);
        Ok(())
    }

    fn check_overlaps(&mut self, id: StructId, layout: Layout, location: Location) -> Result {
        let mut spans = Vec::new();
        for (index, &start) in self.placement(id, layout).offsets.iter().enumerate() {
            let field = &self.s.types.structs[id].fields[index];
            let layout = Layout {
                is_row_major: field.is_row_major.unwrap_or(layout.is_row_major),
                ..layout
            };
            spans.push((start, start.saturating_add(self.extent(field.ty, layout).size)));
        }
        spans.sort_unstable();
        match spans.windows(2).any(|pair| pair[0].1 > pair[1].0)
            || spans.iter().any(|it| it.1 == u32::MAX)
        {
            true => fail(location, "the members of this block overlap, or come to 4 GiB"),
            false => Ok(()),
        }
    }
}
