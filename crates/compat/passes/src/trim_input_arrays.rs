//! Shortens a vertex shader's input arrays to the last element that it reads.
//!
//! In any other stage the inputs must match another shader's outputs, so they stay.

use lapidary_ir::grammar::{Decoration, ExecutionModel, StorageClass};
use lapidary_ir::{Module, Op, TypeKind, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashMap;

use lapidary_analysis::calls::instructions;
use lapidary_edit::set_pointee;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "trim-input-arrays",
    summary: "Shorten a vertex shader's input arrays to the last element that it reads",
    body: Body::Function(run),
    ..Pass::EFFECT
};

fn run(module: &mut Module, _: &mut Context) -> Result {
    if module.entry_points.iter().any(|entry| entry.model != ExecutionModel::Vertex) {
        return Ok(());
    }
    let is_input = |&global: &Value| {
        module.types.storage_class(module[global].ty) == Some(StorageClass::Input)
            && !module.has_decoration(global, Decoration::BuiltIn)
    };
    let inputs: Vec<_> = module.globals.iter().copied().filter(is_input).collect();
    let mut last_read: FxHashMap<Value, u64> = inputs.iter().map(|&input| (input, 0)).collect();
    for inst in instructions(module) {
        let operands = module.operands(inst);
        let index = operands.get(1).filter(|_| module[inst].op == Op::Access);
        let index = index.and_then(|&index| module.bits(index)).unwrap_or(u64::MAX);
        for &operand in operands {
            last_read.entry(operand).and_modify(|last| *last = index.max(*last));
        }
    }
    for input in inputs {
        if let Some(ty) = module.pointee(input)
            && let TypeKind::Array { element, stride, .. } = module.types[ty]
            && module.member_count(ty).is_some_and(|count| last_read[&input] < count.into())
        {
            let len = Some(module.int(last_read[&input] as u32 + 1));
            let shorter = module.types.intern(TypeKind::Array { element, len, stride });
            set_pointee(module, input, shorter);
        }
    }
    Ok(())
}
