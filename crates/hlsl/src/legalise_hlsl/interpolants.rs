//! Gives an interpolation its input, where HLSL gave it the value that was loaded from there.

use lapidary_ir::grammar::{Glsl, Opcode, StorageClass};
use lapidary_ir::{Builder, Module, Op, Value};

use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;

pub fn fix(module: &mut Module) -> Result {
    rewrite_bodies(module, |builder, inst| {
        if let Some(op) = interpolation(builder.module, inst) {
            let mut operands = builder.module.operands(inst)[3..].to_vec();
            operands[0] = input(builder, operands[0]).ok_or("what is interpolated is no input")?;
            for operand in operands.iter_mut().filter(|it| builder.module[**it].op == Op::Signed) {
                *operand = builder.module.operands(*operand)[0];
            }
            builder.module[inst].op = op;
            builder.module.set_operands(inst, &operands);
            lapidary_ir::verify::instruction(builder.module, inst)?;
        }
        builder.body.push(inst);
        Ok(())
    })
}

/// The reader carries such an instruction, and no other extended one, as an opaque read.
fn interpolation(module: &Module, inst: Value) -> Option<Op> {
    let (Op::OpaqueRead, &[opcode, _, number, _, ..]) = (module[inst].op, module.operands(inst))
    else {
        return None;
    };
    match (Opcode(module.word(opcode)?), Glsl(module.word(number)?)) {
        (Opcode::ExtInst, Glsl::InterpolateAtCentroid) => Some(Op::InterpolateAtCentroid),
        (Opcode::ExtInst, Glsl::InterpolateAtSample) => Some(Op::InterpolateAtSample),
        (Opcode::ExtInst, Glsl::InterpolateAtOffset) => Some(Op::InterpolateAtOffset),
        _ => None,
    }
}

/// A pointer to the part of an input that a value came from.
fn input(builder: &mut Builder, mut value: Value) -> Option<Value> {
    let (module, mut path) = (&mut *builder.module, Vec::new());
    while let (Op::Extract, [whole, words @ ..]) = (module[value].op, module.operands(value)) {
        path.splice(..0, words.iter().filter_map(|&word| module.word(word)));
        value = *whole;
    }
    let &pointer = module.operands(value).first().filter(|_| module[value].op == Op::Load)?;
    let indices: Vec<_> = path.into_iter().map(|index| module.int(index)).collect();
    let is_input = module.types.storage_class(module[pointer].ty) == Some(StorageClass::Input);
    is_input.then(|| if indices.is_empty() { pointer } else { builder.access(pointer, &indices) })
}
