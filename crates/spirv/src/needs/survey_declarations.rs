//! The part of the [`Survey`] that looks at entry points, variables, decorations and types.

use lapidary_analysis::interface::innermost;
use lapidary_grammar::{
    BuiltIn, Capability as C, Decoration, Dim, EnumKind, ExecutionModel as Stage, FPEncoding,
    Opcode, StorageClass as S,
};
use lapidary_ir::{Annotation, Class, Image, Member, Module, Type, TypeKind, Value};

use super::prose;
use super::survey::Survey;
use super::widths::NARROW;

/// Whether a member of a block needs its capability only if it is used. `gl_PerVertex` has these
/// whether or not a device does.
fn is_optional(module: &Module, member: &Member) -> bool {
    let built_in = module.annotation_word(&member.decorations, Decoration::BuiltIn).map(BuiltIn);
    matches!(built_in, Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance))
}

impl Survey<'_> {
    pub(super) fn header(&mut self) {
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

    pub(super) fn variable(&mut self, variable: Value) {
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

    pub(super) fn decorations(&mut self, decorations: &[Annotation<Decoration>]) {
        for Annotation { kind, operands } in decorations {
            self.enumerant(EnumKind::Decoration, kind.0, operands);
            if let (Decoration::BuiltIn, &[built_in]) = (*kind, &operands[..]) {
                self.module.word(built_in).into_iter().for_each(|it| self.built_in(BuiltIn(it)));
            }
        }
    }

    /// Follows indices into an input or an output, to the members of a block that they select. With
    /// `is_whole`, every member of what they lead to is used.
    pub(super) fn built_in_members(&mut self, pointer: Value, indices: &[Value], is_whole: bool) {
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

    pub(super) fn mention(&mut self, ty: Type) {
        if !std::mem::replace(&mut self.seen_types[ty], true) {
            self.pending_types.push(ty);
        }
    }

    pub(super) fn ty(&mut self, ty: Type) {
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

    pub(super) fn image(&mut self, image: Image) {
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

    /// A use of a type that may be a float, but not IEEE 754's.
    pub(super) fn encoded_float(&mut self, opcode: Opcode, ty: Type) {
        let module = self.module;
        if let TypeKind::Opaque { opcode: Opcode::TypeFloat, operands } = module.types[ty]
            && let Some(encoding) = module.operands(operands).get(1).and_then(|&it| module.word(it))
        {
            self.must(prose::encoding_capability(opcode, FPEncoding(encoding)));
        }
    }
}
