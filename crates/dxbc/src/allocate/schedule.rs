//! The order of the instructions in a block, and what may change in it for two to become one.

use smallvec::SmallVec;

use super::{Lane, lane, reads, writes};
use crate::machine::{File, Instruction, Lanes, Opcode, Traits, control, lanes_of, limits};

/// How far back an instruction looks for a partner. It bounds the time, and how much longer a value
/// may come to live.
const WINDOW: usize = 40;

/// An instruction, with the lanes that order it. They keep their numbers when temporaries are joined.
pub struct Node<'a> {
    /// Nodes move often, and instructions are large.
    pub instruction: &'a mut Instruction,
    /// The position of its result, if that has room for another instruction's lanes.
    pub open_result: Option<usize>,
    /// Whether all that it reads was made by float arithmetic that is not precise.
    pub moves_floats: bool,
    reads: SmallVec<[Lane; 6]>,
    writes: SmallVec<[Lane; 4]>,
}

pub struct Schedule<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Where the block at hand starts.
    start: usize,
    /// A lane that stands for all memory and every effect. Those of the outputs follow it.
    memory: Lane,
    /// The last search in which each lane was found read, and written.
    marks: Vec<[u32; 2]>,
    search: u32,
    /// The block in which float arithmetic was the last to write each lane.
    floats: Vec<u32>,
    block: u32,
}

/// Control flow, a barrier, or the start of a phase.
fn ends_block(instruction: &Instruction) -> bool {
    instruction.opcode.has(Traits::FLOW) || instruction.operands.is_empty()
}

/// See [`Node::open_result`].
pub fn open_result(instruction: &Instruction) -> Option<usize> {
    instruction.opcode.is_lanewise().then(|| instruction.result_position())?.filter(|&at| {
        let result = &instruction.operands[at];
        matches!(result.register.file, File::Temp | File::Output)
            && matches!(result.lanes, Lanes::Mask(..0xf))
    })
}

impl<'a> Schedule<'a> {
    pub fn new(temps: usize) -> Self {
        let memory = 4 * temps;
        let marks = vec![[0; 2]; memory + 1 + 4 * limits::VARYINGS as usize];
        Self {
            nodes: Vec::new(),
            start: 0,
            memory,
            marks,
            search: 0,
            floats: vec![0; memory],
            block: 1,
        }
    }

    /// The node of the next instruction of the code.
    pub fn node(&mut self, instruction: &'a mut Instruction) -> Node<'a> {
        let (opcode, mut read) = (instruction.opcode, SmallVec::new());
        reads(instruction, |lane| read.push(lane));
        let mut written: SmallVec<_> = writes(instruction).collect();
        let moves_floats = opcode == Opcode::Mov
            && instruction.operands[1].temp().is_some()
            && read.iter().all(|&lane| self.floats[lane] == self.block);
        let makes_floats = opcode.has(Traits::SAT)
            && !opcode.has(Traits::DOUBLE)
            && !matches!(opcode, Opcode::Mov | Opcode::MovC | Opcode::Min | Opcode::Max)
            && instruction.control & control::PRECISE == 0;
        written.iter().for_each(|&lane| self.floats[lane] = u32::from(makes_floats) * self.block);
        self.block += u32::from(ends_block(instruction));

        match instruction.result().filter(|_| !opcode.has(Traits::EFFECT)) {
            Some(result) if result.temp().is_some() => {}
            Some(it) if it.register == File::Output.at(it.register.number) => {
                let own = lanes_of(it.lanes.mask()).map(|own| lane(it.register.number, own));
                written.extend(own.map(|own| self.memory + 1 + own));
            }
            _ => written.push(self.memory),
        }
        let names = |files: [File; 2]| {
            instruction.operands.iter().any(|it| files.contains(&it.register.file))
        };
        // Other threads write these, so even loads keep their order.
        if names([File::Uav, File::Shared]) {
            written.push(self.memory);
        } else if opcode.has(Traits::PIXEL) || names([File::Array, File::Output]) {
            read.push(self.memory);
        }
        Node {
            open_result: open_result(instruction),
            instruction,
            moves_floats,
            reads: read,
            writes: written,
        }
    }

    pub fn push(&mut self, node: Node<'a>) {
        if ends_block(node.instruction) {
            self.start = self.nodes.len() + 1;
        }
        self.nodes.push(node);
    }

    /// Gives the nodes in their order, and starts afresh.
    pub fn take(&mut self) -> Vec<Node<'a>> {
        self.start = 0;
        std::mem::take(&mut self.nodes)
    }

    /// The places of the `wanted` nodes on which a new one does not depend, the nearest first.
    pub fn independent(
        &mut self,
        node: &Node,
        wanted: impl Fn(&Node) -> bool,
    ) -> SmallVec<[usize; 8]> {
        let first = self.start.max(self.nodes.len().saturating_sub(WINDOW));
        let mut places: SmallVec<_> =
            (first..self.nodes.len()).rev().filter(|&at| wanted(&self.nodes[at])).collect();
        if let Some(&furthest) = places.last() {
            let needed = self.tied_to(node, (furthest..self.nodes.len()).rev());
            places.retain(|at| !needed.contains(at));
        }
        places
    }

    /// Those of some places whose nodes must keep their order with `node`, directly or through
    /// others. The places lead away from it.
    fn tied_to(
        &mut self,
        node: &Node,
        places: impl Iterator<Item = usize>,
    ) -> SmallVec<[usize; 16]> {
        self.search += 1;
        let (marks, search) = (&mut self.marks, self.search);
        let mark = |marks: &mut [[u32; 2]], node: &Node| {
            node.reads.iter().for_each(|&lane| marks[lane][0] = search);
            node.writes.iter().for_each(|&lane| marks[lane][1] = search);
        };
        mark(marks, node);
        let is_tied = |&at: &usize| {
            let other = &self.nodes[at];
            let is_tied = other.writes.iter().any(|&lane| marks[lane].contains(&search))
                || other.reads.iter().any(|&lane| marks[lane][1] == search);
            is_tied.then(|| mark(marks, other)).is_some()
        };
        places.filter(is_tied).collect()
    }

    /// Adds a node that does its own work, and that of the independent one at `at`.
    ///
    /// Either what the new one needs moves up, or what needs the old one moves down: whichever is less.
    pub fn merge(&mut self, at: usize, mut node: Node<'a>) {
        let (old, end) = (self.nodes.remove(at), self.nodes.len());
        let (needed, needing) = (self.tied_to(&node, (at..end).rev()), self.tied_to(&old, at..end));
        node.reads.extend(old.reads);
        node.writes.extend(old.writes);
        node.moves_floats &= old.moves_floats;
        let place = if needed.len() <= needing.len() {
            for (to, &from) in (at..).zip(needed.iter().rev()) {
                self.nodes[to..=from].rotate_right(1);
            }
            at + needed.len()
        } else {
            for (to, &from) in (0..end).rev().zip(needing.iter().rev()) {
                self.nodes[from..=to].rotate_left(1);
            }
            end - needing.len()
        };
        self.nodes.insert(place, node);
    }
}
