//! A function: its basic blocks, and the edges between them.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::module::Val;

/// A basic block of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(u32);

impl Block {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Its phis, its other instructions, and its terminator.
    pub code: Vec<Val>,
    /// One for each edge, in the order of the operands of its phis.
    pub predecessors: SmallVec<[Block; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    /// Whether every run of the function comes to it, and only once.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub value: Val,
    /// The blocks that it has, each after those that dominate it.
    pub order: Vec<Block>,
    blocks: Vec<BlockData>,
}

impl Function {
    /// With an empty entry block.
    pub fn new(value: Val) -> Self {
        let entry = BlockData { is_certain: true, ..BlockData::default() };
        Self { value, order: vec![Block::ENTRY], blocks: vec![entry] }
    }

    /// Makes a block, which has no place in the order yet.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    pub fn add_edge(&mut self, from: Block, to: Block) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Val> {
        self.order.iter().flat_map(|&block| &self[block].code).copied()
    }

    /// A table with an entry for each block.
    pub fn table<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.blocks.len()]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.index()]
    }
}
