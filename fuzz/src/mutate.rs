//! Changes a module by whole words and instructions. Few changes of bytes would get past the reader.

use fastrand::Rng;
use lapidary_spirv::MAGIC;

const HEADER_WORDS: usize = 5;

/// A mutator for libFuzzer, for inputs that end with a module.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let start = data[..size].windows(4).position(|four| four == MAGIC.to_le_bytes());
    let changed = start.filter(|_| random.u8(..4) > 0).and_then(|start| {
        let words = change(&crate::words(&data[start..size]), &mut random)?;
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        data[..max_size].get_mut(start..start + bytes.len())?.copy_from_slice(&bytes);
        Some(start + bytes.len())
    });
    changed.unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max_size))
}

fn change(words: &[u32], random: &mut Rng) -> Option<Vec<u32>> {
    let (header, mut rest) = words.split_first_chunk::<HEADER_WORDS>()?;
    let (mut header, mut code) = (*header, Vec::new());
    while let Some(first) = rest.first() {
        code.push(rest.split_off(..(first >> 16).max(1) as usize)?.to_vec());
    }
    let at = random.choice(0..code.len())?;
    let near = random.usize(at.saturating_sub(16)..code.len().min(at + 16));
    let other = if random.bool() { near } else { random.usize(..code.len()) };
    let (slot, donor) = (random.usize(..code[at].len()), code[other].clone());
    match random.u8(..10) {
        0 => _ = code.remove(at),
        1 => code.swap(at, other),
        2 => code.insert(at, donor),
        3 => code[at].truncate(slot + 1),
        4 => code[at].push(random.choice(donor)?),
        5 => code[at][slot] = code[at][slot].wrapping_add_signed(random.i32(-8..=8)),
        6 => code[at][slot] = random.choice([0, 1, 4, 64, 255, 1 << 16, 1 << 31, u32::MAX])?,
        // The reserved word picks the pipeline.
        7 => header[HEADER_WORDS - 1] = random.u32(..8),
        8 => code[at][slot] = *donor.get(slot)?,
        _ => code[at][slot] = random.choice(donor)?,
    }
    for instruction in &mut code {
        instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xffff;
    }
    Some([&header[..], &code.concat()].concat())
}
