//! Lists the needs of a module in the IR, as [`scan`](super::scan) does those of its words.

use lapidary_analysis::descriptors::{is_handle, non_uniform_capability};
use lapidary_analysis::interface::innermost;
use lapidary_grammar::{
    BuiltIn, Capability as C, Choice, Count, Decoration, Dim, EnumKind, ExecutionModel as Stage,
    FPEncoding, GroupOperation, ImageFormat, ImageOperands, InstructionClass, Kind, MemoryModel,
    Opcode, Operand, Requirement, Scope, StorageClass as S, choices,
};
use lapidary_ir::{
    Annotation, Class, Encoding, Family, Flags, Holds, Image, Member, Module, Op, Table, TexFlags,
    TexOperand, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::declared::Declared;
use super::widths::NARROW;
use super::{Cause, Checked, Need, Want, prose};
use crate::mapping::{FLAG_DECORATIONS, IMAGE_FLAGS, IMAGE_OPERANDS};

pub struct Survey<'a> {
    module: &'a Module,
    declared: &'a Declared,
    /// In the order in which they first arose.
    pub needs: Vec<Need>,
    /// The extensions that go by the names of their instruction sets.
    pub sets: Vec<String>,
    pub is_physical: bool,
    wants: FxHashSet<(Want, bool)>,
    seen_ops: [bool; Op::ALL.len()],
    seen_types: Table<bool, Type>,
    pending_types: Vec<Type>,
    /// The narrow widths that it does more with than load, store and convert.
    computed: Holds,
}

/// Whether a member of a block needs its capability only if it is used. `gl_PerVertex` has these
/// whether or not a device does.
fn is_optional(module: &Module, member: &Member) -> bool {
    let built_in = module.annotation_word(&member.decorations, Decoration::BuiltIn).map(BuiltIn);
    matches!(built_in, Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance))
}

impl<'a> Survey<'a> {
    pub fn of(module: &'a Module, declared: &'a Declared) -> Self {
        let mut survey = Self {
            module,
            declared,
            needs: Vec::new(),
            sets: Vec::new(),
            is_physical: false,
            wants: FxHashSet::default(),
            seen_ops: [false; Op::ALL.len()],
            seen_types: Table::new(),
            pending_types: Vec::new(),
            computed: Holds::empty(),
        };
        survey.header();
        for &global in &module.globals {
            survey.instruction(global);
            // Even a conversion makes a constant here.
            if module[global].op != Op::Global {
                survey.computed |= module.types.holds(module[global].ty);
            }
        }
        for function in module.functions.values() {
            survey.mention(function.result);
            survey.value(function.value);
            module.params(function.entry).iter().for_each(|&param| survey.param(param));
            function.body.iter().for_each(|&inst| survey.instruction(inst));
        }
        while let Some(ty) = survey.pending_types.pop() {
            survey.ty(ty);
        }
        for narrow in &NARROW {
            if survey.computed.contains(narrow.holds) {
                survey.must(&narrow.capabilities[..1]);
            }
        }
        survey
    }

    fn header(&mut self) {
        let module = self.module;
        self.must(&[C::Shader]);
        self.enumerant(EnumKind::MemoryModel, module.header.memory_model.0, &[]);
        self.enumerant(EnumKind::AddressingModel, module.header.addressing.0, &[]);
        if module.entry_points.is_empty() {
            self.must(&[C::Linkage]);
        }
        for entry in &module.entry_points {
            self.enumerant(EnumKind::ExecutionModel, entry.model.0, &[]);
            for mode in &entry.modes {
                self.enumerant(EnumKind::ExecutionMode, mode.kind.0, &mode.operands);
            }
        }
        if let Some(debug) = &module.debug {
            self.import(debug.set.as_bytes());
        }
    }

    fn param(&mut self, param: Value) {
        self.value(param);
        self.computed |= self.module.types.holds(self.module[param].ty);
        if self.class_of(param) == Some(S::StorageBuffer) {
            self.must(&[C::VariablePointersStorageBuffer]);
        }
    }

    /// The type, the flags and the decorations of a value.
    fn value(&mut self, value: Value) {
        let inst = self.module[value];
        self.mention(inst.ty);
        if inst.flags.is_empty() {
            return;
        }
        let fast_math = (Decoration::FPFastMathMode, Flags::FAST_MATH);
        for (decoration, flag) in FLAG_DECORATIONS.into_iter().chain([fast_math]) {
            if inst.flags.contains(flag) {
                self.enumerant(EnumKind::Decoration, decoration.0, &[]);
            }
        }
        self.decorations(self.module.decorations(value));
        if inst.flags.contains(Flags::NON_UNIFORM) {
            self.non_uniform(value);
        }
    }

    /// Follows a pointer, an image or a sampler that is marked back to its array of descriptors.
    fn non_uniform(&mut self, marked: Value) {
        let module = self.module;
        let mut pending = SmallVec::<[Value; 2]>::from_slice(&[marked]);
        while let Some(value) = pending.pop() {
            let operands = module.operands(value);
            match module[value].op {
                _ if !is_handle(module, value) => {}
                Op::Combine => pending.extend_from_slice(operands),
                Op::Access if let Some(needed) = self.indexed_descriptors(value) => {
                    self.must(std::slice::from_ref(needed));
                }
                Op::Access | Op::Load | Op::Copy | Op::ImageOf | Op::TexelPointer => {
                    pending.push(operands[0])
                }
                _ => {}
            }
        }
    }

    /// If an access picks a descriptor at run time, what it needs where invocations pick differently.
    fn indexed_descriptors(&self, access: Value) -> Option<&'static C> {
        let module = self.module;
        let &[array, index, ..] = module.operands(access) else { return None };
        let is_array = matches!(module.types[module.pointee(array)?], TypeKind::Array { .. });
        let picks = module[array].op == Op::Global && is_array && !module[index].op.is_constant();
        picks.then(|| non_uniform_capability(module, array))?
    }

    fn decorations(&mut self, decorations: &[Annotation<Decoration>]) {
        for Annotation { kind, operands } in decorations {
            self.enumerant(EnumKind::Decoration, kind.0, operands);
            if let (Decoration::BuiltIn, &[built_in]) = (*kind, &operands[..]) {
                self.module.word(built_in).into_iter().for_each(|it| self.built_in(BuiltIn(it)));
            }
        }
    }

    /// Follows indices into an input or an output, to the members of a block that they select. With
    /// `is_whole`, every member of what they lead to is used.
    fn built_in_members(&mut self, pointer: Value, indices: &[Value], is_whole: bool) {
        let (module, types) = (self.module, &self.module.types);
        let is_interface = matches!(self.class_of(pointer), Some(S::Input | S::Output));
        let Some(mut ty) = module.pointee(pointer).filter(|_| is_interface) else { return };
        for index in indices.iter().map(|&it| module.bits(it).unwrap_or(0) as u32) {
            if let Some(def) = types.struct_def(ty) {
                return self.decorations(&def.members[index as usize].decorations);
            }
            ty = types.member(ty, index).unwrap_or(ty);
        }
        if let (true, Some(def)) = (is_whole, types.struct_def(innermost(module, ty))) {
            def.members.iter().for_each(|member| self.decorations(&member.decorations));
        }
    }

    /// What a built-in needs only in some stages.
    fn built_in(&mut self, built_in: BuiltIn) {
        for entry in &self.module.entry_points {
            self.must(match (built_in, entry.model) {
                (BuiltIn::Layer, Stage::Vertex | Stage::TessellationEvaluation) => {
                    &[C::ShaderLayer, C::ShaderViewportIndexLayerEXT]
                }
                (BuiltIn::ViewportIndex, Stage::Vertex | Stage::TessellationEvaluation) => {
                    &[C::ShaderViewportIndex, C::ShaderViewportIndexLayerEXT]
                }
                (BuiltIn::PointSize, Stage::Geometry) => &[C::GeometryPointSize],
                (
                    BuiltIn::PointSize,
                    Stage::TessellationControl | Stage::TessellationEvaluation,
                ) => &[C::TessellationPointSize],
                _ => continue,
            });
        }
    }

    fn instruction(&mut self, inst: Value) {
        let module = self.module;
        let (op, operands) = (module[inst].op, module.operands(inst));
        self.value(inst);
        self.widths(inst);
        if !std::mem::replace(&mut self.seen_ops[op as usize], true) {
            self.operation(op);
        }
        for &param in module.placed_label(inst).map_or(&[][..], |label| module.params(label)) {
            self.value(param);
            self.chosen(param);
        }
        match op.family() {
            _ if matches!(op, Op::Global | Op::Local) => self.variable(inst),
            _ if op == Op::Access => {
                self.access(inst);
                self.built_in_members(operands[0], &operands[1..], false);
            }
            _ if op == Op::Select => self.chosen(inst),
            Family::Opaque => self.opaque(inst),
            Family::Memory => {
                operands.iter().for_each(|&it| self.built_in_members(it, &[], true));
                let sides = match op {
                    Op::CopyMemory => module.copy_operands(inst),
                    _ => [module.memory_operands(inst), None],
                };
                let scopes = sides.iter().flatten().flat_map(|it| [it.available, it.visible]);
                scopes.flatten().for_each(|scope| self.scope(scope));
            }
            Family::Atomic => {
                self.scope(operands[1]);
                let counts =
                    matches!(op, Op::AtomicLoad | Op::AtomicIncrement | Op::AtomicDecrement);
                if !counts && self.class_of(operands[0]) == Some(S::AtomicCounter) {
                    self.must(&[C::AtomicStorageOps]);
                }
                let ty = module.pointee(operands[0]).expect("the atomic verifies");
                let shape = module.types.shape(ty);
                if let Some(Encoding::Core(opcode)) = op.encoding() {
                    let is_float = shape.class == Class::Float;
                    self.must(match shape.lanes {
                        1 => prose::atomic_capability(opcode, is_float, shape.bits.into()),
                        _ => &[C::AtomicFloat16VectorNV],
                    });
                }
            }
            Family::Barrier => self.scope(operands[usize::from(op == Op::ControlBarrier)]),
            Family::Sample | Family::Texel => self.texture(inst),
            Family::Ballot | Family::Reduce if let Some(word) = module.word(operands[1]) => {
                if op.family() == Family::Reduce {
                    self.reduction(word);
                }
                self.enumerant(EnumKind::GroupOperation, word, &[]);
            }
            Family::IntDot => {
                let factor = module.types.shape(module[operands[0]].ty);
                self.must(match (factor.lanes, factor.bits) {
                    (1, _) => &[C::DotProductInput4x8BitPacked],
                    (4, 8) => &[C::DotProductInput4x8Bit, C::DotProductInputAll],
                    _ => &[C::DotProductInputAll],
                });
            }
            _ => {}
        }
    }

    /// What every use of an operation needs.
    fn operation(&mut self, op: Op) {
        match op.encoding().or(op.opaque_opcode().map(Encoding::Core)) {
            Some(Encoding::Core(opcode)) => self.opcode(opcode),
            Some(Encoding::Glsl(glsl)) => {
                let requirement = glsl.info().and_then(|info| info.requirement());
                self.must(requirement.map_or(&[], |it| it.capabilities));
            }
            None => {}
        }
    }

    /// Notes the narrow widths that an instruction computes with, and the types of its constants.
    fn widths(&mut self, inst: Value) {
        let (module, types) = (self.module, &self.module.types);
        let op = module[inst].op;
        let only_moves = matches!(
            op,
            Op::Load | Op::Store | Op::Copy | Op::FConvert | Op::UConvert | Op::SConvert
        );
        for &value in module.operands(inst).iter().chain([&inst]) {
            let (ty, is_constant) = (module[value].ty, module[value].op.is_constant());
            let is_aggregate = matches!(types[ty], TypeKind::Struct(_) | TypeKind::Array { .. });
            if is_constant || module[value].op == Op::TypeName {
                self.mention(ty);
            }
            if !only_moves || is_constant || is_aggregate {
                self.computed |= types.holds(ty);
            }
        }
    }

    fn variable(&mut self, variable: Value) {
        let (module, types) = (self.module, &self.module.types);
        let (Some(class), Some(ty)) = (self.class_of(variable), module.pointee(variable)) else {
            return;
        };
        let has = |kind| {
            let def = types.struct_def(innermost(module, ty));
            def.is_some_and(|def| def.decorations.iter().any(|it| it.kind == kind))
        };
        if matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer)
            && matches!(types[ty], TypeKind::Array { len: None, .. })
        {
            self.must(&[C::RuntimeDescriptorArray]);
        }
        let is_shared_block = class == S::Workgroup && has(Decoration::Block);
        if is_shared_block {
            self.must(&[C::WorkgroupMemoryExplicitLayoutKHR]);
        }
        for narrow in NARROW.iter().filter(|it| types.holds(ty).contains(it.holds)) {
            match narrow.storage.capability(class, has(Decoration::BufferBlock)) {
                Some(capability) => self.must(std::slice::from_ref(capability)),
                None if is_shared_block => {
                    self.must(std::slice::from_ref(&narrow.storage.shared_block))
                }
                None => self.computed |= narrow.holds,
            }
        }
    }

    /// An index into an array of descriptors.
    fn access(&mut self, inst: Value) {
        let Some(capability) = self.indexed_descriptors(inst) else { return };
        if self.module.is_non_uniform(self.module.operands(inst)[1]) {
            return self.must(std::slice::from_ref(capability));
        }
        // Front ends take the older kinds of uniform index for granted.
        self.must(match *capability {
            C::InputAttachmentArrayNonUniformIndexing => &[C::InputAttachmentArrayDynamicIndexing],
            C::UniformTexelBufferArrayNonUniformIndexing => {
                &[C::UniformTexelBufferArrayDynamicIndexing]
            }
            C::StorageTexelBufferArrayNonUniformIndexing => {
                &[C::StorageTexelBufferArrayDynamicIndexing]
            }
            _ => &[],
        });
    }

    /// A value that is selected, merged or compared, and may be a pointer.
    fn chosen(&mut self, value: Value) {
        self.must(match self.class_of(value) {
            // That one allows no choice between buffers, so only a front end can know that it will do.
            Some(S::StorageBuffer) if self.declared.has(C::VariablePointersStorageBuffer) => &[],
            Some(S::StorageBuffer | S::Workgroup) => &[C::VariablePointers],
            _ => &[],
        });
    }

    fn texture(&mut self, inst: Value) {
        let (module, op) = (self.module, self.module[inst].op);
        let tex = module.tex(inst).expect("the instruction verifies");
        let image = module.types.image(module[tex.image].ty).expect("the instruction verifies");
        if tex.flags.contains(TexFlags::SPARSE) {
            self.must(&[C::SparseResidency]);
        }
        let is_formatless = image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData;
        match op {
            Op::QueryLod => self.opcode(Opcode::ImageQueryLod),
            Op::ImageRead if is_formatless => self.must(&[C::StorageImageReadWithoutFormat]),
            Op::ImageWrite if is_formatless => self.must(&[C::StorageImageWriteWithoutFormat]),
            _ => {}
        }
        if tex[TexOperand::Lod].or(tex[TexOperand::Bias]).is_some() {
            self.must(match op {
                Op::Gather => &[C::ImageGatherBiasLodAMD],
                Op::ImageRead | Op::ImageWrite => &[C::ImageReadWriteLodAMD],
                _ => &[],
            });
        }
        for (bit, operand) in IMAGE_OPERANDS {
            let Some(value) = tex[operand] else { continue };
            let is_constant = || module[value].op.is_constant() || module.globals.contains(&value);
            let applies = match bit {
                ImageOperands::ConstOffset | ImageOperands::ConstOffsets => is_constant(),
                ImageOperands::Offset | ImageOperands::Offsets => !is_constant(),
                _ => true,
            };
            if applies {
                self.enumerant(EnumKind::ImageOperands, bit.0, &[]);
            }
        }
        for (bit, _) in IMAGE_FLAGS.into_iter().filter(|row| tex.flags.contains(row.1)) {
            self.enumerant(EnumKind::ImageOperands, bit.0, &[]);
        }
        let scopes = [tex[TexOperand::Available], tex[TexOperand::Visible]];
        scopes.into_iter().flatten().for_each(|scope| self.scope(scope));
    }

    fn opaque(&mut self, inst: Value) {
        let module = self.module;
        let operands = module.operands(inst);
        let opcode = Opcode(module.word(operands[0]).expect("the instruction verifies"));
        if !self.declared.enables_by_alias(opcode) {
            self.opcode(opcode);
        }
        if (Opcode::GroupNonUniformIAdd..=Opcode::GroupNonUniformLogicalXor).contains(&opcode) {
            operands
                .get(2)
                .and_then(|&it| module.word(it))
                .into_iter()
                .for_each(|it| self.reduction(it));
        }
        match opcode {
            Opcode::PtrEqual | Opcode::PtrNotEqual | Opcode::PtrDiff => {
                operands.get(1).into_iter().for_each(|&pointer| self.chosen(pointer));
            }
            Opcode::Dot => self.encoded_float(opcode, module[inst].ty),
            // Their own capability answers for their kind of reduction.
            _ if opcode.class() == InstructionClass::Group => {
                // Only AMD's extension gives a shader `Groups`.
                let capabilities = opcode.info().and_then(|it| it.requirement());
                if capabilities.is_some_and(|it| it.capabilities == [C::Groups]) {
                    let want = Want::Extension(&[prose::AMD_BALLOT]);
                    self.need(Cause::Instruction(opcode), want, Checked::InVulkan);
                }
            }
            _ => {
                self.operands(opcode.info().map_or(&[], |info| info.operands), None, &operands[1..])
            }
        }
        for &set in operands.iter().filter(|&&it| module[it].op == Op::Import) {
            self.import(module.bytes(module.operands(set)[0]).unwrap_or_default());
        }
    }

    /// The grammar lets the capability for one kind of reduction stand for another.
    fn reduction(&mut self, kind: u32) {
        if kind <= GroupOperation::ExclusiveScan.0 {
            self.must(&[C::GroupNonUniformArithmetic]);
        }
    }

    /// A use of a type that may be a float, but not IEEE 754's.
    fn encoded_float(&mut self, opcode: Opcode, ty: Type) {
        let module = self.module;
        if let TypeKind::Opaque { opcode: Opcode::TypeFloat, operands } = module.types[ty]
            && let Some(encoding) = module.operands(operands).get(1).and_then(|&it| module.word(it))
        {
            self.must(prose::encoding_capability(opcode, FPEncoding(encoding)));
        }
    }

    fn import(&mut self, name: &[u8]) {
        if name.starts_with(b"NonSemantic.") && self.declared.minor < 6 {
            self.need(
                Cause::Other("a set"),
                Want::Extension(&[prose::NON_SEMANTIC]),
                Checked::Always,
            );
        } else if name.starts_with(b"SPV_") {
            self.sets.push(String::from_utf8_lossy(name).into_owned());
        }
    }

    fn scope(&mut self, scope: Value) {
        if self.module.header.memory_model == MemoryModel::Vulkan
            && self.module.bits(scope).is_none_or(|it| it == Scope::Device.0.into())
        {
            self.must(&[C::VulkanMemoryModelDeviceScope]);
        }
    }

    fn mention(&mut self, ty: Type) {
        if !std::mem::replace(&mut self.seen_types[ty], true) {
            self.pending_types.push(ty);
        }
    }

    fn ty(&mut self, ty: Type) {
        let (module, types) = (self.module, &self.module.types);
        types.parts(ty, |part| self.mention(part), |_| {});
        match types[ty] {
            TypeKind::Int { bits: 64, .. } => self.must(&[C::Int64]),
            TypeKind::Float { bits: 64 } => self.must(&[C::Float64]),
            TypeKind::Int { .. } | TypeKind::Float { .. } => {
                let narrow = NARROW.iter().find(|it| it.holds == types.holds(ty));
                self.must(narrow.map_or(&[], |it| it.capabilities));
            }
            TypeKind::Array { len: Some(len), .. } => {
                self.mention(module[len].ty);
                self.computed |= types.holds(module[len].ty);
            }
            TypeKind::Struct(id) => {
                self.decorations(&types[id].decorations);
                for member in types[id].members.iter().filter(|it| !is_optional(module, it)) {
                    self.decorations(&member.decorations);
                }
            }
            TypeKind::Pointer { class, pointee, .. } => {
                self.enumerant(EnumKind::StorageClass, class.0, &[]);
                if class == S::PhysicalStorageBuffer {
                    self.is_physical = true;
                    for narrow in NARROW.iter().filter(|it| types.holds(pointee).contains(it.holds))
                    {
                        self.must(std::slice::from_ref(&narrow.storage.buffer));
                    }
                }
            }
            TypeKind::Image(image) => self.image(image),
            TypeKind::Opaque { opcode, operands } => {
                let operands = module.operands(operands);
                match (opcode, operands) {
                    (Opcode::TypeVector, &[_, len]) if !matches!(module.word(len), Some(2..=4)) => {
                        self.must(&[C::LongVectorEXT])
                    }
                    (Opcode::TypeCooperativeMatrixKHR, &[component, ..]) => {
                        self.encoded_float(opcode, module[component].ty);
                    }
                    // Where no stage traces rays, it can only be for a query.
                    (Opcode::TypeAccelerationStructureKHR, _) => {
                        self.must(&[C::RayQueryKHR, C::RayTracingKHR, C::RayTracingNV]);
                    }
                    _ => {}
                }
                self.opcode(opcode);
                self.operands(opcode.info().map_or(&[], |info| info.operands), None, operands);
            }
            _ => {}
        }
    }

    fn image(&mut self, image: Image) {
        self.enumerant(EnumKind::ImageFormat, image.format.0, &[]);
        let texel = self.module.types.shape(image.texel);
        if (texel.class, texel.bits) == (Class::Int, 64) {
            self.must(&[C::Int64ImageEXT]);
        }
        if !image.is_storage() {
            if image.dim == Dim::Cube && image.arrayed {
                self.must(&[C::SampledCubeArray]);
            }
        } else if !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
            self.must(prose::storage_image_capability(
                image.dim,
                image.arrayed,
                image.multisampled,
            ));
            self.must(if image.multisampled { &[C::StorageImageMultisample] } else { &[] });
        }
        // Last, since a capability for storage images implies the one for sampled images.
        self.enumerant(EnumKind::Dim, image.dim.0, &[]);
    }

    fn class_of(&self, pointer: Value) -> Option<S> {
        self.module.types.storage_class(self.module[pointer].ty)
    }

    /// An enumerant, with its parameters.
    fn enumerant(&mut self, kind: EnumKind, value: u32, parameters: &[Value]) {
        let grammar = [Operand { kind: Kind::Enum(kind), count: Count::One }];
        self.operands(&grammar, Some(value), parameters);
    }

    /// The enumerants and types among operands that the grammar describes, perhaps after a `first` word.
    fn operands(&mut self, grammar: &[Operand], first: Option<u32>, operands: &[Value]) {
        let module = self.module;
        let mut words = SmallVec::<[u32; 8]>::from_iter(first);
        for &operand in operands {
            self.mention(module[operand].ty);
            // A text stands as an empty one, and any other value's index as its id.
            let other = if module[operand].op == Op::Text { 0 } else { operand.index() as u32 };
            words.push(module.word(operand).unwrap_or(other));
        }
        // Missing parameters are no matter: the walk reports each enumerant before it reads them.
        _ = choices(grammar, &words, |choice| match choice {
            Choice::Enumerant(kind, enumerant) => {
                let cause = Cause::Enumerant(kind, enumerant.name);
                enumerant
                    .requirement()
                    .into_iter()
                    .for_each(|it| self.require(cause, it, Checked::Always));
            }
            Choice::Scope(id) => {
                let scope = operands.iter().find(|operand| operand.index() == id as usize);
                scope.into_iter().for_each(|&scope| self.scope(scope));
            }
        });
    }

    fn opcode(&mut self, opcode: Opcode) {
        let Some(requirement) = opcode.info().and_then(|info| info.requirement()) else { return };
        self.require(
            Cause::Instruction(opcode),
            requirement,
            prose::is_version_checked(requirement),
        );
    }

    fn require(&mut self, cause: Cause, requirement: &'static Requirement, checked: Checked) {
        self.must(requirement.capabilities);
        if let Some(want) = self.declared.lacks_in_core(requirement) {
            self.need(cause, want, checked);
        }
    }

    /// Any one of these capabilities, unless there are none.
    fn must(&mut self, capabilities: &'static [C]) {
        if !capabilities.is_empty() {
            self.need(Cause::Other("the module"), Want::AnyOf(capabilities), Checked::Always);
        }
    }

    fn need(&mut self, cause: Cause, want: Want, checked: Checked) {
        if self.wants.insert((want, checked == Checked::Never)) {
            self.needs.push(Need { want, checked, cause });
        }
    }
}
