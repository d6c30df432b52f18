//! Computes relaxed float arithmetic with 16 bits, for drivers that ignore `RelaxedPrecision`.
//!
//! ```text
//! %c = fmul %a, %b [relaxed]            %0: f16 = fconvert %a
//! %d = fadd %c, %c [relaxed]     =>     %1: f16 = fconvert %b
//!                                       %2 = fmul %0, %1
//!                                       %3 = fadd %2, %2
//!                                       %d: f32 = fconvert %3
//! ```
//!
//! Memory, textures, derivatives and the parameters of labels keep 32 bits. No value is relaxed
//! afterwards, and the module needs `Float16` if anything was converted.

use lapidary_ir::eval::Format;
use lapidary_ir::grammar::Capability;
use lapidary_ir::{Builder, Family, Flags, Module, Op, Table, Type, TypeKind, Value};
use lapidary_pass::Context;
use smallvec::SmallVec;

use super::relax_floats::is_single;
use lapidary_analysis::calls::instructions;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "relaxed-to-half",
    summary: "Compute relaxed float arithmetic with 16 bits",
    body: Body::Function(run),
    ..Pass::EFFECT
};

fn run(module: &mut Module, _: &mut Context) -> Result {
    // For each result that was computed with 16 bits, that. The result itself now widens it.
    let mut halves: Table<Option<Value>> = Table::new();
    rewrite_bodies(module, |builder, inst| {
        if qualifies(builder.module, &halves, inst) {
            halves[inst] = Some(narrow_instruction(builder, &halves, inst));
            widen(builder, inst, halves[inst].expect("it was just made"));
        } else {
            builder.body.push(inst);
        }
        Ok(())
    })?;
    if halves.values().any(Option::is_some) {
        drop_unused_widenings(module, &halves);
        if !module.header.capabilities.contains(&Capability::Float16) {
            module.header.capabilities.push(Capability::Float16);
        }
    }
    for value in (0..module.value_count()).map(Value::at) {
        module[value].flags -= Flags::RELAXED;
    }
    Ok(())
}

fn qualifies(module: &Module, halves: &Table<Option<Value>>, inst: Value) -> bool {
    let (op, flags, operands) = (module[inst].op, module[inst].flags, module.operands(inst));
    let is_float = |&value: &Value| is_single(module, module[value].ty);
    if !is_float(&inst) || flags.contains(Flags::DECORATED) {
        return false;
    }
    match op {
        // Moving lanes is worth it only where they have 16 bits already.
        Op::Copy | Op::Construct | Op::Extract | Op::Insert | Op::Shuffle => {
            let mut sources = operands.iter().filter(|it| is_float(it));
            sources.clone().any(|&it| halves[it].is_some())
                && (flags.contains(Flags::RELAXED) || sources.all(|&it| halves[it].is_some()))
        }
        _ => {
            let computes = matches!(op, Op::Select | Op::UToF | Op::SToF)
                || matches!(
                    op.family(),
                    Family::Float | Family::Transcendental | Family::Geometric | Family::Matrix
                );
            computes && flags.contains(Flags::RELAXED)
        }
    }
}

fn half_type(module: &mut Module, ty: Type) -> Type {
    let kind = match module.types[ty] {
        TypeKind::Matrix { column, len } => {
            TypeKind::Matrix { column: half_type(module, column), len }
        }
        TypeKind::Vector { lane, len } => TypeKind::Vector { lane: half_type(module, lane), len },
        _ => TypeKind::Float { bits: 16 },
    };
    module.types.intern(kind)
}

fn narrow_instruction(builder: &mut Builder, halves: &Table<Option<Value>>, inst: Value) -> Value {
    let half = builder.module.duplicate(inst);
    builder.module[half].ty = half_type(builder.module, builder.module[inst].ty);
    for position in 0..builder.module.operands(inst).len() {
        let operand = builder.module.operands(inst)[position];
        if is_single(builder.module, builder.module[operand].ty) {
            let narrow = halves[operand].unwrap_or_else(|| narrow(builder, operand));
            builder.module.operands_mut(half)[position] = narrow;
        }
    }
    builder.body.push(half);
    half
}

fn narrow(builder: &mut Builder, value: Value) -> Value {
    let ty = half_type(builder.module, builder.module[value].ty);
    match builder.module.bits(value) {
        Some(bits) => {
            builder.module.scalar(ty, Format::ieee(16).encode(Format::ieee(32).decode(bits)))
        }
        None if builder.module[value].op == Op::Composite => {
            let members = builder.module.operands(value).to_vec();
            let members: Vec<_> = members.into_iter().map(|it| narrow(builder, it)).collect();
            builder.module.composite(ty, &members)
        }
        None if builder.module[value].op == Op::Zero => builder.module.zero(ty),
        None if builder.module[value].op == Op::Undef => builder.module.undef(ty),
        None => {
            let (op, operands) = conversion(builder, value, ty);
            builder.inst(op, ty, &operands)
        }
    }
}

fn widen(builder: &mut Builder, inst: Value, half: Value) {
    let (op, operands) = conversion(builder, half, builder.module[inst].ty);
    (builder.module[inst].op, builder.module[inst].flags) = (op, Flags::empty());
    builder.module.set_operands(inst, &operands);
    builder.body.push(inst);
}

/// The instruction that gives a value another width. A matrix goes column by column.
fn conversion(builder: &mut Builder, value: Value, ty: Type) -> (Op, SmallVec<[Value; 4]>) {
    let TypeKind::Matrix { column, len } = builder.module.types[ty] else {
        return (Op::FConvert, [value][..].into());
    };
    let convert = |index| {
        let old = builder.extract(value, &[index]);
        builder.inst(Op::FConvert, column, &[old])
    };
    (Op::Construct, (0..len.into()).map(convert).collect())
}

fn drop_unused_widenings(module: &mut Module, halves: &Table<Option<Value>>) {
    let mut is_used: Table<bool> = module.table();
    instructions(module).flat_map(|it| module.operands(it)).for_each(|&it| is_used[it] = true);
    for function in module.functions.values_mut() {
        function.body.retain(|&inst| is_used[inst] || halves[inst].is_none());
    }
}
