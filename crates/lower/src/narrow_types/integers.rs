//! What operations on narrow integers need, to give the same low bits in a word.

use lapidary_ir::grammar::GroupOperation;
use lapidary_ir::{Family, Op, Value};

use super::words::low_mask;
use crate::emit::Emitter;

/// Whether an operand is extended by its sign or by zeros. It is left as it is if its upper bits
/// reach only the upper bits of the result.
pub fn extension(op: Op, position: usize) -> Option<bool> {
    use Op::*;
    match (op, position) {
        (Access | PointerAccess, _) => Some(true),
        (
            Shl | UShr | SShr | BitFieldUExtract | BitFieldSExtract | ExtractDynamic | Switch,
            1..,
        )
        | (BitFieldInsert | InsertDynamic, 2..) => Some(false),
        (_, 2..) if op.family() == Family::Permute => Some(false),
        (_, 3..) if op.family() == Family::Reduce => Some(false),
        (INeg | IAdd | ISub | IMul | INot | IAnd | IOr | IXor | Shl, _)
        | (BitFieldInsert | BitFieldUExtract | BitFieldSExtract | BitReverse, _)
        | (SubgroupIAdd | SubgroupIMul | SubgroupIAnd | SubgroupIOr | SubgroupIXor, _) => None,
        _ if passes_on(op) => None,
        _ => Some(op.is_signed() == Some(true)),
    }
}

/// Whether an operation hands on values of any type, and looks at none but its indices.
pub fn passes_on(op: Op) -> bool {
    op.moves()
        || op.is_control()
        || op.family() == Family::Permute
        || matches!(op, Op::Call | Op::Local | Op::Access)
}

/// Corrects the result of a widened instruction whose operation depends on the width.
pub fn correct(e: &mut Emitter, wide: Value, bits: u32) -> Value {
    let is_exclusive =
        || e.module.word(e.module.operands(wide)[1]) == Some(GroupOperation::ExclusiveScan.0);
    let most = low_mask(bits - 1);
    match e.module[wide].op {
        Op::BitReverse => e.op_word(Op::UShr, wide, 32 - bits),
        // The first invocation gets the identity.
        Op::SubgroupSMin if is_exclusive() => e.op_word(Op::SMin, wide, most),
        Op::SubgroupSMax if is_exclusive() => e.op_word(Op::SMax, wide, !most),
        Op::UDotAccSat => e.op_word(Op::UMin, wide, low_mask(bits)),
        Op::SDotAccSat | Op::SUDotAccSat => {
            let below = e.op_word(Op::SMin, wide, most);
            e.op_word(Op::SMax, below, !most)
        }
        _ => wide,
    }
}

/// The low and the high part of a sum, a difference or a product of extended operands.
pub fn pair(e: &mut Emitter, op: Op, operands: &[Value], bits: u32) -> [Value; 2] {
    let (op, shift) = match op {
        Op::IAddCarry => (Op::IAdd, bits),
        Op::ISubBorrow => (Op::ISub, 31),
        _ => (Op::IMul, bits),
    };
    let whole = e.op(op, operands);
    [whole, e.op_word(Op::UShr, whole, shift)]
}
