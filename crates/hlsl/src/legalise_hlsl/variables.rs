//! Retypes the variables whose types Vulkan forbids.
//!
//! DXC gives a parameter or a static that holds a `ConstantBuffer` the type of the block itself.
//! Vulkan forbids that from SPIR-V 1.5 on, and in shared memory always (VUID-StandaloneSpirv-None-10684).
//! DXC also declares `SV_CullPrimitive` as integers, where Vulkan wants booleans.

use lapidary_ir::grammar::{BuiltIn, Capability, Decoration, StorageClass};
use lapidary_ir::{Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::casts;
use lapidary_analysis::calls::instructions;
use lapidary_edit::Relayout;
use lapidary_edit::{rewrite_bodies, set_pointee};
use lapidary_pass::Result;

/// Each such variable, with the type that it should hold.
pub fn mistyped(module: &mut Module) -> Vec<(Value, Type)> {
    let mut found = laid_out(module);
    for global in module.globals.clone() {
        let built_in = module.annotation_word(module.decorations(global), Decoration::BuiltIn);
        if built_in == Some(BuiltIn::CullPrimitiveEXT.0)
            && let Some(TypeKind::Array { element: Type::I32, len, stride }) =
                module.pointee(global).map(|ty| module.types[ty])
        {
            found.push((
                global,
                module.types.intern(TypeKind::Array { element: Type::BOOL, len, stride }),
            ));
        }
    }
    found
}

fn laid_out(module: &mut Module) -> Vec<(Value, Type)> {
    let header = &module.header;
    let is_forbidden = |&value: &Value| {
        matches!(module[value].op, Op::Local | Op::Global)
            && module.operands(value).is_empty()
            && match module.types.storage_class(module[value].ty) {
                Some(StorageClass::Function | StorageClass::Private) => header.version > (1, 4),
                Some(StorageClass::Workgroup) => {
                    !header.capabilities.contains(&Capability::WorkgroupMemoryExplicitLayoutKHR)
                }
                _ => false,
            }
    };
    let variables: Vec<_> =
        module.globals.iter().copied().chain(instructions(module)).filter(is_forbidden).collect();
    let mut relayout = Relayout::default();
    let retyped = |variable| {
        let ty = module.pointee(variable)?;
        Some((variable, relayout.bare(module, ty))).filter(|it| it.1 != ty)
    };
    variables.into_iter().filter_map(retyped).collect()
}

/// Retypes the variables, and casts each use of one back.
pub fn retype(module: &mut Module) -> Result {
    let mut old_types = FxHashMap::default();
    for (variable, ty) in mistyped(module) {
        old_types.insert(variable, module[variable].ty);
        set_pointee(module, variable, ty);
    }
    rewrite_bodies(module, |builder, inst| {
        for position in 0..builder.module.operands(inst).len() {
            let operand = builder.module.operands(inst)[position];
            if let Some(&ty) = old_types.get(&operand) {
                builder.module.operands_mut(inst)[position] = builder.coerce(operand, ty)?;
            }
        }
        builder.body.push(inst);
        Ok(())
    })?;
    casts::resolve(module).map(drop)
}
