//! Plants a fault in a module, to show that the comparison can fail.

use lapidary_grammar::{Opcode, instructions};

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

/// A module with one arithmetic operation changed.
pub struct Mutant {
    pub words: Vec<u32>,
    /// Says which, and to what.
    pub change: String,
}

/// A mutant, if the module has any such operation. The module's length seeds the choice.
pub fn of(words: &[u32]) -> Option<Mutant> {
    let swap = |(at, opcode, _)| Some((at, SWAPS.iter().find(|swap| swap.0 == opcode)?));
    let sites: Vec<_> = instructions(words).filter_map(swap).collect();
    let (at, (old, new)) = fastrand::Rng::with_seed(words.len() as u64).choice(sites)?;
    let mut words = words.to_vec();
    words[at] = words[at] & !0xffff | new.0;
    let change = format!("{old} became {new} in the instruction of %{}", words[at + 2]);
    Some(Mutant { words, change })
}
