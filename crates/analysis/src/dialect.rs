//! What a module's code shows of the language that it was written in, and may be turned back into.
//!
//! naga and SPIRV-Cross translate a module operation by operation. So one that came from, say,
//! GLSL ES 1.00 goes back there only if no rewrite has given it a shift or an unsigned integer.

use lapidary_ir::grammar::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel};
use lapidary_ir::grammar::{Opcode, StorageClass};
use lapidary_ir::{Holds, Module, Op, Traits, Value};

/// What rewrites must not bring into a module.
#[derive(Clone, Copy, Default)]
pub struct Foreign {
    /// Operations that have any of these.
    pub traits: Traits,
    /// Constants that a language refuses where they stand: an infinity, a divisor of zero, an index
    /// out of range.
    pub constants: bool,
}

/// What would be foreign to a module. Byte addresses bring shifts and unsigned integers anyway.
pub fn foreign(module: &Module, gets_byte_addresses: bool) -> Foreign {
    // A library is not translated by itself.
    if module.entry_points.is_empty() {
        return Foreign::default();
    }
    let ops = module.functions.values().flat_map(|it| &it.body).map(|&inst| module[inst].op);
    let mut own: Traits = ops.filter(|op| op.is_arithmetic()).map(Op::traits).collect();
    let is_old_stage = |model| matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment);
    if !module.entry_points.iter().all(|entry| is_old_stage(entry.model)) {
        own |= Traits::MODERN;
    }
    if gets_byte_addresses {
        own |= Traits::MODERN | Traits::UNSIGNED;
    }
    let traits = ((Traits::UNSIGNED | Traits::MODERN) - own) | Traits::ODD_ORDERING;
    Foreign { traits, constants: true }
}

/// Whether a module has something that OpenGL allows and Vulkan does not, or says that it is for OpenGL.
pub fn is_for_opengl(module: &Module) -> bool {
    let mut modes = module.entry_points.iter().flat_map(|entry| &entry.modes);
    let mut on_structs = module.types.structs().flat_map(|def| &def.decorations);
    let notes = module
        .sources
        .iter()
        .filter(|source| matches!(source.kind, Opcode::ModuleProcessed | Opcode::Source));
    let mut notes = notes.filter_map(|source| module.bytes(*source.operands.last()?));
    modes.any(|it| {
        matches!(it.kind, ExecutionMode::OriginLowerLeft | ExecutionMode::PixelCenterInteger)
    }) || on_structs.any(|it| matches!(it.kind, Decoration::GLSLShared | Decoration::GLSLPacked))
        || module.header.capabilities.contains(&Capability::AtomicStorage)
        || module.globals.iter().any(|&global| is_opengl_variable(module, global))
        || notes.any(names_opengl)
}

/// glslang notes its client in `OpModuleProcessed`, or before SPIR-V 1.1 in comments atop the source.
fn names_opengl(text: &[u8]) -> bool {
    let lines = text.split(|&byte| byte == b'\n');
    let mut notes =
        lines.map_while(|line| line.strip_prefix(b"// OpModuleProcessed ")).chain([text]);
    notes.any(|note| note.starts_with(b"client opengl"))
}

fn is_opengl_variable(module: &Module, global: Value) -> bool {
    let decorations = module.decorations(global);
    let has = |kind| decorations.iter().any(|it| it.kind == kind);
    let (Some(class), Some(ty)) =
        (module.types.storage_class(module[global].ty), module.pointee(global))
    else {
        return false;
    };
    match class {
        // Outside a block, Vulkan has only images, samplers and their like.
        StorageClass::UniformConstant
            if has(Decoration::Location)
                || !module.types.holds(ty).intersects(Holds::HANDLE | Holds::OPAQUE) =>
        {
            true
        }
        StorageClass::Input => {
            let built_in = module.annotation_word(decorations, Decoration::BuiltIn);
            // In ray tracing the second is the index of an instance that was hit.
            matches!(built_in.map(BuiltIn), Some(BuiltIn::VertexId | BuiltIn::InstanceId))
                && module.entry_points.iter().any(|it| it.model == ExecutionModel::Vertex)
        }
        _ => has(Decoration::Binding) && !has(Decoration::DescriptorSet),
    }
}
