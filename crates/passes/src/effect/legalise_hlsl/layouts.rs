//! Takes offsets and strides off the variables that may have none.
//!
//! DXC gives a parameter or a static that holds a `ConstantBuffer` the type of the block itself.
//! Vulkan forbids that from SPIR-V 1.5 on, and in shared memory always (VUID-StandaloneSpirv-None-10684).

use lapidary_ir::grammar::{Capability, Decoration, StorageClass};
use lapidary_ir::{Module, Op, Table, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::casts;
use crate::effect::Outcome;
use crate::globals::{instructions, rewrite_bodies, set_pointee};

const LAYOUT: [Decoration; 5] = [
    Decoration::Block,
    Decoration::BufferBlock,
    Decoration::MatrixStride,
    Decoration::RowMajor,
    Decoration::ColMajor,
];

/// The twin of each type that has no layout.
#[derive(Default)]
struct Twins(Table<Option<Type>, Type>);

impl Twins {
    fn of(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(twin) = self.0[ty] {
            return twin;
        }
        let twin = match module.types[ty] {
            TypeKind::Array { element, len, .. } => {
                let element = self.of(module, element);
                module.types.intern(TypeKind::Array { element, len, stride: None })
            }
            TypeKind::Struct(id) => {
                let (mut def, mut differs) = (module.types[id].clone(), false);
                for member in &mut def.members {
                    let twin = self.of(module, member.ty);
                    differs |= member.offset.take().is_some() | (twin != member.ty);
                    member.ty = twin;
                    member.decorations.retain(|it| !LAYOUT.contains(&it.kind));
                }
                def.decorations.retain(|it| !LAYOUT.contains(&it.kind));
                let twin = if differs { module.types.declare_struct() } else { ty };
                if differs {
                    module.types.define_struct(twin, def);
                    module.type_names[twin] = module.type_names[ty];
                }
                twin
            }
            _ => ty,
        };
        *self.0[ty].insert(twin)
    }
}

/// Each variable that has a layout where none is allowed, with the type that it should hold.
pub fn find(module: &mut Module) -> Vec<(Value, Type)> {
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
    let mut twins = Twins::default();
    let retyped = |variable| {
        let ty = module.pointee(variable)?;
        Some((variable, twins.of(module, ty))).filter(|it| it.1 != ty)
    };
    variables.into_iter().filter_map(retyped).collect()
}

/// Retypes the variables, and casts each use of one back.
pub fn strip(module: &mut Module) -> Outcome {
    let mut old_types = FxHashMap::default();
    for (variable, ty) in find(module) {
        old_types.insert(variable, module[variable].ty);
        set_pointee(module, variable, ty);
    }
    rewrite_bodies(module, |builder, inst| {
        for position in 0..builder.module.operands(inst).len() {
            let operand = builder.module.operands(inst)[position];
            if let Some(&ty) = old_types.get(&operand) {
                builder.module.operands_mut(inst)[position] = builder.convert(operand, ty)?;
            }
        }
        builder.body.push(inst);
        Ok(())
    })?;
    casts::resolve(module).map(drop)
}
