//! Interned spellings, so that names compare as numbers and index tables.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// The spelling of a name, a number or a string.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

/// All spellings of one shader. The default [`Symbol`] is the empty one.
pub struct Symbols {
    text: String,
    ranges: PrimaryMap<Symbol, Range<u32>>,
    table: HashTable<Symbol>,
}

impl Symbols {
    pub(crate) fn new() -> Self {
        let (text, table) = (String::with_capacity(4096), HashTable::with_capacity(400));
        let mut symbols = Self { text, ranges: PrimaryMap::with_capacity(400), table };
        symbols.intern(b"");
        symbols
    }

    /// The symbol of a spelling, which must be UTF-8.
    #[inline]
    pub(crate) fn intern(&mut self, spelling: &[u8]) -> Symbol {
        let Self { text, ranges, table } = self;
        let hash = FxBuildHasher.hash_one(spelling);
        if let Some(&symbol) = table.find(hash, |&it| bytes(text, &ranges[it]) == spelling) {
            return symbol;
        }
        let start = text.len() as u32;
        text.push_str(str::from_utf8(spelling).expect("the lexer has checked it"));
        let symbol = ranges.push(start..text.len() as u32);
        table.insert_unique(hash, symbol, |&it| FxBuildHasher.hash_one(bytes(text, &ranges[it])));
        symbol
    }
}

#[inline]
fn bytes<'a>(text: &'a str, range: &Range<u32>) -> &'a [u8] {
    &text.as_bytes()[range.start as usize..range.end as usize]
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let range = &self.ranges[symbol];
        &self.text[range.start as usize..range.end as usize]
    }
}
