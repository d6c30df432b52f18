//! Lets every operation on 32-bit floats be computed at lower precision. Variables keep theirs.

use lapidary_ir::{Class, Flags, Module, Op, Type, TypeKind, Value};
use lapidary_pass::Context;

use lapidary_analysis::calls::instructions;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "relax-floats",
    summary: "Mark every operation on 32-bit floats as RelaxedPrecision",
    body: Body::Function(run),
    ..Pass::EFFECT
};

/// Whether a type is a float of 32 bits, or a vector or matrix of them.
pub fn is_single(module: &Module, ty: Type) -> bool {
    let ty = if let TypeKind::Matrix { column, .. } = module.types[ty] { column } else { ty };
    let shape = module.types.shape(ty);
    (shape.class, shape.bits) == (Class::Float, 32)
}

fn run(module: &mut Module, _: &mut Context) -> Result {
    let mut relaxed = Vec::new();
    for inst in instructions(module) {
        let is_float = |value: &Value| is_single(module, module[*value].ty);
        match module[inst].op {
            Op::FEq | Op::FNe | Op::FLt | Op::FLe | Op::FEqU | Op::FNeU | Op::FLtU | Op::FLeU => {
                relaxed.extend(is_float(&module.operands(inst)[0]).then_some(inst));
            }
            // These stand for exact bits, or for code that is marked where it is defined.
            Op::Bitcast | Op::QuantizeToF16 | Op::Call => {}
            op if op.is_opaque() || op.is_untracked() || op.is_atomic() => {}
            _ => relaxed.extend(is_float(&inst).then_some(inst)),
        }
        let params = module.edge(inst).map_or(&[][..], |(label, _)| module.params(label));
        relaxed.extend(params.iter().copied().filter(is_float));
    }
    relaxed.into_iter().for_each(|value| module[value].flags |= Flags::RELAXED);
    Ok(())
}
