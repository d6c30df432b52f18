//! What each instruction asks of the signs of its integers.
//!
//! SPIR-V lets most operations take either sign, but naga reads an operation's sign from the types
//! of its operands, and GLSL ES 1.00 has no unsigned type. So the rules are a front end's: the
//! operands have the sign that the operation wants, and that of its result.

use lapidary_ir::{Class, Constraint, Family, Flags, Module, Op, Type, Value};

/// What an instruction asks of the sign of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is an index, a count or a scope.
    Either,
    /// The sign that the instruction works in, which is that of its result if that is an integer.
    Same,
    /// This sign and no other.
    Signed(bool),
}

/// Whether a value is an integer, or a vector of those.
#[inline]
pub fn is_int(module: &Module, value: Value) -> bool {
    module.types.shape(module[value].ty).class == Class::Int
}

/// Whether a value has a sign to work in.
#[inline(always)]
pub fn has_sign(module: &Module, value: Value) -> bool {
    is_int(module, value) || matches!(module[value].op, Op::IEq | Op::INe)
}

fn bits(module: &Module, value: Value) -> u8 {
    module.types.shape(module[value].ty).bits
}

/// Whether an instruction converts to a narrower integer, which both conversions do alike.
#[inline]
pub fn truncates(module: &Module, inst: Value) -> bool {
    matches!(module[inst].op, Op::UConvert | Op::SConvert)
        && bits(module, inst) < bits(module, module.operands(inst)[0])
}

/// The sign that an operation is defined on, if it is defined on only one.
#[inline(always)]
fn native(module: &Module, inst: Value) -> Option<bool> {
    match module[inst].op {
        // Shading languages pack a pair of halves, or of words, only as an unsigned integer.
        Op::Bitcast => {
            let (from, to) = (module.operands(inst)[0], inst);
            let packs = bits(module, from) != bits(module, to);
            let are_ints = is_int(module, from) && is_int(module, to);
            let are_words = bits(module, from).min(bits(module, to)) == 32;
            (packs && (!are_ints || are_words)).then_some(false)
        }
        op => op.is_signed().filter(|_| !truncates(module, inst)),
    }
}

/// The sign that a value works in, if there is no choice.
#[inline]
pub fn fixed(module: &Module, value: Value) -> Option<bool> {
    let (op, flags, operands) = (module[value].op, module[value].flags, module.operands(value));
    let declared = match op {
        _ if op.typing().0 == Constraint::Pointee => module.pointee(operands[0]),
        Op::Extract if !is_int(module, operands[0]) => {
            module.extracted_type(operands[0], &operands[1..])
        }
        Op::Call => module.callee(value).map(|callee| module.functions[callee].result),
        _ if op.is_texture() => module.types.image(module[operands[1]].ty).map(|it| it.texel),
        _ if op.keeps_signs() => return Some(flags.contains(Flags::SIGNED)),
        _ => {
            // A relaxed integer is widened by its sign, so with the other it would lose its mark.
            let is_relaxed = flags.contains(Flags::RELAXED) && is_int(module, value);
            return native(module, value).or(is_relaxed.then(|| flags.contains(Flags::SIGNED)));
        }
    };
    declared.map(|ty| module.types.is_signed(ty))
}

/// Whether an operation asks nothing of any operand's sign.
#[inline]
pub(super) fn takes_either(op: Op) -> bool {
    matches!(op, Op::Access | Op::PointerAccess | Op::Load | Op::Signed)
}

/// What `inst` asks of the integer at `position`. Edges and returns are the caller's to see to.
#[inline(always)]
pub fn need(module: &Module, inst: Value, position: usize) -> Need {
    match module[inst].op {
        op if takes_either(op) => Need::Either,
        Op::IAdd | Op::ISub | Op::IMul | Op::IAnd | Op::IOr | Op::IXor | Op::IEq | Op::INe => {
            Need::Same
        }
        _ => rarer_need(module, inst, position),
    }
}

#[inline(never)]
fn rarer_need(module: &Module, inst: Value, position: usize) -> Need {
    let (op, ty, operands) = (module[inst].op, module[inst].ty, module.operands(inst));
    let constraint = op.typing().1.get(position).copied();
    let declared = match (op, position) {
        (Op::Shl | Op::UShr | Op::SShr, 1) => None,
        (Op::Construct | Op::Insert, _) if is_int(module, inst) => return Need::Same,
        (Op::Construct, _) => module.types.member(ty, position as u32),
        (Op::Insert, _) => module.extracted_type(operands[1], &operands[2..]),
        (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, _) => {
            module.types.member(ty, 0)
        }
        (Op::Store, 1) => module.pointee(operands[0]),
        _ if op.family() == Family::Memory || constraint == Some(Constraint::Scope) => None,
        _ if op.is_atomic() => module.pointee(operands[0]),
        (Op::Local | Op::Global, _) => module.pointee(inst),
        (Op::Call, _) => {
            let callee = module.callee(inst).expect("the call verifies");
            let param = module.params(module.functions[callee].entry)[position - 1];
            return Need::Signed(module[param].flags.contains(Flags::SIGNED));
        }
        _ if op == Op::EmitMeshTasks || op.keeps_signs() => {
            return Need::Signed(module[operands[position]].op == Op::Signed);
        }
        // The texel is the first of its named operands.
        (Op::ImageWrite, 3) => module.types.image(module[operands[1]].ty).map(|image| image.texel),
        // Front ends differ on a coordinate, but not on offsets, and all take signed levels and samples.
        (Op::TexelPointer, _) => None,
        (_, 2) if op.is_texture() => None,
        (Op::QuerySizeLod | Op::InterpolateAtSample, _) => return Need::Signed(true),
        _ if op.is_texture() => return Need::Signed(true),
        _ if op.is_subgroup() => match constraint {
            Some(Constraint::Same) => return Need::Same,
            Some(Constraint::Lanes) => None,
            _ => Some(Type::I32),
        },
        _ if let Some(signed) = native(module, inst)
            .filter(|_| position == 0 || constraint != Some(Constraint::Int)) =>
        {
            return Need::Signed(signed);
        }
        _ if constraint == Some(Constraint::Int) || !has_sign(module, inst) => None,
        _ => return Need::Same,
    };
    declared.map_or(Need::Either, |ty| Need::Signed(module.types.is_signed(ty)))
}
