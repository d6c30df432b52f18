//! Turns arithmetic on constants into a constant, where every device could have given it.

use smallvec::SmallVec;

use super::{Format, MAX_LANES, Operand, evaluate, shape};
use crate::float::FloatEnv;
use crate::{Class, Module, Op, Type, Value};

/// The constant that an arithmetic instruction gives, if its operands are constants.
///
/// What is undefined is left for the device to decide, as it did before. The caller sees to
/// decorations, and to types that the module may only store.
pub fn fold(module: &mut Module, inst: Value, env: &FloatEnv) -> Option<Value> {
    let (op, ty, values) = (module[inst].op, module[inst].ty, module.operands(inst));
    if !op.is_arithmetic() || !values.iter().all(|&value| module[value].op.is_constant()) {
        return None;
    }
    let mut lanes: [SmallVec<[u64; MAX_LANES]>; 4] = Default::default();
    let mut operands = SmallVec::<[Operand; 4]>::new();
    for (&value, lanes) in values.iter().zip(&mut lanes) {
        let ty = module[value].ty;
        // `select` may take a struct, which has a shape only as a pair of results.
        if module.types.struct_def(ty).is_some() {
            return None;
        }
        let shape = shape(&module.types, ty)?;
        flatten(module, value, lanes)?;
        operands.push(Operand { shape, lanes });
    }
    let shape = shape(&module.types, ty)?;
    let result = evaluate(op, module[inst].flags, shape, &operands, env.controls()).ok()?;
    if result.undefined != 0 {
        return None;
    }
    if !matches!(op, Op::Select | Op::Bitcast | Op::Transpose) {
        let (first, last) = result.split_at(if op.gives_pair() { result.len() / 2 } else { 0 });
        let members =
            [Operand { shape: operands[0].shape, lanes: first }, Operand { shape, lanes: last }];
        let is_float = |operand: &&Operand| operand.shape.class == Class::Float;
        let mut floats = operands.iter().chain(&members).filter(is_float).peekable();
        let needs_device = floats.peek().is_some()
            && (env.is_exact(module, inst) && !op.is_correctly_rounded()
                || floats.any(|operand| depends_on_modes(operand, env))
                || members.iter().filter(is_float).any(has_nan)
                || devices_differ(op, &operands[0], last, env));
        if needs_device {
            return None;
        }
    }
    Some(constant(module, ty, &mut result.iter().copied()))
}

/// Appends the lanes of a constant, unless one is undefined.
fn flatten(module: &Module, value: Value, lanes: &mut SmallVec<[u64; MAX_LANES]>) -> Option<()> {
    match module[value].op {
        Op::Scalar => lanes.push(module.bits(value)?),
        Op::Composite => {
            module.operands(value).iter().try_for_each(|&part| flatten(module, part, lanes))?;
        }
        Op::Zero => {
            let ty = module[value].ty;
            let count = module.member_count(ty)? * u32::from(shape(&module.types, ty)?.lanes);
            lanes.extend((0..count).map(|_| 0));
        }
        _ => return None,
    }
    Some(())
}

fn constant(module: &mut Module, ty: Type, lanes: &mut dyn Iterator<Item = u64>) -> Value {
    let Some(count) = module.member_count(ty) else {
        return module.scalar(ty, lanes.next().expect("the result fills its type"));
    };
    let members: SmallVec<[Value; 4]> = (0..count)
        .map(|index| {
            let member = module.types.member(ty, index).expect("the index is below the count");
            constant(module, member, lanes)
        })
        .collect();
    module.composite(ty, &members)
}

/// Whether the module leaves it open how these floats are rounded or flushed.
fn depends_on_modes(operand: &Operand, env: &FloatEnv) -> bool {
    let bits = operand.shape.bits;
    let has_denormal = || operand.lanes.iter().any(|&lane| Format::ieee(bits).is_denormal(lane));
    env.rounding_is_mixed(bits) || (!env.keeps_denormals(bits) && has_denormal())
}

/// The bits of a NaN are the device's own.
fn has_nan(operand: &Operand) -> bool {
    operand.lanes.iter().any(|&lane| Format::ieee(operand.shape.bits).decode(lane).is_nan())
}

/// The defined cases in which devices choose differently, and by more than rounding.
fn devices_differ(op: Op, first: &Operand, result: &[u64], env: &FloatEnv) -> bool {
    let decode = |&lane: &u64| Format::ieee(first.shape.bits).decode(lane);
    let (half, packed) = (Format::ieee(16), |word: u64| [word & 0xffff, word >> 16]);
    let is_open = |lane| half.is_denormal(lane) || half.decode(lane).is_nan();
    let halves_open = |word| env.rounding_is_mixed(16) || packed(word).into_iter().any(is_open);
    match op {
        Op::Round => first.lanes.iter().map(decode).any(|x| (x - libm::trunc(x)).abs() == 0.5),
        // A tiny negative number: most devices stop just short of 1.
        Op::Fract => result.iter().map(decode).any(|x| x == 1.0),
        Op::PackHalf2x16 => halves_open(result[0]),
        Op::UnpackHalf2x16 => halves_open(first.lanes[0]),
        _ => false,
    }
}
