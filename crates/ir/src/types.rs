//! Interned types.
//!
//! Storage keeps the sign that it was declared with, because interfaces and reflection depend on
//! it. Values do not: the type of an integer or integer vector value is the unsigned one, which
//! [`Types::signless`] gives, and operations say how they read it.

use std::ops::Index;

use cranelift_entity::PrimaryMap;
use lapidary_grammar::{Decoration, Dim, ImageFormat, Opcode, StorageClass};
use rustc_hash::FxHashMap;

use crate::compact::visit_annotations;
use crate::{Annotation, Module, Op, Struct, Type, Value};

/// What a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are SPIR-V's")]
#[non_exhaustive]
pub enum TypeKind {
    Void,
    Bool,
    Int {
        bits: u8,
        signed: bool,
    },
    Float {
        bits: u8,
    },
    Vector {
        lane: Type,
        len: u8,
    },
    Matrix {
        column: Type,
        len: u8,
    },
    /// The length is a constant or a specialisation constant. A run-time array has none.
    Array {
        element: Type,
        len: Option<Value>,
        stride: Option<u32>,
    },
    Struct(Struct),
    Pointer {
        class: StorageClass,
        pointee: Type,
        stride: Option<u32>,
    },
    Image(Image),
    Sampler,
    SampledImage(Type),
    /// A type that the IR carries without modelling it. `operands` is an [`Op::List`].
    ///
    /// With the opcode `Decorate` or `DecorateId`, it is the type that the first operand names
    /// with one more decoration.
    Opaque {
        opcode: Opcode,
        operands: Value,
    },
}

/// An image type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// The scalar that a texel's channels are read as.
    pub texel: Type,
    /// Its dimensionality.
    pub dim: Dim,
    /// Whether it holds depths.
    pub depth: ImageDepth,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has samples.
    pub multisampled: bool,
    /// Whether it is a texture or a storage image.
    pub usage: ImageUsage,
    /// How texels are stored.
    pub format: ImageFormat,
}

impl Image {
    /// Whether it is read and written with no sampler. An input attachment counts.
    pub fn is_storage(&self) -> bool {
        self.usage == ImageUsage::Storage
    }
}

/// Whether an image holds depths. Vulkan goes by the operation, but other targets need to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageDepth {
    /// It holds colours.
    Colour,
    /// It holds depths.
    Depth,
    /// Its type does not say.
    Unknown,
}

/// How an image is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageUsage {
    /// It is a texture, which is only sampled or fetched from.
    Sampled,
    /// It is read and written with no sampler.
    Storage,
    /// Its type does not say, which Vulkan forbids.
    Unknown,
}

/// A struct's members and decorations.
#[derive(Clone, Debug, Default)]
pub struct StructDef {
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Such as `Block`.
    pub decorations: Vec<Annotation<Decoration>>,
}

impl StructDef {
    /// Whether one of its own members is a row-major matrix, or an array of them.
    pub fn has_row_major(&self) -> bool {
        self.members.iter().flat_map(|it| &it.decorations).any(|it| it.kind == Decoration::RowMajor)
    }
}

/// One member of a struct.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its declared type.
    pub ty: Type,
    /// Its name, an [`Op::Text`].
    pub name: Option<Value>,
    /// Its `Offset` decoration.
    pub offset: Option<u32>,
    /// Its other decorations.
    pub decorations: Vec<Annotation<Decoration>>,
}

impl Member {
    /// A member with no name or decoration.
    pub fn new(ty: Type) -> Self {
        Self { ty, name: None, offset: None, decorations: Vec::new() }
    }
}

/// What the lanes of a type are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Booleans.
    Bool,
    /// Integers.
    Int,
    /// IEEE 754 floats.
    Float,
    /// The type is no scalar or vector of the above.
    Other,
}

/// A scalar or vector type at a glance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))] // So that one instruction copies it.
pub struct Shape {
    /// What its lanes are.
    pub class: Class,
    /// The width of a lane: 1 for a boolean.
    pub bits: u8,
    /// 1 for a scalar, and 0 for a type that is neither scalar nor vector.
    pub lanes: u8,
}

bitflags::bitflags! {
    /// What a type is or has among its members, not looking through pointers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Holds: u8 {
        /// An integer of 8 bits.
        const INT8 = 1 << 0;
        /// An integer of 16 bits.
        const INT16 = 1 << 1;
        /// A float of 16 bits.
        const FLOAT16 = 1 << 2;
        /// A logical pointer, an image or another thing that no phi or select may choose.
        const HANDLE = 1 << 3;
        /// A physical pointer.
        const ADDRESS = 1 << 4;
        /// A run-time array.
        const UNSIZED = 1 << 5;
        /// A [`TypeKind::Opaque`].
        const OPAQUE = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: TypeKind,
    shape: Shape,
    holds: Holds,
    signless: Type,
    depth: u32,
}

/// A module's types.
#[derive(Clone, Debug)]
pub struct Types {
    entries: PrimaryMap<Type, Entry>,
    interned: FxHashMap<TypeKind, Type>,
    structs: PrimaryMap<Struct, StructDef>,
}

impl Type {
    /// The type of an instruction that makes no value.
    pub const VOID: Self = Self::at(0);
    /// One boolean.
    pub const BOOL: Self = Self::at(1);
    /// One signless, or unsigned, integer of 32 bits.
    pub const I32: Self = Self::at(2);
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self {
            entries: PrimaryMap::with_capacity(64),
            interned: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            structs: PrimaryMap::new(),
        };
        for kind in [TypeKind::Void, TypeKind::Bool, TypeKind::Int { bits: 32, signed: false }] {
            types.add(kind);
        }
        types
    }
}

impl Index<Type> for Types {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.entries[ty].kind
    }
}

impl Index<Struct> for Types {
    type Output = StructDef;

    #[inline]
    fn index(&self, id: Struct) -> &StructDef {
        &self.structs[id]
    }
}

impl Module {
    /// The one type of this kind. An opaque one holds the types among its operands.
    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        let ty = self.types.intern(kind);
        if let TypeKind::Opaque { operands, .. } = kind {
            let mut entry = self.types.entries[ty];
            for &operand in self.operands(operands) {
                if self[operand].op == Op::TypeName {
                    entry.holds |= self.types.holds(self[operand].ty);
                    entry.depth = entry.depth.max(self.types.depth(self[operand].ty) + 1);
                }
            }
            self.types.entries[ty] = entry;
        }
        ty
    }

    /// How many members a composite type has, if that is known before specialisation.
    #[inline]
    pub fn member_count(&self, ty: Type) -> Option<u32> {
        match self.types[ty] {
            TypeKind::Vector { len, .. } | TypeKind::Matrix { len, .. } => Some(len.into()),
            TypeKind::Array { len, .. } => self.bits(len?)?.try_into().ok(),
            TypeKind::Struct(id) => Some(self.types[id].members.len() as u32),
            _ => None,
        }
    }

    /// The declared type of what a pointer points to.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> Option<Type> {
        self.types.pointee(self[pointer].ty)
    }

    /// The declared type of the part of `base`'s pointee that these indices select.
    pub fn accessed_type(&self, base: Value, indices: &[Value]) -> Option<Type> {
        indices.iter().try_fold(self.pointee(base)?, |ty, &index| self.selected_type(ty, index))
    }

    /// The declared type of the member that one index of an access chain selects.
    #[inline]
    pub fn selected_type(&self, ty: Type, index: Value) -> Option<Type> {
        match self.types[ty] {
            TypeKind::Struct(_) => self.types.member(ty, self.bits(index)?.try_into().ok()?),
            _ => self.types.member(ty, 0),
        }
    }

    /// The declared type of the member of `composite` that these literals select.
    pub fn extracted_type(&self, composite: Value, path: &[Value]) -> Option<Type> {
        path.iter().try_fold(self[composite].ty, |ty, &index| {
            let index = self.word(index)?;
            self.types
                .member(ty, index)
                .filter(|_| self.member_count(ty).is_none_or(|count| index < count))
        })
    }
}

impl Types {
    /// The one type of this kind. An opaque one needs [`Module::intern_type`].
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        self.find(kind).unwrap_or_else(|| self.add(kind))
    }

    fn add(&mut self, kind: TypeKind) -> Type {
        let signless = match kind {
            TypeKind::Int { bits, signed: true } => {
                Some(self.intern(TypeKind::Int { bits, signed: false }))
            }
            TypeKind::Vector { lane, len } if self.is_signed(lane) => {
                Some(self.vector(self.signless(lane), len))
            }
            _ => None,
        };
        let ty = self.entries.next_key();
        let (holds, depth) = self.contents(kind);
        let shape = self.shape_of(kind);
        self.entries.push(Entry { kind, shape, holds, signless: signless.unwrap_or(ty), depth });
        self.interned.insert(kind, ty);
        ty
    }

    /// The type of this kind, if it has been made.
    pub fn find(&self, kind: TypeKind) -> Option<Type> {
        self.interned.get(&kind).copied()
    }

    /// A new struct with no members yet, so that they can point to it.
    pub fn declare_struct(&mut self) -> Type {
        let id = self.structs.push(StructDef::default());
        self.add(TypeKind::Struct(id))
    }

    /// Gives a declared struct its members. No type may contain it yet, save through a pointer.
    pub fn define_struct(&mut self, ty: Type, def: StructDef) {
        let TypeKind::Struct(id) = self[ty] else { panic!("{ty:?} is not a struct") };
        self.structs[id] = def;
        (self.entries[ty].holds, self.entries[ty].depth) = self.contents(self[ty]);
    }

    /// Keeps the members of a struct whose indices `keep` accepts. The caller renumbers their uses.
    pub fn retain_members(&mut self, ty: Type, keep: impl Fn(usize) -> bool) {
        let TypeKind::Struct(id) = self[ty] else { panic!("{ty:?} is not a struct") };
        let mut indices = 0..;
        self.structs[id].members.retain(|_| indices.next().is_some_and(&keep));
    }

    /// A new struct of unnamed members.
    pub fn tuple(&mut self, members: &[Type]) -> Type {
        let ty = self.declare_struct();
        let members = members.iter().copied().map(Member::new).collect();
        self.define_struct(ty, StructDef { members, decorations: Vec::new() });
        ty
    }

    /// Every struct.
    pub fn structs(&self) -> impl Iterator<Item = &StructDef> {
        self.structs.values()
    }

    /// Keeps the decorations of all structs and their members that `keep` accepts.
    pub fn retain_decorations(&mut self, keep: impl Fn(Decoration) -> bool) {
        for def in self.structs.values_mut() {
            let of_members = def.members.iter_mut().map(|member| &mut member.decorations);
            for decorations in of_members.chain([&mut def.decorations]) {
                decorations.retain(|decoration| keep(decoration.kind));
            }
        }
    }

    pub(crate) fn forget_member_names(&mut self) {
        self.structs
            .values_mut()
            .flat_map(|def| &mut def.members)
            .for_each(|member| member.name = None);
    }

    /// Visits every value that a type names, and may renumber it.
    pub(crate) fn visit_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for entry in self.entries.values_mut() {
            if let TypeKind::Array { len: Some(value), .. }
            | TypeKind::Opaque { operands: value, .. } = &mut entry.kind
            {
                visit(value);
            }
        }
        self.interned = self.entries.iter().map(|(ty, entry)| (entry.kind, ty)).collect();
        for def in self.structs.values_mut() {
            visit_annotations(&mut def.decorations, visit);
            for member in &mut def.members {
                member.name.iter_mut().for_each(&mut *visit);
                visit_annotations(&mut member.decorations, visit);
            }
        }
    }

    /// How many types there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// A vector of `len` lanes, or `lane` itself if `len` is 1.
    pub fn vector(&mut self, lane: Type, len: u8) -> Type {
        if len == 1 { lane } else { self.intern(TypeKind::Vector { lane, len }) }
    }

    /// A pointer with no stride.
    pub fn pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer { class, pointee, stride: None })
    }

    /// The type of the values that storage of type `ty` holds.
    #[inline]
    pub fn signless(&self, ty: Type) -> Type {
        self.entries[ty].signless
    }

    /// Whether `ty` is a signed integer or a vector of them.
    #[inline]
    pub fn is_signed(&self, ty: Type) -> bool {
        self.signless(ty) != ty
    }

    /// The signed twin of an integer or integer vector. Any other type is its own.
    pub fn signed(&mut self, ty: Type) -> Type {
        let Shape { class: Class::Int, bits, lanes } = self.shape(ty) else { return ty };
        let lane = self.intern(TypeKind::Int { bits, signed: true });
        self.vector(lane, lanes)
    }

    /// The class, width and number of its lanes.
    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.entries[ty].shape
    }

    /// What it is or has among its members.
    #[inline]
    pub fn holds(&self, ty: Type) -> Holds {
        self.entries[ty].holds
    }

    /// How deep other types nest in it. A physical pointer to a struct counts as a leaf.
    pub fn depth(&self, ty: Type) -> u32 {
        self.entries[ty].depth
    }

    /// One lane of a vector. Any other type is its own.
    #[inline]
    pub fn lane(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Vector { lane, .. } => lane,
            _ => ty,
        }
    }

    /// The declared type that a pointer points to.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self[ty] {
            TypeKind::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// The storage class that a pointer points into.
    #[inline]
    pub fn storage_class(&self, ty: Type) -> Option<StorageClass> {
        match self[ty] {
            TypeKind::Pointer { class, .. } => Some(class),
            _ => None,
        }
    }

    /// The definition of a struct type.
    pub fn struct_def(&self, ty: Type) -> Option<&StructDef> {
        match self[ty] {
            TypeKind::Struct(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The image of an image or sampled image type.
    pub fn image(&self, ty: Type) -> Option<Image> {
        match self[ty] {
            TypeKind::Image(image) => Some(image),
            TypeKind::SampledImage(image) => self.image(image),
            _ => None,
        }
    }

    /// The declared type of a composite's member. Only a struct looks at `index`.
    #[inline]
    pub fn member(&self, ty: Type, index: u32) -> Option<Type> {
        match self[ty] {
            TypeKind::Vector { lane: member, .. }
            | TypeKind::Matrix { column: member, .. }
            | TypeKind::Array { element: member, .. } => Some(member),
            TypeKind::Struct(id) => self[id].members.get(index as usize).map(|member| member.ty),
            _ => None,
        }
    }

    /// Visits the types that a type names, and the values: lengths, operands and decorations.
    pub fn parts(&self, ty: Type, mut part: impl FnMut(Type), mut values: impl FnMut(&[Value])) {
        match self[ty] {
            TypeKind::Vector { lane: inner, .. }
            | TypeKind::Matrix { column: inner, .. }
            | TypeKind::Pointer { pointee: inner, .. }
            | TypeKind::Image(Image { texel: inner, .. })
            | TypeKind::SampledImage(inner) => part(inner),
            TypeKind::Array { element, len, .. } => {
                part(element);
                values(len.as_slice());
            }
            TypeKind::Struct(id) => {
                self[id].members.iter().for_each(|member| part(member.ty));
                let of_members = self[id].members.iter().flat_map(|member| &member.decorations);
                of_members.chain(&self[id].decorations).for_each(|it| values(&it.operands));
            }
            TypeKind::Opaque { operands, .. } => values(&[operands]),
            TypeKind::Void | TypeKind::Bool | TypeKind::Sampler => {}
            TypeKind::Int { .. } | TypeKind::Float { .. } => {}
        }
    }

    fn shape_of(&self, kind: TypeKind) -> Shape {
        match kind {
            TypeKind::Bool => Shape { class: Class::Bool, bits: 1, lanes: 1 },
            TypeKind::Int { bits, .. } => Shape { class: Class::Int, bits, lanes: 1 },
            TypeKind::Float { bits } => Shape { class: Class::Float, bits, lanes: 1 },
            TypeKind::Vector { lane, len } => Shape { lanes: len, ..self.shape(lane) },
            _ => Shape { class: Class::Other, bits: 0, lanes: 0 },
        }
    }

    /// What a type of this kind holds, and how deep.
    fn contents(&self, kind: TypeKind) -> (Holds, u32) {
        let around = |inner: Type, own: Holds| (self.holds(inner) | own, self.depth(inner) + 1);
        match kind {
            TypeKind::Int { bits: 8, .. } => (Holds::INT8, 0),
            TypeKind::Int { bits: 16, .. } => (Holds::INT16, 0),
            TypeKind::Float { bits: 16 } => (Holds::FLOAT16, 0),
            TypeKind::Void | TypeKind::Bool | TypeKind::Int { .. } | TypeKind::Float { .. } => {
                (Holds::empty(), 0)
            }
            TypeKind::Array { element, len: None, .. } => around(element, Holds::UNSIZED),
            TypeKind::Vector { lane: inner, .. }
            | TypeKind::Matrix { column: inner, .. }
            | TypeKind::Array { element: inner, .. } => around(inner, Holds::empty()),
            TypeKind::Struct(id) => self[id]
                .members
                .iter()
                .map(|member| around(member.ty, Holds::empty()))
                .fold((Holds::empty(), 0), |all, one| (all.0 | one.0, all.1.max(one.1))),
            TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee, .. } => {
                match self[pointee] {
                    TypeKind::Struct(_) => (Holds::ADDRESS, 0),
                    _ => (Holds::ADDRESS, self.depth(pointee) + 1),
                }
            }
            TypeKind::Pointer { pointee, .. } => (Holds::HANDLE, self.depth(pointee) + 1),
            TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage(_) => {
                (Holds::HANDLE, 0)
            }
            TypeKind::Opaque { opcode, .. } => match opcode {
                Opcode::TypeFloat
                | Opcode::TypeVector
                | Opcode::Decorate
                | Opcode::DecorateId
                | Opcode::TypeCooperativeMatrixKHR
                | Opcode::TypeCooperativeMatrixNV
                | Opcode::TypeCooperativeVectorNV => (Holds::OPAQUE, 0),
                _ => (Holds::OPAQUE | Holds::HANDLE, 0),
            },
        }
    }
}

/// The shape that [`evaluate`](crate::eval::evaluate) wants for a type: a scalar's or vector's own, that of a matrix's
/// column, or that of a pair's second member.
#[inline]
pub fn operand_shape(types: &Types, ty: Type) -> Option<Shape> {
    let ty = match types[ty] {
        TypeKind::Matrix { column, .. } => column,
        TypeKind::Struct(_) => types.member(ty, 1)?,
        _ => ty,
    };
    Some(types.shape(ty)).filter(|shape| shape.class != Class::Other)
}
