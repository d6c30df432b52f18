//! The needs that the specifications give in their text, and the grammar does not.

use lapidary_grammar::{
    AddressingModel, BuiltIn, Capability as C, Decoration, Dim, EnumKind, FPEncoding, GLSL_SET,
    Glsl, GroupOperation, ImageFormat, MemoryModel, Opcode, Requirement, Scope, StorageClass,
};

use super::Checked::{self, Always, InVulkan, Never};
use super::widths::{AMD_HALF, AMD_INT16, STORES_16};
use super::{Cause, Facts, Need, Scan, Want};
use crate::definitions::string;

pub const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";
pub const AMD_BALLOT: &str = "SPV_AMD_shader_ballot";

/// The extensions that are older than the grammar, and that it has no row for.
pub const EXTENSIONS: [&str; 5] =
    [NON_SEMANTIC, AMD_INT16, AMD_HALF, "SPV_AMD_gcn_shader", "SPV_AMD_shader_trinary_minmax"];

impl<F: FnMut(usize, Need)> Scan<'_, F> {
    /// The needs of what stands outside functions. `words` are all but the instruction's first.
    pub(super) fn declaration(&mut self, opcode: Opcode, words: &[u32]) {
        use Opcode as O;
        match (opcode, words) {
            (O::ExtInstImport, [id, name @ ..]) => self.import(*id, &string(name)),
            (O::MemoryModel, &[addressing, model]) => {
                self.is_logical = addressing == AddressingModel::Logical.0;
                self.has_vulkan_memory = model == MemoryModel::Vulkan.0;
            }
            (O::Decorate, &[id, kind, ..]) => self.decoration(id, Decoration(kind)),

            (O::TypeInt, &[id, 8, _]) => self.narrow_type(id, Facts::INT8),
            (O::TypeInt, &[id, 16, _]) => self.narrow_type(id, Facts::INT16),
            (O::TypeFloat, &[id, 16]) => self.narrow_type(id, Facts::FLOAT16),
            (O::TypeFloat, &[id, 16, _]) => self.facts.set(id, Facts::OTHER16),
            (O::TypeInt, [_, 64, _]) => {
                // `spirv-val` lets the capability for images of them stand in.
                let checked = if self.declared.has(C::Int64ImageEXT) { Never } else { Always };
                self.must("an integer of 64 bits", &[C::Int64], checked);
            }
            (O::TypeFloat, [_, 64]) => self.must("a float of 64 bits", &[C::Float64], Always),
            (O::TypeVector, &[id, lane, ..2 | 5..]) => {
                self.must("a vector of this length", &[C::LongVectorEXT, C::Vector16], Always);
                self.inherit(id, &[lane]);
            }
            (O::TypeCooperativeMatrixKHR, &[id, component, ..]) => {
                self.encoded_float(opcode, component);
                self.inherit(id, &[component]);
            }
            (O::TypeVector | O::TypeVectorIdEXT | O::TypeMatrix, &[id, part, _])
            | (O::TypeArray | O::TypeRuntimeArray, &[id, part, ..]) => self.inherit(id, &[part]),
            (O::TypeStruct, [id, members @ ..]) => self.inherit(*id, members),
            (O::TypeImage, _) => self.image_type(words),
            (O::TypePointer, &[_, class, pointee]) => self.pointer(StorageClass(class), pointee),
            (O::TypeUntypedPointerKHR, _) => {
                self.must("an untyped pointer", STORES_16, Never);
            }
            _ => _ = self.operation(opcode, words),
        }
    }

    /// The needs of what may stand in a function. Gives whether this opcode ever has any.
    pub(super) fn operation(&mut self, opcode: Opcode, words: &[u32]) -> bool {
        use Opcode as O;
        let is_computed = self.computation(opcode, words);
        match (opcode, words) {
            (O::Variable, &[ty, ..]) => self.variable(ty),
            (O::ExtInst, [_, _, set, number, operands @ ..]) => {
                self.extended(*set, Glsl(*number), operands)
            }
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
            (_, &[_, _, vector, ..]) if (O::SDot..=O::SUDotAccSat).contains(&opcode) => {
                self.dot_product(vector);
            }
            (O::PtrEqual | O::PtrNotEqual, &[_, _, pointer, _]) => {
                self.variable_pointer(self.definitions.type_of(pointer));
            }
            (O::Select | O::Phi, &[ty, ..]) => self.variable_pointer(self.definitions.get(ty)),
            (O::Dot, &[ty, ..]) => self.encoded_float(opcode, ty),
            _ => return is_computed,
        }
        true
    }

    pub(super) fn must(
        &mut self,
        what: &'static str,
        capabilities: &'static [C],
        checked: Checked,
    ) {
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
            _ if name == GLSL_SET => self.facts.set(id, Facts::GLSL_SET),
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

    fn extended(&mut self, set: u32, glsl: Glsl, operands: &[u32]) {
        let Some(info) = glsl.info().filter(|_| self.facts.get(set).contains(Facts::GLSL_SET))
        else {
            return;
        };
        if let Some(capabilities @ [_, ..]) = info.requirement().map(|it| it.capabilities) {
            self.must(info.name, capabilities, Always);
        }
        operands.first().inspect(|&&operand| self.computed_from(operand));
    }

    fn decoration(&mut self, id: u32, kind: Decoration) {
        match kind {
            Decoration::Block => self.facts.set(id, Facts::BLOCK),
            Decoration::BufferBlock => self.facts.set(id, Facts::BUFFER_BLOCK),
            // A shader may only round what it stores in 16 bits.
            Decoration::FPRoundingMode => {
                self.need(Cause::Other("a rounding mode"), Want::AnyOf(STORES_16), Never);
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

    fn variable(&mut self, ty: u32) {
        use StorageClass as S;
        let (Opcode::TypePointer, &[_, class, pointee]) = self.definitions.get(ty) else { return };
        let (class, facts) = (StorageClass(class), self.facts.get(pointee));
        if matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer)
            && self.definitions.get(pointee).0 == Opcode::TypeRuntimeArray
        {
            self.must("a run-time array of descriptors", &[C::RuntimeDescriptorArray], InVulkan);
        }
        if class == S::Workgroup && facts.contains(Facts::BLOCK) {
            self.must("a block of shared memory", &[C::WorkgroupMemoryExplicitLayoutKHR], InVulkan);
        }
        self.stored(class, facts);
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
        let shape = storage_image_capability(Dim(dim), arrayed == 1, multisampled == 1);
        if sampled == 2 && !shape.is_empty() {
            self.must("access to this storage image", shape, Always);
        }
    }

    fn atomic(&mut self, opcode: Opcode, ty: (Opcode, &[u32])) {
        if let (kind @ Opcode::TypeInt, &[_, bits, _]) | (kind @ Opcode::TypeFloat, &[_, bits]) = ty
            && let capability @ [_] = atomic_capability(opcode, kind == Opcode::TypeFloat, bits)
        {
            self.need(Cause::Instruction(opcode), Want::SomeOf(capability), Always);
        }
    }

    fn dot_product(&mut self, vector: u32) {
        match self.definitions.type_of(vector).0 {
            Opcode::TypeInt => {
                self.must("a packed dot product", &[C::DotProductInput4x8BitPacked], Always);
            }
            _ => self.must(
                "a dot product",
                &[C::DotProductInputAll, C::DotProductInput4x8Bit],
                Always,
            ),
        }
    }

    /// A choice between pointers of this type, or a comparison of them.
    fn variable_pointer(&mut self, ty: (Opcode, &[u32])) {
        if let (Opcode::TypePointer, &[_, class, _]) = ty
            && self.is_logical
            && matches!(StorageClass(class), StorageClass::StorageBuffer | StorageClass::Workgroup)
        {
            self.must("a variable pointer", &[C::VariablePointersStorageBuffer], Always);
        }
    }

    /// The floats that are not IEEE 754's need more for some uses than for their type.
    fn encoded_float(&mut self, opcode: Opcode, ty: u32) {
        let (Opcode::TypeFloat, &[_, _, encoding]) = self.definitions.get(ty) else { return };
        if let capability @ [_] = encoding_capability(opcode, FPEncoding(encoding)) {
            self.need(Cause::Instruction(opcode), Want::SomeOf(capability), Always);
        }
    }
}

/// An instruction's own capability answers for its version. `Shader` is no one's own.
pub(super) fn is_version_checked(requirement: &Requirement) -> Checked {
    if matches!(requirement.capabilities, [] | [C::Shader]) { Always } else { Never }
}

/// The minor number of the first version of SPIR-V that an extension can be added to.
pub fn least_version(extension: &str) -> u8 {
    match extension.trim_start_matches("SPV_") {
        "KHR_vulkan_memory_model" | "QCOM_cooperative_matrix_conversion" => 3,
        "KHR_ray_tracing" | "KHR_opacity_micromap" | "KHR_workgroup_memory_explicit_layout" => 4,
        "EXT_mesh_shader" | "EXT_shader_invocation_reorder" | "NV_shader_invocation_reorder" => 4,
        "NV_cluster_acceleration_structure" | "NV_linear_swept_spheres" => 4,
        "QCOM_image_processing" | "QCOM_image_processing2" => 4,
        _ => 0,
    }
}

/// What it takes to read or write a storage image of this shape, if anything.
pub fn storage_image_capability(dim: Dim, arrayed: bool, multisampled: bool) -> &'static [C] {
    match (dim, arrayed, multisampled) {
        (Dim::Dim1D, ..) => &[C::Image1D],
        (Dim::Rect, ..) => &[C::ImageRect],
        (Dim::Buffer, ..) => &[C::ImageBuffer],
        (Dim::Cube, true, _) => &[C::ImageCubeArray],
        (_, true, true) => &[C::ImageMSArray],
        _ => &[],
    }
}

/// What an atomic needs at this width, if anything. The grammar lists those of all widths together.
pub fn atomic_capability(opcode: Opcode, is_float: bool, bits: u32) -> &'static [C] {
    use Opcode as O;
    match (opcode, is_float, bits) {
        (_, false, 64) => &[C::Int64Atomics],
        (O::AtomicFAddEXT, true, 16) => &[C::AtomicFloat16AddEXT],
        (O::AtomicFAddEXT, true, 32) => &[C::AtomicFloat32AddEXT],
        (O::AtomicFAddEXT, true, 64) => &[C::AtomicFloat64AddEXT],
        (O::AtomicFMinEXT | O::AtomicFMaxEXT, true, 16) => &[C::AtomicFloat16MinMaxEXT],
        (O::AtomicFMinEXT | O::AtomicFMaxEXT, true, 32) => &[C::AtomicFloat32MinMaxEXT],
        (O::AtomicFMinEXT | O::AtomicFMaxEXT, true, 64) => &[C::AtomicFloat64MinMaxEXT],
        _ => &[],
    }
}

/// What a dot product or a cooperative matrix of floats in this encoding needs, if anything.
pub fn encoding_capability(opcode: Opcode, encoding: FPEncoding) -> &'static [C] {
    match (opcode, encoding) {
        (Opcode::Dot, FPEncoding::BFloat16KHR) => &[C::BFloat16DotProductKHR],
        (Opcode::Dot, _) => &[],
        (_, FPEncoding::BFloat16KHR) => &[C::BFloat16CooperativeMatrixKHR],
        (_, FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => {
            &[C::Float8CooperativeMatrixEXT]
        }
        _ => &[],
    }
}
