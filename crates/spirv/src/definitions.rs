//! Finds the instruction that defines an id, for the checks that work on words.

use lapidary_grammar::Opcode;

use crate::header::MAX_BOUND;

/// A table with a row for each id. The module may be anything, so an id may have none.
pub struct ById<T>(Vec<T>);

impl<T: Copy + Default> ById<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub fn get(&self, id: u32) -> T {
        self.0.get(id as usize).copied().unwrap_or_default()
    }

    /// The table grows with the ids that turn up, whatever bound the header claims.
    #[inline]
    pub fn set(&mut self, id: u32, row: T) {
        if id as usize >= self.0.len() && id < MAX_BOUND {
            self.0.resize((id as usize + 1).next_power_of_two().max(256), T::default());
        }
        self.0.get_mut(id as usize).into_iter().for_each(|slot| *slot = row);
    }
}

/// Where the ids that have been met are defined.
pub struct Definitions<'a> {
    words: &'a [u32],
    offsets: ById<u32>,
}

impl<'a> Definitions<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        Self { words, offsets: ById::new() }
    }

    /// Records that a whole instruction at `offset` defines `id`.
    #[inline]
    pub fn define(&mut self, id: u32, offset: usize) {
        self.offsets.set(id, offset as u32);
    }

    /// Where an id is defined, or 0.
    pub fn offset(&self, id: u32) -> usize {
        self.offsets.get(id) as usize
    }

    /// The opcode and the other words of an id's definition, or an `OpNop`.
    pub fn get(&self, id: u32) -> (Opcode, &'a [u32]) {
        match self.offset(id) {
            0 => (Opcode::Nop, &[]),
            at => {
                let first = self.words[at];
                (Opcode(first & 0xffff), &self.words[at + 1..at + (first >> 16) as usize])
            }
        }
    }

    /// The definition of a value's type.
    pub fn type_of(&self, value: u32) -> (Opcode, &'a [u32]) {
        self.get(self.get(value).1.first().copied().unwrap_or_default())
    }

    /// The value of a constant of one word.
    pub fn constant(&self, id: u32) -> Option<u32> {
        match self.get(id) {
            (Opcode::Constant, &[_, _, word]) => Some(word),
            (Opcode::ConstantNull, _) => Some(0),
            _ => None,
        }
    }
}

/// The string at the start of `words`, as far as it goes.
pub fn string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}
