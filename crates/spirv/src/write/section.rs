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
    #[inline(always)]
    pub fn put_parts(&mut self, opcode: Opcode, head: &[u32], tail: &[u32]) {
        self.put_first(opcode, head.len() + tail.len());
        self.words.extend_from_slice(head);
        // Instructions are too short for a call of `memcpy` to pay. The head's length is a constant.
        tail.iter().for_each(|&word| self.words.push(word));
    }

    /// An instruction whose last operand is a string.
    #[inline]
    pub fn put_string(&mut self, opcode: Opcode, head: &[u32], bytes: &[u8]) {
        self.put_first(opcode, head.len() + bytes.len() / 4 + 1);
        head.iter().for_each(|&word| self.words.push(word));
        push_string(&mut self.words, bytes);
    }

    #[inline]
    fn put_first(&mut self, opcode: Opcode, operands: usize) {
        self.overflowed |= operands >= 0xffff;
        self.words.push((operands as u32 + 1) << 16 | opcode.0);
    }
}

/// Appends a literal string, with its terminator.
#[inline]
pub fn push_string(words: &mut impl Extend<u32>, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    words.extend(whole.iter().map(|&four| u32::from_le_bytes(four)));
    words.extend([rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))]);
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
