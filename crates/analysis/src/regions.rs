//! Where the regions of a body end.
//!
//! A body is flat, and markers open, divide and close its constructs. To skip a region, a walk
//! needs the position of the marker that follows it.

use lapidary_ir::{Module, Op, Table, Value};

/// Pairs up the markers of a body, for a walk that meets them in order.
#[derive(Clone, Debug, Default)]
pub struct Nesting {
    /// The marker that started the current region of each open construct.
    open: Vec<Value>,
}

impl Nesting {
    /// Goes past an instruction. If it ends a region, gives the marker that started the region.
    #[inline]
    pub fn pass(&mut self, op: Op, inst: Value) -> Option<Value> {
        let started = if op.divides() || op == Op::End { self.open.pop() } else { None };
        if op.opens() || op.divides() {
            self.open.push(inst);
        }
        started
    }
}

/// The end of each region, and how many edges lead to each label.
#[derive(Clone, Debug)]
pub struct Regions {
    /// For a marker, the position of the next one of its construct. For a label, its edges.
    numbers: Table<u32>,
    nesting: Nesting,
}

impl Regions {
    /// With no body yet.
    pub fn new(module: &Module) -> Self {
        Self { numbers: module.table(), nesting: Nesting::default() }
    }

    /// Takes in a body. Each may be added only once.
    pub fn add(&mut self, module: &Module, body: &[Value]) {
        body.iter().zip(0..).for_each(|(&inst, position)| self.pass(module, inst, position));
    }

    /// Takes in the next instruction of a body, for a caller that walks it anyway.
    #[inline]
    pub fn pass(&mut self, module: &Module, inst: Value, position: u32) {
        if !module[inst].op.is_control() {
            return;
        }
        if let Some(marker) = self.nesting.pass(module[inst].op, inst) {
            self.numbers[marker] = position;
        }
        if let Some((label, _)) = module.edge(inst) {
            self.numbers[label] += 1;
        }
    }

    /// The position of the marker that ends the region which `marker` starts.
    #[inline]
    pub fn next_marker(&self, marker: Value) -> usize {
        self.numbers[marker] as usize
    }

    /// How many edges lead to a label.
    pub fn edge_count(&self, label: Value) -> u32 {
        self.numbers[label]
    }

    /// Whether the instruction that was passed last lies outside all constructs.
    pub fn is_top_level(&self) -> bool {
        self.nesting.open.is_empty()
    }
}
