//! Plants a fault in a module, to show that the comparison can fail.

use lapidary_grammar::{Opcode, instructions};
use lapidary_judges::files;

/// Operations with the same operands and other results.
const SWAPS: [(Opcode, Opcode); 11] = [
    (Opcode::FAdd, Opcode::FSub),
    (Opcode::FSub, Opcode::FAdd),
    (Opcode::FMul, Opcode::FAdd),
    (Opcode::FDiv, Opcode::FMul),
    (Opcode::IAdd, Opcode::ISub),
    (Opcode::ISub, Opcode::IAdd),
    (Opcode::IMul, Opcode::IAdd),
    (Opcode::BitwiseAnd, Opcode::BitwiseOr),
    (Opcode::BitwiseOr, Opcode::BitwiseAnd),
    (Opcode::ShiftLeftLogical, Opcode::ShiftRightLogical),
    (Opcode::ShiftRightLogical, Opcode::ShiftLeftLogical),
];

/// The module with one arithmetic operation changed, if it has any. Its own hash draws which.
pub fn of(words: &[u32]) -> Option<Vec<u32>> {
    let swap = |(at, opcode, _)| Some((at, SWAPS.iter().find(|swap| swap.0 == opcode)?.1));
    let sites: Vec<(usize, Opcode)> = instructions(words).filter_map(swap).collect();
    let (at, opcode) = sites[(files::key(words) as usize).checked_rem(sites.len())?];
    let mut words = words.to_vec();
    words[at] = words[at] & !0xffff | opcode.0;
    Some(words)
}
