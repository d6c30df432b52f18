//! The values of all the invocations that run together.

use std::ops::Range;

use lapidary_ir::Value;

use crate::Fault;

/// Why an invocation's behaviour is undefined.
pub type Cause = &'static str;

/// An invocation's place among those that run together.
pub type Lane = usize;

/// One number, pointer or handle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub bits: u64,
    pub defined: bool,
}

impl Cell {
    pub const UNDEFINED: Self = Self { bits: 0, defined: false };

    pub fn new(bits: u64) -> Self {
        Self { bits, defined: true }
    }

    pub fn get(self) -> Option<u64> {
        self.defined.then_some(self.bits)
    }
}

impl From<Option<u64>> for Cell {
    fn from(bits: Option<u64>) -> Self {
        bits.map_or(Self::UNDEFINED, Self::new)
    }
}

/// Where the cells of a value lie, with its composites flattened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reg {
    pub start: u32,
    pub width: u32,
    /// From one lane's cells to the next's: 0 for a constant, which all lanes share.
    pub stride: u32,
}

impl Reg {
    #[inline]
    pub fn at(self, lane: Lane) -> usize {
        self.start as usize + lane * self.stride as usize
    }

    #[inline]
    pub fn span(self, lane: Lane) -> Range<usize> {
        self.at(lane)..self.at(lane) + self.width as usize
    }

    /// Some of its cells.
    pub fn part(self, offset: u32, width: u32) -> Self {
        Self { start: self.start + offset, width, ..self }
    }
}

/// Copies `width` cells.
#[inline]
pub fn copy(cells: &mut [Cell], from: usize, to: usize, width: u32) {
    match width {
        1 => cells[to] = cells[from],
        _ => cells.copy_within(from..from + width as usize, to),
    }
}

/// Invocations that run in lockstep: a workgroup, or some vertices or quads.
#[derive(Debug, Default)]
pub struct Batch {
    pub cells: Vec<Cell>,
    /// The lanes that run the current instruction, in ascending order.
    pub active: Vec<Lane>,
    /// The invocation in lane 0.
    pub first: u32,
    pub faults: Vec<Fault>,
}

impl Batch {
    /// Runs `step` for each active lane, and stops those for which it fails.
    #[inline]
    pub fn each(
        &mut self,
        inst: Value,
        mut step: impl FnMut(&mut [Cell], Lane) -> Result<(), Cause>,
    ) {
        let (cells, known) = (&mut self.cells[..], self.faults.len());
        for &lane in &self.active {
            if let Err(cause) = step(cells, lane) {
                self.faults.push(Fault { invocation: self.first + lane as u32, inst, cause });
            }
        }
        if self.faults.len() > known {
            let stopped =
                self.faults[known..].iter().map(|it| (it.invocation - self.first) as Lane);
            let mut stopped = stopped.peekable();
            self.active.retain(|lane| stopped.next_if_eq(lane).is_none());
        }
    }

    /// Computes a value of one cell in each active lane.
    #[inline]
    pub fn set(&mut self, reg: Reg, mut cell: impl FnMut(&[Cell], Lane) -> Cell) {
        for &lane in &self.active {
            self.cells[reg.at(lane)] = cell(&self.cells, lane);
        }
    }

    /// Copies a value in each active lane.
    pub fn copy(&mut self, from: Reg, to: Reg) {
        for &lane in &self.active {
            copy(&mut self.cells, from.at(lane), to.at(lane), from.width.min(to.width));
        }
    }

    /// Gives all of a value's cells the same contents in each active lane.
    pub fn fill(&mut self, reg: Reg, cell: Cell) {
        for &lane in &self.active {
            self.cells[reg.span(lane)].fill(cell);
        }
    }

    pub fn is_active(&self, lane: Lane) -> bool {
        self.active.binary_search(&lane).is_ok()
    }
}
