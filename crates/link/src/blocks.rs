//! Makes each member of an input or output block a variable of its own, so that it can go alone.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Flags, Module, Op, TypeKind, Value};

use super::varyings::{self, Varying};
use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::{is_marked, locations};
use lapidary_edit::set_decoration;

/// Splits the blocks that can be split on both sides.
pub fn split(producer: &mut Module, consumer: &mut Module) {
    let blocks = |module: &Module, class| -> Vec<_> {
        let all = varyings::of(module, class).into_iter();
        all.filter(|it| module.types.struct_def(it.ty).is_some())
            .map(|it| (may_split(module, &it), it))
            .collect()
    };
    let (outputs, inputs) =
        (blocks(producer, StorageClass::Output), blocks(consumer, StorageClass::Input));
    for (module, own, others) in [(producer, &outputs, &inputs), (consumer, &inputs, &outputs)] {
        for (_, block) in own.iter().filter(|it| it.0) {
            if others.iter().all(|(may_split, other)| *may_split || !block.overlaps(other)) {
                split_block(module, block);
            }
        }
    }
}

fn may_split(module: &Module, block: &Varying) -> bool {
    let names_member = |inst: Value| {
        let operands = module.operands(inst);
        !operands.contains(&block.variable)
            || (module[inst].op == Op::Access && operands.len() > 1 + usize::from(block.is_arrayed))
    };
    let mut members = module.types.struct_def(block.ty).into_iter().flat_map(|def| &def.members);
    block.is_sized
        && members.all(|member| locations(module, member.ty).is_some())
        && module.operands(block.variable).is_empty()
        // Transform feedback counts offsets from the block.
        && ![Decoration::Offset, Decoration::BuiltIn, Decoration::PassthroughNV]
            .iter()
            .any(|&it| is_marked(module, block.variable, it))
        && instructions(module).all(names_member)
}

fn split_block(module: &mut Module, block: &Varying) {
    let TypeKind::Pointer { class, pointee: whole, .. } = module.types[module[block.variable].ty]
    else {
        return;
    };
    let members = module.types.struct_def(block.ty).expect("it is a block").members.clone();
    let shared = module.decorations(block.variable).to_vec();
    let mut location = module.annotation_word(&shared, Decoration::Location).unwrap_or(0);
    let mut variables = Vec::new();
    for member in members {
        let ty = match module.types[whole] {
            TypeKind::Array { len, .. } if block.is_arrayed => {
                module.types.intern(TypeKind::Array { element: member.ty, len, stride: None })
            }
            _ => member.ty,
        };
        let pointer = module.types.pointer(class, ty);
        let variable = module.add(Op::Global, pointer, &[]);
        module.names[variable] = member.name;
        location =
            module.annotation_word(&member.decorations, Decoration::Location).unwrap_or(location);
        set_decoration(module, variable, Decoration::Location, location);
        for decoration in shared.iter().chain(&member.decorations) {
            match decoration.kind {
                Decoration::RelaxedPrecision => module[variable].flags |= Flags::RELAXED,
                Decoration::RowMajor | Decoration::ColMajor | Decoration::MatrixStride => {}
                kind if module.has_decoration(variable, kind) => {}
                _ => module.decorate(variable, decoration.clone()),
            }
        }
        location = location.saturating_add(locations(module, member.ty).expect("it may be split"));
        variables.push(variable);
    }
    for func in module.functions.keys() {
        for inst in module.functions[func].body.clone() {
            if module.operands(inst).first() == Some(&block.variable) {
                let at = 1 + usize::from(block.is_arrayed);
                let member =
                    module.bits(module.operands(inst)[at]).expect("a struct's index is constant");
                module.operands_mut(inst)[0] = variables[member as usize];
                module.retain_operands(inst, |position| position != at);
            }
        }
    }
    module.globals.retain(|&it| it != block.variable);
    module.entry_points[0].interface.retain(|&it| it != block.variable);
    module.globals.extend(&variables);
    module.entry_points[0].interface.extend(variables);
}
