//! A buffer of whole instructions.

use lapidary_grammar::Opcode;

use super::Words;

#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction had more words than its count can say.
    pub overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn put(&mut self, opcode: Opcode, operands: &[u32]) {
        self.put_parts(opcode, &[], operands);
    }

    /// An instruction whose operands are those of `head` and then those of `tail`.
    #[inline]
    pub fn put_parts(&mut self, opcode: Opcode, head: &[u32], tail: &[u32]) {
        let count = 1 + head.len() + tail.len();
        self.overflowed |= count > 0xffff;
        self.words.reserve(count);
        self.words.push((count as u32) << 16 | opcode.0);
        // Instructions are too short for a call of `memcpy` to pay.
        head.iter().for_each(|&word| self.words.push(word));
        tail.iter().for_each(|&word| self.words.push(word));
    }
}

/// Appends a literal string, with its terminator.
pub fn push_string(words: &mut Words, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    words.extend(whole.iter().map(|&four| u32::from_le_bytes(four)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

/// Appends a literal number. One that is narrower than a word is extended by its sign.
pub fn push_number(words: &mut Words, value: u64, bits: u8, signed: bool) {
    let spare = if signed { 64 - bits } else { 0 };
    let value = ((value << spare) as i64 >> spare) as u64;
    words.push(value as u32);
    if bits > 32 {
        words.push((value >> 32) as u32);
    }
}
