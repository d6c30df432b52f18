//! The needs that the specifications give in their text, and the grammar does not.

use lapidary_grammar::{
    BuiltIn, Capability as C, Decoration, Dim, EnumKind, Glsl, GroupOperation, ImageFormat,
    MemoryModel, Opcode, RayFlags, Scope, StorageClass,
};

use super::Checked::{self, Always, InVulkan, Never};
use super::{Cause, Need, Scan, Want};
use crate::definitions::string;
use crate::mapping::GLSL_SET;

const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";
const AMD_BALLOT: &str = "SPV_AMD_shader_ballot";
const AMD_INT16: &str = "SPV_AMD_gpu_shader_int16";
const AMD_HALF: &str = "SPV_AMD_gpu_shader_half_float";
const AMD_HALF_FETCH: &str = "SPV_AMD_gpu_shader_half_float_fetch";

/// The extensions that these rules know of, and the grammar does not.
pub const EXTENSIONS: [&str; 3] = [NON_SEMANTIC, AMD_INT16, AMD_HALF];

/// A width that a module may only store, or also compute with.
struct Narrow {
    fact: Facts,
    name: &'static str,
    /// The capability to compute with it, and then those that allow only the type.
    capabilities: &'static [C],
    /// Extensions that allowed the type before those capabilities did.
    extensions: &'static [&'static str],
    storage: &'static Storage,
}

/// The capabilities to keep numbers of a width in each kind of memory.
struct Storage {
    buffer: C,
    uniform: C,
    push_constant: C,
    interface: Option<C>,
}

static STORAGE_8: Storage = Storage {
    buffer: C::StorageBuffer8BitAccess,
    uniform: C::UniformAndStorageBuffer8BitAccess,
    push_constant: C::StoragePushConstant8,
    interface: None,
};

static STORAGE_16: Storage = Storage {
    buffer: C::StorageBuffer16BitAccess,
    uniform: C::UniformAndStorageBuffer16BitAccess,
    push_constant: C::StoragePushConstant16,
    interface: Some(C::StorageInputOutput16),
};

#[rustfmt::skip]
static NARROW: [Narrow; 3] = [
    Narrow {
        fact: Facts::INT8, name: "an integer of 8 bits", extensions: &[], storage: &STORAGE_8,
        capabilities: &[
            C::Int8, C::StorageBuffer8BitAccess, C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
    },
    Narrow {
        fact: Facts::INT16, name: "an integer of 16 bits", extensions: &[AMD_INT16], storage: &STORAGE_16,
        capabilities: &[
            C::Int16, C::StorageBuffer16BitAccess, C::StoragePushConstant16, C::StorageInputOutput16,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
    },
    Narrow {
        fact: Facts::FLOAT16, name: "a float of 16 bits", extensions: &[AMD_HALF, AMD_HALF_FETCH], storage: &STORAGE_16,
        capabilities: &[
            C::Float16, C::Float16Buffer, C::StorageBuffer16BitAccess, C::StoragePushConstant16,
            C::StorageInputOutput16, C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
    },
];

bitflags::bitflags! {
    /// What is known of an id. A type has the widths of all its parts.
    #[derive(Clone, Copy, Default)]
    pub struct Facts: u8 {
        const INT8 = 1 << 0;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        /// A float of 16 bits in another encoding.
        const OTHER16 = 1 << 3;
        const BUFFER_BLOCK = 1 << 4;
        const GLSL_SET = 1 << 5;
    }
}

impl<F: FnMut(usize, Need)> Scan<'_, F> {
    /// `words` are all but the instruction's first.
    #[inline]
    pub(super) fn prose(&mut self, opcode: Opcode, words: &[u32]) {
        use Opcode as O;
        match (opcode, words) {
            (O::Load | O::Store | O::AccessChain | O::Label | O::Name, _) => {}
            (O::ExtInstImport, [id, name @ ..]) => self.import(*id, &string(name)),
            (O::ExtInst, &[_, _, set, number, ..]) => self.extended(set, Glsl(number)),
            (O::MemoryModel, &[_, model]) => {
                self.has_vulkan_memory = model == MemoryModel::Vulkan.0
            }
            (O::Decorate, &[id, kind, ..]) => self.decoration(id, Decoration(kind)),

            (O::TypeInt, &[id, 8, _]) => self.narrow_type(id, &NARROW[0]),
            (O::TypeInt, &[id, 16, _]) => self.narrow_type(id, &NARROW[1]),
            (O::TypeFloat, &[id, 16]) => self.narrow_type(id, &NARROW[2]),
            (O::TypeFloat, &[id, 16, _]) => self.facts.set(id, Facts::OTHER16),
            (O::TypeInt, [_, 64, _]) => self.must("an integer of 64 bits", &[C::Int64], Always),
            (O::TypeFloat, [_, 64]) => self.must("a float of 64 bits", &[C::Float64], Always),
            (O::TypeVector | O::TypeVectorIdEXT | O::TypeMatrix, &[id, part, _])
            | (O::TypeArray | O::TypeRuntimeArray, &[id, part, ..]) => self.inherit(id, &[part]),
            (O::TypeStruct, [id, members @ ..]) => self.inherit(*id, members),
            (O::TypeImage, _) => self.image_type(words),
            (O::TypePointer, &[_, class, pointee]) => self.pointer(StorageClass(class), pointee),
            (O::TypeUntypedPointerKHR, _) => {
                self.must("an untyped pointer", &NARROW[1].capabilities[1..], Never);
                self.must("an untyped pointer", &[C::UniformAndStorageBuffer16BitAccess], Never);
            }
            (O::Variable, &[ty, ..]) => self.variable(ty),

            (O::ImageRead | O::ImageSparseRead, &[_, _, image, ..]) => {
                self.storage_image(image, &[C::StorageImageReadWithoutFormat]);
            }
            (O::ImageWrite, &[image, ..]) => {
                self.storage_image(image, &[C::StorageImageWriteWithoutFormat]);
            }
            (O::AtomicStore, &[_, _, _, value]) => {
                self.atomic(opcode, self.definitions.type_of(value));
            }
            (O::AtomicFAddEXT | O::AtomicFMinEXT | O::AtomicFMaxEXT, &[ty, ..]) => {
                self.atomic(opcode, self.definitions.get(ty));
            }
            (_, &[ty, ..]) if (O::AtomicLoad..=O::AtomicXor).contains(&opcode) => {
                self.atomic(opcode, self.definitions.get(ty));
            }
            (O::TraceRayKHR, &[_, flags, ..]) | (O::RayQueryInitializeKHR, &[_, _, flags, ..]) => {
                self.ray_flags(self.definitions.constant(flags));
            }
            // These trace rays too, with the flags in other places.
            (O::TypeHitObjectNV | O::TypeHitObjectEXT | O::TraceRayMotionNV, _) => {
                self.ray_flags(None);
            }
            (_, &[ty, ..]) if !self.facts.get(ty).is_empty() && computes(opcode) => {
                self.computed(self.facts.get(ty));
            }
            _ => {}
        }
    }

    fn must(&mut self, what: &'static str, capabilities: &'static [C], checked: Checked) {
        self.need(Cause::Other(what), Want::SomeOf(capabilities), checked);
    }

    /// AMD's extension enables its group instructions with no capability.
    pub(super) fn is_opcode_checked(&self, opcode: Opcode) -> Checked {
        let amd = Opcode::GroupIAddNonUniformAMD..=Opcode::GroupSMaxNonUniformAMD;
        if amd.contains(&opcode) && self.has_amd_ballot() { Never } else { Always }
    }

    pub(super) fn is_enumerant_checked(&self, kind: EnumKind, value: u32) -> Checked {
        match kind {
            // A block of built-ins may declare these and leave them alone.
            EnumKind::BuiltIn
                if matches!(BuiltIn(value), BuiltIn::ClipDistance | BuiltIn::CullDistance) =>
            {
                Never
            }
            EnumKind::GroupOperation
                if value <= GroupOperation::ExclusiveScan.0 && self.has_amd_ballot() =>
            {
                Never
            }
            // The grammar has a scope's needs, but a scope is a constant like any other.
            EnumKind::Scope => Never,
            _ => Always,
        }
    }

    fn has_amd_ballot(&self) -> bool {
        self.declared.extensions.contains(AMD_BALLOT)
    }

    fn import(&mut self, id: u32, name: &str) {
        let cause = Cause::Other("this set of extended instructions");
        match name {
            _ if name.as_bytes() == GLSL_SET => self.facts.set(id, Facts::GLSL_SET),
            _ if name.starts_with("NonSemantic.") && self.declared.minor < 6 => {
                self.need(cause, Want::Extension(&[NON_SEMANTIC]), Always);
            }
            AMD_BALLOT => self.need(cause, Want::Extension(&[AMD_BALLOT]), Never),
            "SPV_AMD_shader_explicit_vertex_parameter" => {
                self.need(cause, Want::SomeOf(&[C::InterpolationFunction]), Never);
            }
            _ => {}
        }
    }

    fn extended(&mut self, set: u32, glsl: Glsl) {
        if self.facts.get(set).contains(Facts::GLSL_SET)
            && let Some(info) = glsl.info()
            && let Some(capabilities @ [_, ..]) = info.requirement().map(|it| it.capabilities)
        {
            self.must(info.name, capabilities, Always);
        }
    }

    fn decoration(&mut self, id: u32, kind: Decoration) {
        match kind {
            Decoration::BufferBlock => self.facts.set(id, Facts::BUFFER_BLOCK),
            // A shader may only round what it stores in 16 bits.
            Decoration::FPRoundingMode => {
                let storage = Want::AnyOf(&NARROW[1].capabilities[1..]);
                self.need(Cause::Other("a rounding mode"), storage, Never);
            }
            _ => {}
        }
    }

    pub(super) fn scope(&mut self, opcode: Opcode, id: u32) {
        let scope = self.definitions.constant(id);
        if let Some(enumerant) = scope.and_then(|it| EnumKind::Scope.enumerant(it)) {
            self.enumerant(EnumKind::Scope, enumerant);
        }
        // A clock's scope is not one of memory.
        if self.has_vulkan_memory
            && opcode != Opcode::ReadClockKHR
            && scope.is_none_or(|it| it == Scope::Device.0)
        {
            // A barrier's other scope, that of execution, is never the device in Vulkan.
            let checked = match (scope, opcode) {
                (None, _) => Never,
                (_, Opcode::ControlBarrier) => InVulkan,
                _ => Always,
            };
            self.must("device scope", &[C::VulkanMemoryModelDeviceScope], checked);
        }
    }

    fn narrow_type(&mut self, id: u32, narrow: &Narrow) {
        self.facts.set(id, narrow.fact);
        let checked = self.is_width_checked(narrow);
        self.need(Cause::Other(narrow.name), Want::AnyOf(narrow.capabilities), checked);
        self.must(narrow.name, &narrow.capabilities[..1], Never);
    }

    fn is_width_checked(&self, narrow: &Narrow) -> Checked {
        if self.declared.meets(Want::Extension(narrow.extensions)) { Never } else { Always }
    }

    fn inherit(&mut self, id: u32, parts: &[u32]) {
        let all = parts.iter().fold(self.facts.get(id), |all, &part| all | self.facts.get(part));
        self.facts.set(id, all);
    }

    /// A shader that may only store a width must not compute with it.
    fn computed(&mut self, facts: Facts) {
        for narrow in NARROW.iter().filter(|it| facts.contains(it.fact)) {
            let checked =
                if self.declared.has(C::Shader) { self.is_width_checked(narrow) } else { Never };
            self.must("a value of 8 or 16 bits", &narrow.capabilities[..1], checked);
        }
    }

    /// Physical memory has no variables.
    fn pointer(&mut self, class: StorageClass, pointee: u32) {
        let sixteen = Facts::INT16 | Facts::FLOAT16 | Facts::OTHER16;
        if class == StorageClass::PhysicalStorageBuffer
            && self.facts.get(pointee).intersects(sixteen)
        {
            self.must("16 bits in a buffer", &[C::StorageBuffer16BitAccess], Never);
        }
    }

    fn variable(&mut self, ty: u32) {
        use StorageClass as S;
        let (Opcode::TypePointer, &[_, class, pointee]) = self.definitions.get(ty) else { return };
        let (class, facts) = (StorageClass(class), self.facts.get(pointee));
        if matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer)
            && self.definitions.get(pointee).0 == Opcode::TypeRuntimeArray
        {
            self.must("a run-time array of descriptors", &[C::RuntimeDescriptorArray], InVulkan);
        }
        if matches!(class, S::Function | S::Private) {
            return self.computed(facts);
        }
        let enabler = |storage: &'static Storage| match class {
            S::Uniform if !facts.contains(Facts::BUFFER_BLOCK) => Some(&storage.uniform),
            S::Uniform | S::StorageBuffer | S::ShaderRecordBufferKHR => Some(&storage.buffer),
            S::PushConstant => Some(&storage.push_constant),
            S::Input | S::Output => storage.interface.as_ref(),
            _ => None,
        };
        let stores = |scan: &mut Self, storage, checked| {
            if let Some(capability) = enabler(storage) {
                scan.must("a variable of 8 or 16 bits", std::slice::from_ref(capability), checked);
            }
        };
        for narrow in NARROW.iter().filter(|it| facts.contains(it.fact)) {
            // `spirv-val` asks no more of a module that may compute with the width.
            let computes = self.declared.has(narrow.capabilities[0]);
            stores(
                self,
                narrow.storage,
                if computes { Never } else { self.is_width_checked(narrow) },
            );
        }
        if facts.contains(Facts::OTHER16) {
            stores(self, &STORAGE_16, Never);
        }
    }

    fn image_type(&mut self, words: &[u32]) {
        let &[_, texel, dim, _, arrayed, multisampled, sampled, ..] = words else { return };
        if let (Opcode::TypeInt, [_, 64, _]) = self.definitions.get(texel) {
            self.must("an image of 64-bit integers", &[C::Int64ImageEXT], Always);
        }
        if (arrayed, multisampled) == (1, 1) && sampled != 1 {
            self.must("an array of multisampled storage images", &[C::ImageMSArray], Never);
        }
        if (multisampled, sampled) == (1, 2)
            && !matches!(Dim(dim), Dim::SubpassData | Dim::TileImageDataEXT)
        {
            self.must("a multisampled storage image", &[C::StorageImageMultisample], Always);
        }
    }

    /// A read or a write.
    fn storage_image(&mut self, image: u32, without_format: &'static [C]) {
        let (Opcode::TypeImage, &[_, _, dim, _, arrayed, multisampled, sampled, format, ..]) =
            self.definitions.type_of(image)
        else {
            return;
        };
        if format == ImageFormat::Unknown.0 && Dim(dim) != Dim::SubpassData {
            self.must("access to an image with no format", without_format, InVulkan);
        }
        let shape: &[C] = match (Dim(dim), arrayed, multisampled) {
            _ if sampled != 2 => return,
            (Dim::Dim1D, ..) => &[C::Image1D],
            (Dim::Rect, ..) => &[C::ImageRect],
            (Dim::Buffer, ..) => &[C::ImageBuffer],
            (Dim::Cube, 1, _) => &[C::ImageCubeArray],
            (_, 1, 1) => &[C::ImageMSArray],
            _ => return,
        };
        self.must("access to this storage image", shape, Always);
    }

    /// The grammar lists the capabilities of all widths for an atomic operation.
    fn atomic(&mut self, opcode: Opcode, ty: (Opcode, &[u32])) {
        use Opcode as O;
        let capability: &[C] = match (opcode, ty) {
            (_, (O::TypeInt, [_, 64, _])) => &[C::Int64Atomics],
            (O::AtomicFAddEXT, (O::TypeFloat, [_, 16])) => &[C::AtomicFloat16AddEXT],
            (O::AtomicFAddEXT, (O::TypeFloat, [_, 32])) => &[C::AtomicFloat32AddEXT],
            (O::AtomicFAddEXT, (O::TypeFloat, [_, 64])) => &[C::AtomicFloat64AddEXT],
            (O::AtomicFMinEXT | O::AtomicFMaxEXT, (_, [_, 16])) => &[C::AtomicFloat16MinMaxEXT],
            (O::AtomicFMinEXT | O::AtomicFMaxEXT, (_, [_, 32])) => &[C::AtomicFloat32MinMaxEXT],
            (O::AtomicFMinEXT | O::AtomicFMaxEXT, (_, [_, 64])) => &[C::AtomicFloat64MinMaxEXT],
            _ => return,
        };
        self.need(Cause::Instruction(opcode), Want::SomeOf(capability), Always);
    }

    /// Flags that are no constant may have any bit.
    fn ray_flags(&mut self, flags: Option<u32>) {
        let culling = RayFlags::SkipTrianglesKHR.0 | RayFlags::SkipAABBsKHR.0;
        if flags.is_none_or(|flags| flags & culling != 0) {
            self.must("skipping primitives", &[C::RayTraversalPrimitiveCullingKHR], Never);
        }
    }
}

/// Whether an instruction makes a value other than by loading, copying or changing a width.
fn computes(opcode: Opcode) -> bool {
    use Opcode as O;
    [
        O::Constant..=O::ConstantComposite,
        O::VectorExtractDynamic..=O::CompositeInsert,
        O::ConvertFToU..=O::ConvertUToF,
        O::Bitcast..=O::Not,
    ]
    .iter()
    .any(|range| range.contains(&opcode))
}
