//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! No abbreviations are defined, so every number is written in chunks of six bits.

/// The width of what introduces each entry. Two bits hold the kinds that are built in.
const ENTRY_BITS: u32 = 2;
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const RECORD: u64 = 3;

pub struct Bitstream {
    words: Vec<u32>,
    /// The bits that do not fill a word yet, and how many those are.
    pending: u64,
    count: u32,
}

impl Bitstream {
    /// One that starts with the magic number of LLVM's IR.
    pub fn with_capacity(words: usize) -> Self {
        let mut words = Vec::with_capacity(words);
        words.push(u32::from_le_bytes(*b"BC\xc0\xde"));
        Self { words, pending: 0, count: 0 }
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// Gives where the block's length goes, for [`Self::end_block`].
    #[must_use]
    pub fn begin_block(&mut self, id: u32) -> usize {
        self.fixed(ENTER_BLOCK, ENTRY_BITS);
        self.chunks(id.into(), 8);
        self.chunks(ENTRY_BITS.into(), 4);
        self.align();
        self.words.push(0);
        self.words.len() - 1
    }

    pub fn end_block(&mut self, length: usize) {
        self.fixed(END_BLOCK, ENTRY_BITS);
        self.align();
        self.words[length] = (self.words.len() - length - 1) as u32;
    }

    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.fixed(RECORD, ENTRY_BITS);
        self.chunks(code.into(), 6);
        self.chunks(operands.len() as u64, 6);
        operands.iter().for_each(|&it| self.chunks(it, 6));
    }

    /// The top bit of a chunk says that another follows.
    #[inline]
    fn chunks(&mut self, mut number: u64, width: u32) {
        let more = 1 << (width - 1);
        while number >= more {
            self.fixed(number & (more - 1) | more, width);
            number >>= width - 1;
        }
        self.fixed(number, width);
    }

    #[inline]
    fn fixed(&mut self, bits: u64, width: u32) {
        self.pending |= bits << self.count;
        self.count += width;
        if self.count >= 32 {
            self.words.push(self.pending as u32);
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.count) % 32);
    }
}
