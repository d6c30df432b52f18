//! Gives a finished module other ids.

use lapidary_grammar::{Opcode, Word, classify, instructions};

/// The ids that hashes lead to. Most fit in two bytes, and a collision takes the next free one.
const SLOTS: u32 = 1 << 15;
/// How many instructions on either side make up the context of one in a function.
const WINDOW: usize = 2;

/// FNV-1a, by words. A library's hash may differ between platforms and versions.
fn mix(hash: u32, word: u32) -> u32 {
    (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(13)
}

/// Where the ids of a module are, in order.
fn id_positions(words: &[u32]) -> Vec<usize> {
    let (mut positions, mut type_of) = (Vec::new(), vec![0; words[3] as usize]);
    let mut is_wide = vec![false; type_of.len()];
    for (offset, opcode, operands) in instructions(words) {
        let info = opcode.info().expect("the writer knows its opcodes");
        let head = usize::from(info.has_type) + usize::from(info.has_result);
        positions.extend(offset + 1..=offset + head);
        let (mut grammar, mut at) = (info.operands, offset + 1 + head);
        match (opcode, operands) {
            (Opcode::TypeInt, &[id, bits, _]) => is_wide[id as usize] = bits > 32,
            (Opcode::Switch, &[selector, _, ref cases @ ..]) => {
                let step = 2 + usize::from(is_wide[type_of[selector as usize] as usize]);
                positions.push(at);
                positions.extend((at + 1..=at + 1 + cases.len()).step_by(step));
                continue;
            }
            (Opcode::SpecConstantOp, &[_, _, inner, ..]) => {
                grammar = Opcode(inner).info().expect("the writer knows its opcodes").operands;
                at += 1;
            }
            _ => {}
        }
        if head == 2 {
            type_of[operands[1] as usize] = operands[0];
        }
        let rest = &words[at..=offset + operands.len()];
        let visit = |word: Word| {
            positions.extend(matches!(word, Word::Id(_)).then_some(at));
            at += if let Word::String(words) = word { words.len() } else { 1 };
        };
        classify(grammar, rest, visit).expect("the writer follows the grammar");
    }
    positions
}

/// Ids count from 1, in the order of their first mention.
pub fn compact(words: &mut [u32]) {
    let (mut new_ids, mut bound) = (vec![None; words[3] as usize], 1..);
    for at in id_positions(words) {
        let id = &mut new_ids[words[at] as usize];
        *id = id.or_else(|| bound.next());
        words[at] = id.unwrap_or_default();
    }
    words[3] = bound.start;
}

/// Like things get like ids in different modules, which then compress better together.
///
/// An id comes from a hash of what it stands for: a declaration's operands, and in a function the
/// opcodes around an instruction. A change in one place thus leaves most other ids as they were.
pub fn canonical(words: &mut [u32]) {
    let positions = id_positions(words);
    let all: Vec<_> = instructions(words).collect();
    let (mut hashes, mut new_ids) = (vec![0; words[3] as usize], vec![0; words[3] as usize]);
    let slots = SLOTS.max(words[3].next_power_of_two());
    // Each taken slot leads on towards a free one.
    let mut next: Vec<u32> = (0..slots + words[3]).collect();
    let (mut ids, mut in_functions) = (positions.iter().copied().peekable(), false);
    for (index, &(offset, opcode, operands)) in all.iter().enumerate() {
        in_functions |= opcode == Opcode::Function;
        let mut hash = opcode.0;
        for (at, &word) in (offset + 1..).zip(operands) {
            hash = match ids.next_if_eq(&at) {
                Some(_) if in_functions && at > offset + 1 => hash,
                Some(_) => mix(hash, hashes[word as usize]),
                None => mix(hash, word),
            };
        }
        if in_functions {
            let around = all[index.saturating_sub(WINDOW)..].iter().take(2 * WINDOW + 1);
            hash = around.fold(hash, |hash, inst| mix(hash, inst.1.0));
        }
        let Some(info) = opcode.info().filter(|info| info.has_result) else { continue };
        let id = operands[usize::from(info.has_type)] as usize;
        (hashes[id], new_ids[id]) = (hash, take_slot(&mut next, hash % slots) + 1);
    }
    positions.iter().for_each(|&at| words[at] = new_ids[words[at] as usize]);
    words[3] = new_ids.iter().max().map_or(1, |last| last + 1);
}

fn take_slot(next: &mut [u32], mut slot: u32) -> u32 {
    while next[slot as usize] != slot {
        next[slot as usize] = next[next[slot as usize] as usize];
        slot = next[slot as usize];
    }
    next[slot as usize] = slot + 1;
    slot
}
