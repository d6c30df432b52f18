//! What kind of memory a pointer or an image stands for. `docs/semantics.md` gives the rules.

use lapidary_ir::grammar::{BuiltIn, Capability, Decoration, Dim, StorageClass};
use lapidary_ir::{AccessFlags, Annotation, ImageUsage, Module, Op, Table, Type, TypeKind, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::addresses::{image_root, root};
use crate::interface::innermost;

use crate::effects::Effects;

bitflags::bitflags! {
    /// Kinds of memory that cannot overlap one another. Memory that never changes is in none.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AliasClasses: u8 {
        const BUFFER = 1 << 0;
        const SHARED = 1 << 1;
        const IMAGE = 1 << 2;
        const OUTPUT = 1 << 3;
        const PRIVATE = 1 << 4;
        const LOCAL = 1 << 5;
        /// Payloads, attributes and every other storage class.
        const OTHER = 1 << 6;
    }
}

bitflags::bitflags! {
    /// What the decorations of a variable, or of any part of its type, say.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        const VOLATILE = 1 << 0;
        const COHERENT = 1 << 1;
        const BUFFER_BLOCK = 1 << 2;
    }
}

/// What else may name the memory of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// No other variable.
    Own,
    /// A variable with the same set and binding, or else any binding unless one is exclusive.
    Binding {
        slot: [Option<u32>; 2],
        is_exclusive: bool,
    },
    /// It is a local of some caller.
    Parameter,
    Unknown,
}

/// A variable, or whatever else a pointer or an image was traced to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    pub root: Value,
    pub classes: AliasClasses,
    pub qualifiers: Qualifiers,
    pub identity: Identity,
}

pub struct Memory {
    globals: FxHashMap<Value, Object>,
    type_qualifiers: Table<Option<Qualifiers>, Type>,
    /// Those of all globals together, which a pointer of unknown origin may have.
    any_qualifiers: Option<Qualifiers>,
    traces_rays: bool,
    assumes_no_alias: bool,
    /// What each function does, once that has been worked out.
    pub(crate) calls: FxHashMap<Value, Effects>,
}

/// What the operands of a load, a store, a copy or an image access say of it.
#[inline]
pub fn access_qualifiers(module: &Module, inst: Value) -> Qualifiers {
    let flags = match (module[inst].op, module.operands(inst).len()) {
        (Op::Load, 1) | (Op::Store, 2) => return Qualifiers::empty(),
        // A copy with more than one mask is taken for the worst.
        (Op::CopyMemory, 4..) => AccessFlags::all(),
        _ => module.access_flags(inst),
    };
    let mut qualifiers = Qualifiers::empty();
    qualifiers.set(Qualifiers::VOLATILE, flags.contains(AccessFlags::VOLATILE));
    qualifiers.set(Qualifiers::COHERENT, flags.contains(AccessFlags::NON_PRIVATE));
    qualifiers
}

impl Object {
    /// Whether each access must happen as written, since something else may watch or change it.
    /// Shared memory is coherent anyway, and only barriers and loops that wait make that count.
    #[inline]
    pub fn is_observable(&self) -> bool {
        self.qualifiers.contains(Qualifiers::VOLATILE)
            || (self.qualifiers.contains(Qualifiers::COHERENT)
                && self.classes.intersects(AliasClasses::BUFFER | AliasClasses::IMAGE))
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.classes.is_empty() && !self.is_observable()
    }

    /// Whether two objects of one class may have any memory in common.
    #[inline]
    pub fn may_share(&self, other: &Self) -> bool {
        use Identity::*;
        match (self.identity, other.identity) {
            _ if self.root == other.root => true,
            (Own, Own | Parameter) | (Parameter, Own) => false,
            (Binding { slot, is_exclusive: a }, Binding { slot: other, is_exclusive: b }) => {
                slot == other || !(a || b)
            }
            _ => true,
        }
    }
}

impl Memory {
    pub fn new(module: &Module, assumes_no_alias: bool) -> Self {
        let traces_rays = (module.header.capabilities.iter())
            .any(|it| matches!(*it, Capability::RayTracingKHR | Capability::RayTracingNV));
        Self {
            globals: FxHashMap::with_capacity_and_hasher(module.globals.len(), FxBuildHasher),
            type_qualifiers: Table::with_capacity(128),
            any_qualifiers: None,
            traces_rays,
            assumes_no_alias,
            calls: FxHashMap::default(),
        }
    }

    /// The memory that a load, a store, an atomic or an image access touches, with its own qualifiers.
    #[inline]
    pub fn accessed(&mut self, module: &Module, inst: Value) -> Object {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let mut object = match op.is_texture() {
            true => self.texels(module, operands[1]),
            false => self.object(module, operands[0]),
        };
        if op.is_texture() || matches!(op, Op::Load | Op::Store | Op::CopyMemory) {
            object.qualifiers |= access_qualifiers(module, inst);
        }
        object
    }

    /// The memory that a pointer points into. For a descriptor, that is the descriptor itself.
    #[inline]
    pub fn object(&mut self, module: &Module, pointer: Value) -> Object {
        let root = root(module, pointer);
        match module.types.storage_class(module[pointer].ty) {
            Some(StorageClass::Function) if module[root].op == Op::Local => Object {
                root,
                classes: AliasClasses::LOCAL,
                qualifiers: Qualifiers::empty(),
                identity: Identity::Own,
            },
            Some(StorageClass::UniformConstant) => Object {
                root,
                classes: AliasClasses::empty(),
                qualifiers: Qualifiers::empty(),
                identity: Identity::Unknown,
            },
            // It may be a texel of a buffer.
            Some(StorageClass::Image) => Object {
                classes: AliasClasses::IMAGE | AliasClasses::BUFFER,
                ..self.of_root(module, root)
            },
            _ => self.of_root(module, root),
        }
    }

    /// The memory behind an image.
    pub fn texels(&mut self, module: &Module, image: Value) -> Object {
        let classes = match module.types.image(module[image].ty) {
            Some(image) if image.dim == Dim::Buffer => AliasClasses::IMAGE | AliasClasses::BUFFER,
            Some(image) if image.usage == ImageUsage::Sampled => AliasClasses::empty(),
            _ => AliasClasses::IMAGE,
        };
        Object { classes, ..self.of_root(module, image_root(module, image)) }
    }

    fn of_root(&mut self, module: &Module, root: Value) -> Object {
        if let Some(&object) = self.globals.get(&root) {
            return object;
        }
        let (is_global, ty) = (module[root].op == Op::Global, module[root].ty);
        let mut qualifiers = self.qualifiers_in(module, module.decorations(root));
        if let Some(pointee) = module.types.pointee(ty) {
            qualifiers |= self.type_qualifiers(module, pointee);
        }
        let class = module.types.storage_class(ty);
        let is_traced = is_global
            || matches!(class, Some(StorageClass::Function | StorageClass::PhysicalStorageBuffer));
        if module[root].op == Op::PointerAccess {
            // Whatever its origin says has been lost.
            qualifiers |= Qualifiers::VOLATILE;
        }
        if !is_traced {
            qualifiers |= self.any_qualifiers(module);
        }
        let object = Object {
            root,
            classes: classes_of(class, qualifiers),
            qualifiers,
            identity: self.identity(module, root),
        };
        if is_global {
            self.globals.insert(root, object);
        }
        object
    }

    fn identity(&self, module: &Module, root: Value) -> Identity {
        use StorageClass as S;
        let (types, ty) = (&module.types, module[root].ty);
        let def = types.struct_def(innermost(module, types.pointee(ty).unwrap_or(ty)));
        let has = |list: &[Annotation<Decoration>], kind| list.iter().any(|it| it.kind == kind);
        let on_members = |kind| {
            let members = def.into_iter().flat_map(|def| &def.members);
            members.filter(|member| has(&member.decorations, kind)).count()
        };
        match (module[root].op, types.storage_class(ty)) {
            (Op::Param, Some(S::Function)) => Identity::Parameter,
            // All blocks of shared memory start at the same byte.
            (Op::Global, Some(S::Workgroup))
                if def.is_some_and(|def| has(&def.decorations, Decoration::Block)) =>
            {
                Identity::Unknown
            }
            (Op::Global, Some(S::Workgroup | S::Private | S::Output)) => Identity::Own,
            (Op::Global, Some(S::Uniform | S::UniformConstant | S::StorageBuffer)) => {
                let own = module.decorations(root);
                let is_restricted = has(own, Decoration::Restrict)
                    || def.is_some_and(|def| on_members(Decoration::Restrict) == def.members.len());
                let is_aliased =
                    has(own, Decoration::Aliased) || on_members(Decoration::Aliased) > 0;
                Identity::Binding {
                    slot: [Decoration::DescriptorSet, Decoration::Binding]
                        .map(|kind| module.annotation_word(own, kind)),
                    is_exclusive: is_restricted || (self.assumes_no_alias && !is_aliased),
                }
            }
            _ => Identity::Unknown,
        }
    }

    fn any_qualifiers(&mut self, module: &Module) -> Qualifiers {
        if self.any_qualifiers.is_none() {
            let variables = module.globals.iter().filter(|&&it| module[it].op == Op::Global);
            self.any_qualifiers =
                Some(variables.map(|&it| self.of_root(module, it).qualifiers).collect());
        }
        self.any_qualifiers.unwrap_or_default()
    }

    fn type_qualifiers(&mut self, module: &Module, ty: Type) -> Qualifiers {
        match (module.types[ty], self.type_qualifiers[ty]) {
            (_, Some(qualifiers)) => qualifiers,
            (TypeKind::Array { element, .. }, _) => self.type_qualifiers(module, element),
            (TypeKind::Struct(id), _) => {
                let def = &module.types[id];
                let mut qualifiers = self.qualifiers_in(module, &def.decorations);
                for member in &def.members {
                    qualifiers |= self.qualifiers_in(module, &member.decorations);
                    qualifiers |= self.type_qualifiers(module, member.ty);
                }
                self.type_qualifiers[ty] = Some(qualifiers);
                qualifiers
            }
            _ => Qualifiers::empty(),
        }
    }

    fn qualifiers_in(&self, module: &Module, decorations: &[Annotation<Decoration>]) -> Qualifiers {
        let mark = |decoration: &Annotation<Decoration>| match decoration.kind {
            Decoration::Volatile => Qualifiers::VOLATILE,
            Decoration::Coherent => Qualifiers::COHERENT,
            Decoration::BufferBlock => Qualifiers::BUFFER_BLOCK,
            Decoration::BuiltIn if self.may_change(module.word(decoration.operands[0])) => {
                Qualifiers::VOLATILE
            }
            _ => Qualifiers::empty(),
        };
        decorations.iter().map(mark).collect()
    }

    /// Vulkan asks for these built-ins to be volatile, but not every front end says so.
    fn may_change(&self, built_in: Option<u32>) -> bool {
        use BuiltIn as B;
        match built_in.map(BuiltIn) {
            Some(B::HelperInvocation | B::RayTmaxKHR) => true,
            Some(other) => self.traces_rays && changes_with_subgroup(other),
            None => false,
        }
    }
}

/// Whether a built-in changes when an invocation moves to another subgroup, as it may in ray tracing.
pub fn changes_with_subgroup(built_in: BuiltIn) -> bool {
    use BuiltIn as B;
    matches!(built_in, B::SubgroupSize | B::SubgroupLocalInvocationId | B::SMIDNV | B::WarpIDNV)
        || (B::SubgroupEqMask..=B::SubgroupLtMask).contains(&built_in)
}

/// An untyped pointer has no class here, and may point anywhere.
fn classes_of(class: Option<StorageClass>, qualifiers: Qualifiers) -> AliasClasses {
    use StorageClass as S;
    match class {
        Some(S::Uniform) if qualifiers.contains(Qualifiers::BUFFER_BLOCK) => AliasClasses::BUFFER,
        Some(S::Uniform | S::UniformConstant | S::PushConstant | S::Input) => AliasClasses::empty(),
        Some(S::ShaderRecordBufferKHR) => AliasClasses::empty(),
        Some(S::StorageBuffer | S::PhysicalStorageBuffer | S::AtomicCounter) => {
            AliasClasses::BUFFER
        }
        Some(S::Workgroup) => AliasClasses::SHARED,
        Some(S::Output) => AliasClasses::OUTPUT,
        Some(S::Private) => AliasClasses::PRIVATE,
        Some(S::Function) => AliasClasses::LOCAL,
        Some(_) => AliasClasses::OTHER,
        None => AliasClasses::all(),
    }
}
